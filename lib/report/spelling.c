#include "report/spelling.h"

#include "support/text.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdckdint.h>
#include <string.h>

// Deeper expressions are no help to a reader, and the limit bounds the recursion.
enum { MAX_DEPTH = 4, MAX_ARGUMENTS = 6 };

// Names are looked up in the source function that the spelled instruction came from.
typedef struct {
  Source *source;
  Subprogram within;
} Scope;

static Scope scope_of(Source *source, LLVMValueRef instruction) {
  return (Scope){source, subprogram_at(location_of(instruction))};
}

static const char *or_dots(const char *text) { return text ? text : "..."; }

// NOLINTBEGIN(misc-no-recursion)
static const char *spell(Scope scope, LLVMValueRef value, int depth);

static const char *spell_operand(Scope scope, LLVMValueRef user, unsigned index, int depth) {
  return spell(scope, LLVMGetOperand(user, index), depth + 1);
}

// The memory at a pointer: "total", "b->value", "*p".
static const char *spell_memory(Scope scope, LLVMValueRef pointer, int depth) {
  Source *source = scope.source;
  int64_t offset;
  LLVMValueRef base = shim_strip_offset(source->module, pointer, &offset);
  Variable object = variable_at(source, base);
  if (object || LLVMIsAGlobalVariable(base)) {
    const char *name =
        LLVMIsAGlobalVariable(base) ? symbol_name(source, ir_name(base)) : variable_name(object);
    const char *member = variable_is_pointer(object) ? nullptr : member_name(object, offset);
    return member ? pool_printf(source->pool, "%s.%s", name, member) : name;
  }
  Variable variable = variable_holding(source, base, scope.within);
  if (!variable && LLVMIsALoadInst(base))
    variable = variable_at(source, LLVMGetOperand(base, 0));
  const char *member = variable_is_pointer(variable) ? member_name(variable, offset) : nullptr;
  if (member)
    return pool_printf(source->pool, "%s->%s", variable_name(variable), member);

  bool indexed = ir_opcode(base) == LLVMGetElementPtr && !variable;
  const char *text = spell(scope, indexed ? LLVMGetOperand(base, 0) : base, depth + 1);
  if (!text)
    return nullptr;
  return indexed || offset ? pool_printf(source->pool, "%s[...]", text + (*text == '&'))
                           : pool_printf(source->pool, "*%s", text);
}

static const char *spell_call(Scope scope, LLVMValueRef call, int depth) {
  Pool *pool = scope.source->pool;
  LLVMValueRef callee = ir_callee(call);
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    return "asm(...)";
  const char *name = callee ? function_name(scope.source, callee)
                            : or_dots(spell(scope, LLVMGetCalledValue(call), depth + 1));
  if (*name == '*')
    name = pool_printf(pool, "(%s)", name);
  if (callee && LLVMGetIntrinsicID(callee)) {
    name += strlen("llvm.");
    return pool_printf(pool, "%.*s(...)", (int)strcspn(name, "."), name);
  }
  // A C++ call's arguments in the IR include `this` and the result's address.
  unsigned count = LLVMGetNumArgOperands(call);
  if (count > MAX_ARGUMENTS || strstr(name, "::"))
    return pool_printf(pool, "%s(...)", name);
  const char *arguments = "";
  for (unsigned i = 0; i < count; i++)
    arguments = pool_printf(pool, "%s%s%s", arguments, i ? ", " : "",
                            or_dots(spell_operand(scope, call, i, depth)));
  return pool_printf(pool, "%s(%s)", name, arguments);
}

static bool is_sum(const char *text) { return strstr(text, " + ") || strstr(text, " - "); }

static const char *spell_arithmetic(Scope scope, LLVMValueRef value, int depth) {
  Pool *pool = scope.source->pool;
  LLVMOpcode opcode = ir_opcode(value);
  const char *left = spell_operand(scope, value, 0, depth);
  const char *right = spell_operand(scope, value, 1, depth);
  int64_t shift;
  if (opcode == LLVMShl)
    right = ir_constant(LLVMGetOperand(value, 1), &shift) && shift >= 0 && shift < 32
                ? pool_printf(pool, "%" PRIu64, UINT64_C(1) << shift)
                : nullptr;
  if (!left || !right)
    return nullptr;
  if (opcode == LLVMAdd)
    return *right == '-' ? pool_printf(pool, "%s - %s", left, right + 1)
                         : pool_printf(pool, "%s + %s", left, right);
  if (is_sum(right))
    right = pool_printf(pool, "(%s)", right);
  if (opcode == LLVMSub)
    return pool_printf(pool, "%s - %s", left, right);
  return pool_printf(pool, is_sum(left) ? "(%s) * %s" : "%s * %s", left, right);
}

static const char *spell_computation(Scope scope, LLVMValueRef value, int depth) {
  switch (ir_opcode(value)) {
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMFreeze:
    return spell_operand(scope, value, 0, depth);
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
    return spell_arithmetic(scope, value, depth);
  case LLVMLoad:
    return spell_memory(scope, LLVMGetOperand(value, 0), depth);
  case LLVMCall:
  case LLVMInvoke:
    return spell_call(scope, value, depth);
  default:
    return nullptr;
  }
}

