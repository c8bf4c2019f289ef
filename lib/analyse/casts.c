#include "analyse/casts.h"

#include "analyse/integers.h"
#include "analyse/layout.h"
#include "shim/shim.h"
#include "support/map.h"

#include <llvm-c/Target.h>

// Named metadata with a node for each unit that went into the module: empty if it subtracts no
// cast.
#define CASTS_HINT "unheap.casts"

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

// The front end finds both pointers of a difference before it converts either. Casts take turns.
static bool is_in_pointer_difference(LLVMValueRef cast) {
  LLVMUseRef use = LLVMGetFirstUse(cast);
  LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
  if (!user || ir_opcode(user) != LLVMSub)
    return false;
  LLVMValueRef plus = LLVMGetOperand(user, 0), minus = LLVMGetOperand(user, 1);
  if (LLVMIsAConstant(plus) || LLVMIsAConstant(minus))
    return ir_is_pointer_to_integer(plus) && ir_is_pointer_to_integer(minus);
  return ir_is_pointer_to_integer(plus) && ir_is_pointer_to_integer(minus) &&
         LLVMGetPreviousInstruction(minus) == plus;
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
  case LLVMAnd:
    if (!is_alignment_test(user))
      follow(trail, user);
    return true;
  case LLVMLoad:
  case LLVMAdd:
  case LLVMOr:
  case LLVMPHI:
  case LLVMSelect:
    follow(trail, user);
    return true;
  case LLVMGetElementPtr:
    if (ir_is_pointer(value))
      follow(trail, user);
    return !ir_is_pointer(value);
  default:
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

// A union or a memcpy makes an integer of an address with no cast, until the optimizer adds one.
static void follow_pun(Trail *trail, LLVMValueRef instruction, LLVMTypeRef word, unsigned tbaa) {
  int64_t length;
  if (LLVMIsALoadInst(instruction) && LLVMTypeOf(instruction) == word) {
    LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(instruction, 0));
    if (!(variable && LLVMGetAllocatedType(variable) == word) &&
        tagged_access(shim_attachment(instruction, tbaa)) != ACCESS_NUMBER)
      follow(trail, instruction);
  } else if ((LLVMIsAMemCpyInst(instruction) || LLVMIsAMemMoveInst(instruction)) &&
             !(ir_constant(LLVMGetOperand(instruction, 2), &length) &&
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

void note_casts(Pool *pool, LLVMModuleRef module) {
  if (LLVMGetNamedMetadataNumOperands(module, CASTS_HINT))
    return;
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMMetadataRef mark = LLVMMDStringInContext2(context, "", 0);
  bool subtracts = subtracts_casts(pool, module) || subtracts_puns(pool, module);
  LLVMMetadataRef note = LLVMMDNodeInContext2(context, &mark, subtracts);
  LLVMAddNamedMetadataOperand(module, CASTS_HINT, LLVMMetadataAsValue(context, note));
}

bool may_subtract_casts(Pool *pool, LLVMModuleRef module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, CASTS_HINT);
  LLVMValueRef *notes = pool_array(pool, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, CASTS_HINT, notes);
  for (unsigned i = 0; i < count; i++)
    if (LLVMGetMDNodeNumOperands(notes[i]))
      return true;
  return !count;
}
