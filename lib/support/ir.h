// Short spellings for what every step asks of the LLVM-C API.
#ifndef UNHEAP_SUPPORT_IR_H
#define UNHEAP_SUPPORT_IR_H

#include "support/pool.h"

#include <llvm-c/Core.h>

#define each_function(function, module)                                                            \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       function = LLVMGetNextFunction(function))
#define each_block(block, function)                                                                \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       block = LLVMGetNextBasicBlock(block))
#define each_instruction(instruction, function)                                                    \
  for (LLVMValueRef instruction = ir_first_instruction(function); instruction;                     \
       instruction = ir_next_instruction(instruction))
#define each_use(use, value)                                                                       \
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

typedef Vec(LLVMValueRef) Values;

LLVMValueRef ir_first_instruction(LLVMValueRef function);
LLVMValueRef ir_next_instruction(LLVMValueRef instruction);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
unsigned ir_parameter_index(LLVMValueRef parameter);
// Whether this is the hidden parameter through which a function returns a structure.
bool ir_is_result_address(LLVMValueRef value);
const char *ir_name(LLVMValueRef value);
void ir_set_name(LLVMValueRef value, const char *name);
// The opcode of an instruction or a constant expression; 0 for any other value.
LLVMOpcode ir_opcode(LLVMValueRef value);
bool ir_is_pointer(LLVMValueRef value);
bool ir_is_pointer_to_integer(LLVMValueRef value);
// The address operand of a load, a store or an atomic operation.
LLVMValueRef ir_accessed_pointer(LLVMValueRef access);
// What is left of a pointer without the offsets that keep it inside its object.
LLVMValueRef ir_base(LLVMValueRef pointer);
bool ir_is_call(LLVMValueRef value);
bool ir_is_musttail(LLVMValueRef call);
// Whether nothing outside the module can name this function or variable.
bool ir_is_local(LLVMValueRef global);
// Whether this module's definition is certainly the one that the program will use.
bool ir_is_final(LLVMValueRef global);
// Whether this module's copy goes away once nothing here uses it.
bool ir_is_discardable(LLVMValueRef global);
// Whether `value` is an integer constant that fits; if so, stores it sign-extended.
bool ir_constant(LLVMValueRef value, int64_t *number);
// Follows the aliases that cannot be replaced.
LLVMValueRef ir_through_aliases(LLVMValueRef value);
// The function that a call names; else NULL.
LLVMValueRef ir_callee(LLVMValueRef call);
// Whether `value` is a call of the function `name`, or of an intrinsic whose name starts so.
bool ir_calls(LLVMValueRef value, const char *name);
// The text of a constant C string that `pointer` addresses from its start; else NULL.
const char *ir_constant_string(LLVMValueRef pointer, size_t *length);

// These take a function or a call, and a name such as "noinline".
LLVMAttributeRef ir_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void ir_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
bool ir_has(LLVMValueRef holder, const char *function_attribute);
// Whether the call has it, or the function that it names.
bool ir_call_has(LLVMValueRef call, const char *function_attribute);
// String attributes of a function or a call. A missing one reads as NULL.
const char *ir_mark(LLVMValueRef holder, const char *name);
void ir_set_mark(LLVMValueRef holder, const char *name, const char *value);

// The declaration of an intrinsic that is overloaded on one type.
LLVMValueRef ir_intrinsic(LLVMModuleRef module, const char *name, LLVMTypeRef type);
LLVMMetadataRef ir_module_flag(LLVMModuleRef module, const char *name);
unsigned ir_metadata_kind(LLVMModuleRef module, const char *name);

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

#endif
