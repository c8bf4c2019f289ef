// Which source variable a value is, and what its type says.
#include "report/source.h"

#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>

// Operands of debug-info nodes. Since LLVM 21, a type's size and offset come before its base.
enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3, TYPE_NAME = 2 };
enum { BASE_TYPE = LLVM_VERSION_MAJOR >= 21 ? 5 : 3, TYPE_ELEMENTS };

enum {
  TAG_CLASS = 0x02,
  TAG_MEMBER = 0x0d,
  TAG_POINTER = 0x0f,
  TAG_REFERENCE = 0x10,
  TAG_STRUCTURE = 0x13,
  TAG_TYPEDEF = 0x16,
  TAG_CONST = 0x26,
  TAG_VOLATILE = 0x35,
  TAG_RESTRICT = 0x37,
  TAG_RVALUE_REFERENCE = 0x42,
};

// A value's entries in Source.variables, beside one for each subprogram that names it.
enum { ANY_NAME, AS_ADDRESS, AS_PARAMETER };

static void note(Source *source, LLVMValueRef value, uint64_t role, Variable variable) {
  MapValue *entry = map_at(source->pool, &source->variables, key_of(value), role);
  if (!entry->pointer)
    entry->pointer = variable;
}

static void note_argument(Source *source, LLVMValueRef value, const DebugRecord *record) {
  if (LLVMIsAArgument(value) && shim_is_parameter_variable(record->variable) &&
      !LLVMDILocationGetInlinedAt(record->location))
    note(source, value, AS_PARAMETER, record->variable);
}

static void note_value(Source *source, LLVMValueRef value, const DebugRecord *record) {
  note_argument(source, value, record);
  if (record->is_whole && !LLVMIsAConstant(value)) {
    note(source, value, ANY_NAME, record->variable);
    note(source, value, key_of(subprogram_at(record->location)), record->variable);
  }
}

// A variable that is still in memory names whatever is loaded from it or stored in it.
static void note_address(Source *source, const DebugRecord *record) {
  if (!record->is_whole || map_get(&source->variables, key_of(record->value), AS_ADDRESS).pointer)
    return;
  note(source, record->value, AS_ADDRESS, record->variable);
  note_argument(source, record->value, record);
  each_use (use, record->value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user))
      note_value(source, user, record);
    else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == record->value)
      note_value(source, LLVMGetOperand(user, 0), record);
  }
}

static void note_record(void *context, const DebugRecord *record) {
  Source *source = context;
  if (LLVMIsUndef(record->value))
    return;
  MapValue *located = map_at(source->pool, &source->located_variables, key_of(record->variable), 0);
  if (!located->pointer)
    located->pointer = record->location;
  if (!record->is_address)
    note_value(source, record->value, record);
  else if (!LLVMIsAConstant(record->value))
    note_address(source, record);
}

static void index_function(Source *source, LLVMValueRef function) {
  if (!map_at(source->pool, &source->indexed_functions, key_of(function), 0)->number++)
    shim_visit_debug_records(function, note_record, source);
}

static Variable find(Source *source, LLVMValueRef value, uint64_t role) {
  if (LLVMIsAArgument(value))
    index_function(source, LLVMGetParamParent(value));
  else if (LLVMIsAInstruction(value))
    index_function(source, ir_function_of(value));
  return map_get(&source->variables, key_of(value), role).pointer;
}

Variable variable_holding(Source *source, LLVMValueRef value, Subprogram within) {
  return find(source, value, within ? key_of(within) : ANY_NAME);
}

static Variable global_variable(LLVMValueRef global) {
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  Variable variable = nullptr;
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      variable = LLVMDIGlobalVariableExpressionGetVariable(node);
  }
  LLVMDisposeValueMetadataEntries(entries);
  return variable;
}

Variable variable_at(Source *source, LLVMValueRef address) {
  return LLVMIsAGlobalVariable(address) ? global_variable(address)
                                        : find(source, address, AS_ADDRESS);
}

Variable variable_of_argument(Source *source, LLVMValueRef argument) {
  return find(source, argument, AS_PARAMETER);
}

bool variable_has_value(Source *source, LLVMValueRef function, Variable variable) {
  index_function(source, function);
  return map_get(&source->located_variables, key_of(variable), 0).pointer != nullptr;
}

const char *variable_name(Variable variable) {
  const char *name = shim_metadata_text(shim_node_operand(variable, VARIABLE_NAME));
  return name ? name : "_";
}

const char *argument_name(Source *source, LLVMValueRef argument) {
  Variable variable = variable_of_argument(source, argument);
  if (variable)
    return variable_name(variable);
  if (*ir_name(argument))
    return ir_name(argument);
  return pool_printf(source->pool, "#%u", ir_parameter_index(argument) + 1);
}

static unsigned tag_of(LLVMMetadataRef type) { return type ? LLVMGetDINodeTag(type) : 0; }

static LLVMMetadataRef unqualified(LLVMMetadataRef type) {
  while (tag_of(type) == TAG_TYPEDEF || tag_of(type) == TAG_CONST || tag_of(type) == TAG_VOLATILE ||
         tag_of(type) == TAG_RESTRICT)
    type = shim_node_operand(type, BASE_TYPE);
  return type;
}

static LLVMMetadataRef type_of(Variable variable) {
  return unqualified(shim_node_operand(variable, VARIABLE_TYPE));
}

bool variable_is_pointer(Variable variable) {
  unsigned tag = tag_of(type_of(variable));
  return tag == TAG_POINTER || tag == TAG_REFERENCE || tag == TAG_RVALUE_REFERENCE;
}

const char *member_name(Variable variable, int64_t offset) {
  LLVMMetadataRef type = type_of(variable);
  if (variable_is_pointer(variable))
    type = unqualified(shim_node_operand(type, BASE_TYPE));
  if (tag_of(type) != TAG_STRUCTURE && tag_of(type) != TAG_CLASS)
    return nullptr;
  LLVMMetadataRef members = shim_node_operand(type, TYPE_ELEMENTS), member;
  for (unsigned i = 0; (member = shim_node_operand(members, i)); i++)
    if (tag_of(member) == TAG_MEMBER &&
        (uint64_t)offset * 8 - LLVMDITypeGetOffsetInBits(member) < LLVMDITypeGetSizeInBits(member))
      return shim_metadata_text(shim_node_operand(member, TYPE_NAME));
  return nullptr;
}
