#include "analyse/casts.h"

#include "analyse/integers.h"
#include "analyse/layout.h"
#include "shim/shim.h"
#include "support/map.h"

#include <llvm-c/Target.h>
#include <string.h>

// Module flags. A link takes the least of its units' flags, and a unit with none counts as 0.
#define NO_SUBTRACTION "unheap.subtracts-no-casts"
#define NO_RETYPING "unheap.retypes-nothing"

enum { TAKE_LEAST = 8 }; // Module::Min, which the C API does not name

// The integers that may be a cast address, or near one.
typedef struct {
  Pool *pool;
  Values pending;
  Map seen;
} Trail;

static void follow(Trail *trail, LLVMValueRef value) {
  if (!map_at(trail->pool, &trail->seen, key_of(value), 0)->number++)
    push(trail->pool, trail->pending, value);
}

// The front end finds both pointers of a difference before it converts either. Casts take turns,
// except that `this` and the address of a variable take no finding.
static bool is_in_pointer_difference(LLVMValueRef cast) {
  LLVMUseRef use = LLVMGetFirstUse(cast);
  LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : nullptr;
  if (!user || ir_opcode(user) != LLVMSub)
    return false;
  LLVMValueRef plus = LLVMGetOperand(user, 0), minus = LLVMGetOperand(user, 1);
  if (LLVMIsAConstant(plus) || LLVMIsAConstant(minus))
    return ir_is_pointer_to_integer(plus) && ir_is_pointer_to_integer(minus);
  if (!ir_is_pointer_to_integer(plus) || !ir_is_pointer_to_integer(minus) ||
      LLVMGetPreviousInstruction(minus) != plus)
    return false;
  LLVMValueRef base = LLVMGetOperand(minus, 0);
  return LLVMIsAInvokeInst(base) || LLVMGetPreviousInstruction(plus) == base;
}

// Whether the optimizer might cancel the instruction, alone or with another.
static bool may_keep_address(LLVMValueRef user) {
  LLVMOpcode opcode = ir_opcode(user);
  return opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc ||
         (LLVMIsABinaryOperator(user) && opcode != LLVMURem && opcode != LLVMSRem &&
          !is_alignment_test(user));
}

// These return false where the trail is lost, or ends in a subtraction.

static bool follow_write(Trail *trail, LLVMValueRef address) {
  LLVMValueRef variable = LLVMIsAAllocaInst(ir_base(address));
  if (variable)
    follow(trail, variable);
  return variable == address;
}

static bool follow_call(Trail *trail, LLVMValueRef call, LLVMValueRef value) {
  LLVMValueRef callee = ir_callee(call);
  if (ir_calls(call, "llvm.lifetime."))
    return true;
  if (!callee || LLVMIsAAllocaInst(value))
    return false;
  if (LLVMIsAIntrinsicInst(call)) {
    follow(trail, call);
    return true;
  }
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call) && i < LLVMCountParams(callee); i++) {
    if (LLVMGetOperand(call, i) != value)
      continue;
    if (LLVMIsDeclaration(callee))
      return false;
    follow(trail, LLVMGetParam(callee, i));
  }
  return true;
}

static bool follow_use(Trail *trail, LLVMValueRef user, LLVMValueRef value) {
  if (ir_is_call(user) && ir_callee(user) == value) {
    follow(trail, user);
    return true;
  }
  if (LLVMIsAFunction(value))
    return false;
  if (ir_is_call(user))
    return follow_call(trail, user, value);
  switch (ir_opcode(user)) {
  case LLVMStore:
    return LLVMGetOperand(user, 0) != value ||
           (!ir_is_pointer(value) && follow_write(trail, LLVMGetOperand(user, 1)));
  case LLVMRet:
    follow(trail, ir_function_of(user));
    return ir_is_discardable(ir_function_of(user));
  case LLVMSub:
    follow(trail, user);
    return LLVMGetOperand(user, 1) != value;
  case LLVMXor:
    follow(trail, user);
    return !LLVMIsAConstant(LLVMGetOperand(user, 1));
  case LLVMLoad:
  case LLVMPHI:
  case LLVMSelect:
    follow(trail, user);
    return true;
  case LLVMGetElementPtr:
    if (ir_is_pointer(value))
      follow(trail, user);
    return !ir_is_pointer(value);
  default:
    if (may_keep_address(user))
      follow(trail, user);
    return LLVMIsABinaryOperator(user) || LLVMIsACastInst(user) || LLVMIsACmpInst(user) ||
           LLVMIsASwitchInst(user);
  }
}

