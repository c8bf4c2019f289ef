// Cycles of tail calls, which an arena's address must not turn into a recursion.
#include "analyse/survey.h"

enum { ARGUMENT_REGISTERS = 6, MOST_JUMPS = 4 };

static bool leads_to_return(LLVMValueRef call) {
  LLVMValueRef next = LLVMGetNextInstruction(call);
  for (int jumps = 0; jumps < MOST_JUMPS; jumps++) {
    while (!LLVMIsATerminatorInst(next) && !shim_has_side_effects(next))
      next = LLVMGetNextInstruction(next);
    if (!LLVMIsABranchInst(next) || LLVMIsConditional(next))
      break;
    next = LLVMGetFirstInstruction(LLVMGetSuccessor(next, 0));
  }
  return LLVMIsAReturnInst(next);
}

static unsigned integer_registers(const Analysis *analysis, LLVMValueRef call) {
  unsigned count = 0;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, i));
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
      count += (unsigned)((shim_fixed_size(analysis->module, type, true) + 7) / 8);
  }
  return count;
}

// A last call may be a jump, and a cycle of jumps needs no stack. With one argument more than fits
// in registers, it would be a call again.
static bool has_wide_jump(const Analysis *analysis, const Function *function) {
  each_instruction (call, function->value) {
    if (!LLVMIsACallInst(call))
      continue;
    const Function *callee = function_of(analysis, ir_callee(call));
    bool dispatches = !ir_callee(call) || (callee && callee->dispatches);
    bool may_come_back = callee != function && ((dispatches && function->is_dispatched) ||
                                                (callee && in_one_cycle(function, callee)));
    if (may_come_back && integer_registers(analysis, call) >= ARGUMENT_REGISTERS &&
        leads_to_return(call))
      return true;
  }
  return false;
}

static void find_dispatched(const Analysis *analysis) {
  Vec(Function *) pending = {};
  each (function, analysis->functions)
    if (shim_is_address_taken((*function)->value))
      push(analysis->pool, pending, *function);
  while (pending.count) {
    Function *function = pop(pending);
    if (!function->is_dispatched)
      each (callee, function->callees)
        push(analysis->pool, pending, *callee);
    function->is_dispatched = true;
  }
}

void find_wide_jumps(const Analysis *analysis) {
  find_dispatched(analysis);
  for (uint32_t first = 0, count; first < analysis->functions.count; first += count) {
    Function **members = &analysis->functions.at[first];
    count = cycle_length(analysis, first);
    bool dispatches = false;
    for (uint32_t i = 0; i < count; i++) {
      dispatches |= members[i]->dispatches;
      each (callee, members[i]->callees)
        dispatches |= (*callee)->dispatches;
    }
    for (uint32_t i = 0; i < count; i++) {
      members[i]->dispatches = dispatches;
      if ((dispatches || members[i]->cycle) && has_wide_jump(analysis, members[i]))
        members[i]->can_take_arena = false;
    }
  }
}
