#include "support/ir.h"

#include "shim/shim.h"
#include "support/text.h"

#include <llvm/Config/llvm-config.h>
#include <string.h>

static LLVMValueRef first_from(LLVMBasicBlockRef block) {
  return block ? LLVMGetFirstInstruction(block) : nullptr;
}

LLVMValueRef ir_first_instruction(LLVMValueRef function) {
  return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef ir_next_instruction(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef ir_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

unsigned ir_parameter_index(LLVMValueRef parameter) {
  unsigned index = 0;
  while ((parameter = LLVMGetPreviousParam(parameter)))
    index++;
  return index;
}

bool ir_is_result_address(LLVMValueRef value) {
  return LLVMIsAArgument(value) &&
         ir_attribute(LLVMGetParamParent(value), ir_parameter_index(value) + 1, "sret");
}

const char *ir_name(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

LLVMOpcode ir_opcode(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool ir_is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool ir_is_pointer_to_integer(LLVMValueRef value) {
  LLVMOpcode opcode = ir_opcode(value);
#if LLVM_VERSION_MAJOR >= 22
  if (opcode == LLVMPtrToAddr)
    return true;
#endif
  return opcode == LLVMPtrToInt;
}

LLVMValueRef ir_accessed_pointer(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

LLVMValueRef ir_base(LLVMValueRef pointer) {
  enum { MOST_STEPS = 64 }; // unreachable code may go round in a circle
  for (int steps = 0;
       steps < MOST_STEPS && LLVMIsAGetElementPtrInst(pointer) && LLVMIsInBounds(pointer); steps++)
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

bool ir_is_call(LLVMValueRef value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  return opcode == LLVMCall || opcode == LLVMInvoke || opcode == LLVMCallBr;
}

bool ir_is_musttail(LLVMValueRef call) {
  return LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
}

bool ir_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool ir_constant(LLVMValueRef value, int64_t *number) {
  if (!LLVMIsAConstantInt(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
      LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    return false;
  *number = LLVMConstIntGetSExtValue(value);
  return true;
}

LLVMValueRef ir_through_aliases(LLVMValueRef value) {
  while (LLVMIsAGlobalAlias(value) && !shim_is_interposable(value))
    value = LLVMAliasGetAliasee(value);
  return value;
}

LLVMValueRef ir_callee(LLVMValueRef call) {
  return LLVMIsAFunction(ir_through_aliases(LLVMGetCalledValue(call)));
}

bool ir_calls(LLVMValueRef value, const char *name) {
  LLVMValueRef callee = ir_is_call(value) ? ir_callee(value) : nullptr;
  if (!callee || !starts_with(ir_name(callee), name))
    return false;
  return LLVMGetIntrinsicID(callee) || !ir_name(callee)[strlen(name)];
}

const char *ir_constant_string(LLVMValueRef pointer, size_t *length) {
  if (!LLVMIsAGlobalVariable(pointer) || !LLVMIsGlobalConstant(pointer) ||
      !shim_has_definitive_initializer(pointer))
    return nullptr;
  LLVMValueRef text = LLVMGetInitializer(pointer);
  if (!LLVMIsAConstantDataSequential(text) || !LLVMIsConstantString(text))
    return nullptr;
  const char *bytes = LLVMGetAsString(text, length);
  const char *end = memchr(bytes, 0, *length);
  if (!end)
    return nullptr;
  *length = (size_t)(end - bytes);
  return bytes;
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

static void add(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
  (LLVMIsAFunction(holder) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(holder, index,
                                                                                 attribute);
}

// An attribute that this LLVM does not have has kind 0, and is absent everywhere.
LLVMAttributeRef ir_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
  unsigned kind = attribute_kind(name);
  if (!kind)
    return nullptr;
  return LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex(holder, index, kind)
                                 : LLVMGetCallSiteEnumAttribute(holder, index, kind);
}

void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
  add(holder, index, LLVMCreateEnumAttribute(context_of(holder), attribute_kind(name), 0));
}

void ir_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
  unsigned kind = attribute_kind(name);
  if (kind)
    (LLVMIsAFunction(holder) ? LLVMRemoveEnumAttributeAtIndex
                             : LLVMRemoveCallSiteEnumAttribute)(holder, index, kind);
}

bool ir_has(LLVMValueRef holder, const char *function_attribute) {
  return ir_attribute(holder, FUNCTION_INDEX, function_attribute) != nullptr;
}

bool ir_call_has(LLVMValueRef call, const char *function_attribute) {
  return ir_has(call, function_attribute) ||
         (ir_callee(call) && ir_has(ir_callee(call), function_attribute));
}

const char *ir_mark(LLVMValueRef holder, const char *name) {
  unsigned length = (unsigned)strlen(name);
  LLVMAttributeRef mark =
      LLVMIsAFunction(holder)
          ? LLVMGetStringAttributeAtIndex(holder, FUNCTION_INDEX, name, length)
          : LLVMGetCallSiteStringAttribute(holder, FUNCTION_INDEX, name, length);
  if (!mark)
    return nullptr;
  const char *value = LLVMGetStringAttributeValue(mark, &length);
  return length ? value : "";
}

void ir_set_mark(LLVMValueRef holder, const char *name, const char *value) {
  add(holder, FUNCTION_INDEX,
      LLVMCreateStringAttribute(context_of(holder), name, (unsigned)strlen(name), value,
                                (unsigned)strlen(value)));
}

LLVMMetadataRef ir_module_flag(LLVMModuleRef module, const char *name) {
  return LLVMGetModuleFlag(module, name, strlen(name));
}

unsigned ir_metadata_kind(LLVMModuleRef module, const char *name) {
  return LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), name, (unsigned)strlen(name));
}

void ir_set_name(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

bool ir_is_final(LLVMValueRef global) {
  return ir_is_local(global) ||
         (LLVMGetLinkage(global) == LLVMExternalLinkage && shim_is_dso_local(global));
}

bool ir_is_discardable(LLVMValueRef global) {
  return ir_is_local(global) || LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage;
}

LLVMValueRef ir_intrinsic(LLVMModuleRef module, const char *name, LLVMTypeRef type) {
  return LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
}