static bool subtracts_casts(Pool *pool, LLVMModuleRef module) {
  Trail trail = {.pool = pool};
  each_function (function, module)
    each_instruction (cast, function)
      if (ir_is_pointer_to_integer(cast) && !is_in_pointer_difference(cast))
        follow(&trail, cast);
  while (trail.pending.count) {
    LLVMValueRef value = pop(trail.pending);
    each_use (use, value)
      if (!follow_use(&trail, LLVMGetUser(use), value))
        return true;
  }
  return false;
}

static bool is_copy(LLVMValueRef value) {
  return LLVMIsAMemCpyInst(value) || LLVMIsAMemMoveInst(value);
}

// A union or a memcpy makes an integer of an address with no cast, until the optimizer adds one.
static void follow_pun(Trail *trail, LLVMValueRef instruction, LLVMTypeRef word, unsigned tbaa) {
  int64_t length;
  if (LLVMIsALoadInst(instruction) && LLVMTypeOf(instruction) == word) {
    LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0));
    if (!(variable && LLVMGetAllocatedType(variable) == word) &&
        tagged_access(shim_attachment(instruction, tbaa)) != ACCESS_NUMBER)
      follow(trail, instruction);
  } else if (is_copy(instruction) && !(ir_constant(LLVMGetOperand(instruction, 2), &length) &&
                                       8 * length < LLVMGetIntTypeWidth(word))) {
    follow_write(trail, LLVMGetOperand(instruction, 0));
  }
}

static bool is_on_trail(const Trail *trail, LLVMValueRef value) {
  return map_get(&trail->seen, key_of(value), 0).number;
}

// Most such integers are plain numbers, so it takes two of them that meet.
static bool subtracts_puns(Pool *pool, LLVMModuleRef module) {
  Trail trail = {.pool = pool};
  LLVMTypeRef word =
      LLVMIntPtrTypeInContext(LLVMGetModuleContext(module), LLVMGetModuleDataLayout(module));
  unsigned tbaa = ir_metadata_kind(module, "tbaa");
  each_function (function, module)
    each_instruction (instruction, function)
      follow_pun(&trail, instruction, word, tbaa);
  while (trail.pending.count) {
    LLVMValueRef value = pop(trail.pending);
    each_use (use, value) {
      LLVMValueRef user = LLVMGetUser(use);
      if (ir_opcode(user) == LLVMSub && is_on_trail(&trail, LLVMGetOperand(user, 0)) &&
          is_on_trail(&trail, LLVMGetOperand(user, 1)))
        return true;
      if (!LLVMIsALoadInst(user) || LLVMTypeOf(user) == word)
        follow_use(&trail, user, value);
    }
  }
  return false;
}

static bool is_initializer(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value);
}

static bool are_like_variables(LLVMValueRef a, LLVMValueRef b) {
  return LLVMIsAAllocaInst(a) && LLVMIsAAllocaInst(b) &&
         LLVMGetAllocatedType(a) == LLVMGetAllocatedType(b);
}

// The front end describes the fields of most structs that it assigns.
static bool copies_between_types(LLVMModuleRef module) {
  unsigned fields = ir_metadata_kind(module, "tbaa.struct");
  int64_t length, word = LLVMPointerSize(LLVMGetModuleDataLayout(module));
  each_function (function, module)
    each_instruction (copy, function)
      if (is_copy(copy) && ir_constant(LLVMGetOperand(copy, 2), &length) && length >= word &&
          !shim_attachment(copy, fields) && !is_initializer(LLVMGetOperand(copy, 1)) &&
          !are_like_variables(LLVMGetOperand(copy, 0), LLVMGetOperand(copy, 1)))
        return true;
  return false;
}

static void set_flag(LLVMModuleRef module, const char *name, bool value) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef number = LLVMInt32TypeInContext(context);
  LLVMMetadataRef flag[] = {LLVMValueAsMetadata(LLVMConstInt(number, TAKE_LEAST, false)),
                            LLVMMDStringInContext2(context, name, strlen(name)),
                            LLVMValueAsMetadata(LLVMConstInt(number, value, false))};
  LLVMAddNamedMetadataOperand(
      module, "llvm.module.flags",
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, flag, countof(flag))));
}

static bool has_flag(LLVMModuleRef module, const char *name) {
  int64_t value;
  return shim_metadata_number(ir_module_flag(module, name), &value) && value;
}

void note_casts(Pool *pool, LLVMModuleRef module) {
  if (ir_module_flag(module, NO_SUBTRACTION))
    return;
  set_flag(module, NO_SUBTRACTION, !subtracts_casts(pool, module) && !subtracts_puns(pool, module));
  set_flag(module, NO_RETYPING, !copies_between_types(module));
}

bool may_subtract_casts(LLVMModuleRef module) { return !has_flag(module, NO_SUBTRACTION); }

bool may_retype_memory(LLVMModuleRef module) { return !has_flag(module, NO_RETYPING); }