// Returns NULL for a value that has no spelling.
static const char *spell(Scope scope, LLVMValueRef value, int depth) {
  Source *source = scope.source;
  int64_t number;
  if (ir_constant(value, &number))
    return pool_printf(source->pool, "%" PRId64, number);
  if (LLVMIsAConstantPointerNull(value))
    return "NULL";
  if (LLVMIsAFunction(value))
    return function_name(source, value);
  if (LLVMIsAGlobalVariable(value) && LLVMGetLinkage(value) != LLVMPrivateLinkage)
    return pool_printf(source->pool, "&%s", symbol_name(source, ir_name(value)));
  Variable variable = variable_holding(source, value, scope.within);
  if (variable)
    return variable_name(variable);
  if (!LLVMIsAGlobalVariable(value) && (variable = variable_at(source, value)))
    return pool_printf(source->pool, "&%s", variable_name(variable));
  if (LLVMIsAArgument(value) && *ir_name(value))
    return ir_name(value);
  return depth < MAX_DEPTH ? spell_computation(scope, value, depth) : nullptr;
}
// NOLINTEND(misc-no-recursion)

const char *spell_instruction(Source *source, LLVMValueRef instruction) {
  Scope scope = scope_of(source, instruction);
  switch (ir_opcode(instruction)) {
  case LLVMStore:
    return pool_printf(source->pool, "%s = %s",
                       or_dots(spell_memory(scope, LLVMGetOperand(instruction, 1), 0)),
                       or_dots(spell_operand(scope, instruction, 0, 0)));
  case LLVMRet:
    if (!LLVMGetNumOperands(instruction))
      return "return";
    return pool_printf(source->pool, "return %s", or_dots(spell_operand(scope, instruction, 0, 0)));
  default:
    return or_dots(spell_computation(scope, instruction, 0));
  }
}

const char *spell_holder(Source *source, LLVMValueRef store) {
  if (!store || !LLVMIsAStoreInst(store))
    return nullptr;
  int64_t offset;
  LLVMValueRef base = shim_strip_offset(source->module, LLVMGetOperand(store, 1), &offset);
  if (ir_opcode(base) == LLVMGetElementPtr)
    base = LLVMGetOperand(base, 0);
  const char *text = spell(scope_of(source, store), base, 1);
  return text ? text + (*text == '&') : nullptr;
}

// Under -g, clang tags a new-expression's call with the type.
static const char *spell_new(Source *source, LLVMValueRef call, const char *name) {
  enum { TYPE_NAME = 2 };
  unsigned kind = ir_metadata_kind(source->module, "heapallocsite");
  const char *type = shim_metadata_text(shim_node_operand(shim_attachment(call, kind), TYPE_NAME));
  if (!type || !starts_with(name, "operator new"))
    return nullptr;
  return pool_printf(source->pool, "new %s%s", type, name + strlen("operator new"));
}

static const char *spell_size(Source *source, LLVMValueRef call, int parameter) {
  if (parameter == MODEL_NONE)
    return "...";
  LLVMValueRef size = LLVMGetOperand(call, (unsigned)parameter);
  int64_t bytes;
  if (ir_constant(size, &bytes))
    return pool_printf(source->pool, "%llu", LLVMConstIntGetZExtValue(size));
  // A library's own variables mean nothing at the user's line.
  Location location = location_of(call);
  const char *text =
      location && !is_users(source, location) ? nullptr : spell(scope_of(source, call), size, 0);
  const char *placeholder = ir_is_pointer(size) ? "s" : "n";
  return text && !strstr(text, "...") ? text : placeholder;
}

const char *spell_allocation(Source *source, LLVMValueRef call, const Model *allocator) {
  const Allocator *role = &allocator->allocator;
  LLVMValueRef callee = ir_callee(call);
  const char *name = symbol_name(source, callee ? ir_name(callee) : allocator->name);
  const char *new_expression = spell_new(source, call, name);
  if (new_expression)
    return new_expression;

  const char *size =
      spell_size(source, call, role->role == ROLE_DUPLICATE ? role->pointer : role->size);
  if (role->count == MODEL_NONE || role->size == MODEL_NONE)
    return pool_printf(source->pool, "%s(%s)", name, size);
  int64_t count, each_bytes, bytes;
  if (ir_constant(LLVMGetOperand(call, (unsigned)role->count), &count) &&
      ir_constant(LLVMGetOperand(call, (unsigned)role->size), &each_bytes) &&
      !ckd_mul(&bytes, count, each_bytes) && bytes >= 0)
    return pool_printf(source->pool, "%s(%" PRId64 ")", name, bytes);
  const char *times = spell_size(source, call, role->count);
  return pool_printf(source->pool, "%s(%s, %s)", name, role->count < role->size ? times : size,
                     role->count < role->size ? size : times);
}
