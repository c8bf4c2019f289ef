#include "analyse/integers.h"

#include "analyse/layout.h"

#include <string.h>

enum {
  ALIGNMENT_BITS = 12, // the offset within a page says nothing of where an object is
  NUDGE = 1 << ALIGNMENT_BITS,
  DEEPEST_SUM = 8,
  NO_SUM = DEEPEST_SUM + 1,
  LONGEST_WALK = 128,
};

static bool constant_operand(LLVMValueRef instruction, int64_t *number) {
  return ir_constant(LLVMGetOperand(instruction, 1), number);
}

static bool nudge_distance(const Context *context, LLVMValueRef instruction, unsigned other,
                           Range *distance) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  int64_t mask;
  if (opcode == LLVMAdd || (opcode == LLVMSub && other == 1)) {
    Range step = integer_range(context, LLVMGetOperand(instruction, other));
    *distance = range_scale(step, opcode == LLVMSub ? -1 : 1);
    return step.low >= -NUDGE && step.high <= NUDGE;
  }
  if (other != 1 || !constant_operand(instruction, &mask))
    return false;
  int64_t bits = opcode == LLVMAnd ? ~mask : mask;
  if (bits < 0 || bits >= NUDGE)
    return false;
  *distance = range_between(opcode == LLVMOr ? 0 : -bits, opcode == LLVMAnd ? 0 : bits);
  return true;
}

static bool can_nudge(LLVMValueRef value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMAnd || opcode == LLVMOr ||
         opcode == LLVMXor;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by `depth`
static bool is_address_within(Context *context, LLVMValueRef value, int depth) {
  if (ir_is_pointer_to_integer(value))
    return true;
  if (LLVMIsALoadInst(value))
    return access_of(context, value, LLVMTypeOf(value)) == ACCESS_POINTER;
  if (!depth--)
    return false;
  Range distance;
  if (can_nudge(value)) {
    for (unsigned i = 0; i < 2; i++)
      if (is_address_within(context, LLVMGetOperand(value, i), depth) &&
          nudge_distance(context, value, 1 - i, &distance))
        return true;
  } else if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value)) {
    for (int i = 0; i < LLVMGetNumOperands(value) && i < DEEPEST_SUM; i++)
      if (is_address_within(context, LLVMGetOperand(value, (unsigned)i), depth))
        return true;
  }
  return false;
}

bool is_address(Context *context, LLVMValueRef value) {
  return can_carry(context, LLVMTypeOf(value)) && is_address_within(context, value, 3);
}

static bool becomes_pointer(LLVMValueRef value) {
  each_use (use, value)
    if (LLVMIsAIntToPtrInst(LLVMGetUser(use)))
      return true;
  return false;
}

bool is_nudge(Context *context, LLVMValueRef instruction, LLVMValueRef *address, Range *distance) {
  if (!can_nudge(instruction) || !can_carry(context, LLVMTypeOf(instruction)))
    return false;
  for (unsigned i = 0; i < 2; i++) {
    *address = LLVMGetOperand(instruction, i);
    if ((is_address(context, *address) || becomes_pointer(instruction)) &&
        nudge_distance(context, instruction, 1 - i, distance))
      return true;
  }
  return false;
}

static bool is_linear(LLVMValueRef value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  int64_t mask;
  return opcode == LLVMAdd || opcode == LLVMSub ||
         (opcode == LLVMXor && constant_operand(value, &mask) && mask == -1);
}

static void add_addresses(Addresses *sum, const Addresses *more) {
  for (int i = 0; i < more->count; i++, sum->count++)
    if (sum->count < MOST_TERMS)
      sum->at[sum->count] = more->at[i];
}

static bool is_balanced(const Terms *terms) {
  return terms->plus.count == terms->minus.count && terms->plus.count <= MOST_TERMS;
}

static Terms terms_of(Context *context, LLVMValueRef value, int depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_SUM
static Terms combine(Context *context, LLVMValueRef sum, int depth) {
  Terms left = terms_of(context, LLVMGetOperand(sum, 0), depth);
  if (LLVMGetInstructionOpcode(sum) == LLVMXor)
    return (Terms){left.minus, left.plus};
  Terms right = terms_of(context, LLVMGetOperand(sum, 1), depth);
  if (LLVMGetInstructionOpcode(sum) == LLVMSub)
    right = (Terms){right.minus, right.plus};
  add_addresses(&left.plus, &right.plus);
  add_addresses(&left.minus, &right.minus);
  return left;
}

// A difference that is already complete is just a number.
// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_SUM
static Terms terms_of(Context *context, LLVMValueRef value, int depth) {
  if (is_address(context, value))
    return (Terms){.plus = {{value}, 1}};
  Terms terms = depth && is_linear(value) ? combine(context, value, depth - 1) : (Terms){};
  return is_balanced(&terms) ? (Terms){} : terms;
}

bool is_difference(Context *context, LLVMValueRef instruction, Terms *terms) {
  *terms = is_linear(instruction) ? combine(context, instruction, DEEPEST_SUM) : (Terms){};
  return terms->plus.count && is_balanced(terms);
}

static bool has_address(const Addresses *addresses, LLVMValueRef address) {
  for (int i = 0; i < addresses->count; i++)
    if (addresses->at[i] == address)
      return true;
  return false;
}

// A number that was computed from an address or a difference.
typedef struct {
  LLVMValueRef value;
  int32_t shift; // its lowest bit comes from this bit of the original, or from lower ones
  uint16_t sums; // the additions and subtractions in between; NO_SUM if there is more than that
  uint16_t has_digits; // it has been cut up, so that as an index it would spell the original
} Derived;

static bool keeps_low_bits(LLVMValueRef instruction, int32_t shift) {
  int64_t mask;
  if (shift >= ALIGNMENT_BITS)
    return false;
  if (LLVMIsATruncInst(instruction))
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) <= (unsigned)(ALIGNMENT_BITS - shift);
  return LLVMGetInstructionOpcode(instruction) == LLVMAnd && constant_operand(instruction, &mask) &&
         mask >= 0 && mask < NUDGE >> shift;
}

bool is_alignment_test(LLVMValueRef instruction) { return keeps_low_bits(instruction, 0); }

static bool is_choice(LLVMValueRef user) {
  return LLVMIsAPHINode(user) || LLVMIsASelectInst(user) || LLVMIsAFreezeInst(user) ||
         LLVMIsAZExtInst(user) || LLVMIsASExtInst(user) || ir_calls(user, "llvm.umin.") ||
         ir_calls(user, "llvm.umax.") || ir_calls(user, "llvm.smin.") ||
         ir_calls(user, "llvm.smax.");
}

// What `user` makes of `from`. Returns false if it is no arithmetic.
static bool derive(Derived from, LLVMValueRef user, Derived *to) {
  uint16_t sums = from.sums < NO_SUM && is_linear(user) ? from.sums + 1 : NO_SUM;
  *to = (Derived){user, from.shift, sums, from.has_digits};
  LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
  int64_t count;
  if (is_linear(user) || is_choice(user) || opcode == LLVMMul)
    return true;
  if (opcode == LLVMTrunc) {
    to->has_digits |= LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMIntegerTypeKind ||
                      LLVMGetIntTypeWidth(LLVMTypeOf(user)) < 32;
    return true;
  }
  if (!LLVMIsABinaryOperator(user))
    return false;
  bool is_shift = (opcode == LLVMLShr || opcode == LLVMAShr) && constant_operand(user, &count) &&
                  count >= 0 && count < ALIGNMENT_BITS - from.shift;
  to->shift = is_shift ? from.shift + (int32_t)count : ALIGNMENT_BITS;
  to->has_digits = true;
  return true;
}

static LLVMValueRef user_past_phi(LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  LLVMUseRef next = LLVMIsAPHINode(user) ? LLVMGetFirstUse(user) : nullptr;
  return next && !LLVMGetNextUse(next) ? LLVMGetUser(next) : user;
}

static bool may_be_integer_sum(LLVMValueRef gep) {
  if (LLVMIsInBounds(gep) || LLVMGetNumOperands(gep) != 2 ||
      LLVMIsAConstantInt(LLVMGetOperand(gep, 1)))
    return false;
  each_use (use, gep)
    if (!ir_is_pointer_to_integer(user_past_phi(use)) && !LLVMIsAICmpInst(user_past_phi(use)))
      return false;
  return true;
}

typedef struct {
  Context *context;
  LLVMValueRef address; // NULL when the original is a difference
  Derived found[LONGEST_WALK];
  int count;
} Walk;

static bool is_allocator_call(const Context *context, LLVMValueRef user) {
  LLVMValueRef callee = ir_is_call(user) ? ir_callee(user) : nullptr;
  const Model *model = callee ? model_of(context->analysis->models, callee) : nullptr;
  return model && model->allocator.role && !model_refusal(context->analysis, model, user, callee);
}

static bool is_harmless(const Walk *walk, Derived from, LLVMValueRef user) {
  if (LLVMIsAICmpInst(user) || LLVMIsASwitchInst(user) || keeps_low_bits(user, from.shift))
    return true;
  if (!walk->address && is_allocator_call(walk->context, user))
    return true;
  if (!walk->address)
    return !from.has_digits &&
           ((LLVMIsAGetElementPtrInst(user) && !LLVMIsNull(LLVMGetOperand(user, 0)) &&
             !may_be_integer_sum(user)) ||
            LLVMIsAMemIntrinsic(user));
  // The difference answers for itself.
  Terms terms;
  return from.sums <= DEEPEST_SUM && is_difference(walk->context, user, &terms) &&
         (has_address(&terms.plus, walk->address) || has_address(&terms.minus, walk->address));
}

// Returns false if the use lets the value out, or if there are too many to tell.
static bool follow(Walk *walk, Derived from, LLVMValueRef user) {
  Derived next;
  if (is_harmless(walk, from, user))
    return true;
  if (!derive(from, user, &next))
    return false;
  for (int i = 0; i < walk->count; i++)
    if (memcmp(&walk->found[i], &next, sizeof next) == 0)
      return true;
  if (walk->count == LONGEST_WALK)
    return false;
  walk->found[walk->count++] = next;
  return true;
}

static bool reveals(Walk *walk) {
  for (int i = 0; i < walk->count; i++)
    each_use (use, walk->found[i].value)
      if (!follow(walk, walk->found[i], LLVMGetUser(use)))
        return true;
  return false;
}

bool reveals_address(Context *context, LLVMValueRef user, LLVMValueRef address) {
  Walk walk = {.context = context, .address = address};
  Derived start = {user, 0, NO_SUM, false};
  // A narrow ptrtoint is itself the first number.
  if (ir_is_pointer_to_integer(user))
    walk.found[walk.count++] = start;
  else if (!follow(&walk, (Derived){address, 0, 0, false}, user))
    return true;
  return reveals(&walk);
}

bool reveals_difference(Context *context, LLVMValueRef difference) {
  return reveals(&(Walk){context, nullptr, {{.value = difference, .sums = NO_SUM}}, 1});
}

bool is_integer_sum(Context *context, LLVMValueRef gep) {
  if (may_be_integer_sum(gep))
    each_use (use, gep) {
      LLVMValueRef user = user_past_phi(use);
      if (ir_is_pointer_to_integer(user) && reveals(&(Walk){context, user, {{.value = user}}, 1}))
        return true;
    }
  return false;
}
