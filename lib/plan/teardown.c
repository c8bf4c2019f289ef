#include "plan/teardown.h"

enum { LONGEST_SEARCH = 100 }; // instructions

static bool ends_lifetime(LLVMValueRef instruction, LLVMValueRef variable) {
  return ir_calls(instruction, "llvm.lifetime.end") &&
         LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1) == variable;
}

static bool may_read(LLVMValueRef instruction, LLVMValueRef variable) {
  if (LLVMIsALoadInst(instruction)) {
    LLVMValueRef base = ir_base(LLVMGetOperand(instruction, 0));
    return base == variable || !LLVMIsAAllocaInst(base);
  }
  if (ir_calls(instruction, "llvm.lifetime."))
    return false;
  return !is_plain_write(instruction) && (ir_is_call(instruction) || has_effect(instruction));
}

// Whether a local variable is not read again, except by calls that are skipped along with `call`.
static bool is_dead_after(const Map *skipped, LLVMValueRef call, LLVMValueRef variable) {
  LLVMValueRef next = LLVMGetNextInstruction(call);
  for (int steps = 0; steps < LONGEST_SEARCH && LLVMIsAAllocaInst(variable); steps++) {
    if (LLVMIsAReturnInst(next) || ends_lifetime(next, variable))
      return true;
    if (!map_get(skipped, key_of(next), 0).number && may_read(next, variable))
      return false;
    if (!LLVMIsATerminatorInst(next))
      next = LLVMGetNextInstruction(next);
    else if (LLVMGetNumSuccessors(next) == 1)
      next = LLVMGetFirstInstruction(LLVMGetSuccessor(next, 0));
    else
      return false;
  }
  return false;
}

static bool only_frees_arena(Destructors *destructors, const Variant *variant,
                             const Redirect *redirect, const Map *skipped) {
  const Callee *callee = redirect->callee;
  if (!callee->ports || !LLVMIsACallInst(redirect->call) || LLVMGetFirstUse(redirect->call))
    return false;
  for (uint32_t port = 0; port < callee->port_count; port++)
    each (object, callee->ports[port])
      if (!variant->in_arena[*object])
        return false;
  Destructor destructor = destructor_of(destructors, callee);
  for (unsigned i = 0; destructor.written; i++, destructor.written >>= 1)
    if (destructor.written & 1 &&
        !is_dead_after(skipped, redirect->call, ir_base(LLVMGetOperand(redirect->call, i))))
      return false;
  return destructor.is_one;
}

static bool makes_blocks(const Callee *callee) {
  if (callee->model)
    return callee->model->allocator.role != ROLE_FREE;
  each (object, callee->function->unit->objects)
    if (object->call && !object->reason)
      return true;
  return false;
}

// With the targets of the indirect calls that it leaves to its caller.
static bool may_allocate(Pool *pool, const Callee *first) {
  Vec(const Callee *) callees = {};
  Map seen = {};
  push(pool, callees, first);
  while (callees.count) {
    const Callee *callee = pop(callees);
    if (makes_blocks(callee))
      return true;
    each (call, callee->deferred)
      each (target, (*call)->callees)
        if (!map_at(pool, &seen, key_of(*target), 0)->number++)
          push(pool, callees, *target);
  }
  return false;
}

// The instructions from which the owner may go on to allocate from its arena.
static Map before_allocations(Pool *pool, const Variant *variant) {
  Map is_before = {};
  Values pending = {};
  each (redirect, variant->redirects)
    if (may_allocate(pool, redirect->callee))
      push(pool, pending, redirect->call);
  while (pending.count) {
    LLVMValueRef instruction = pop(pending);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    while (instruction && !map_at(pool, &is_before, key_of(instruction), 0)->number++)
      instruction = LLVMGetPreviousInstruction(instruction);
    if (!instruction)
      each_use (use, LLVMBasicBlockAsValue(block))
        if (LLVMIsATerminatorInst(LLVMGetUser(use)))
          push(pool, pending, LLVMGetUser(use));
  }
  return is_before;
}

// What is known of one cycle of an owner's blocks.
typedef struct {
  FreeingLoop loop;
  uint32_t entries, exits;
  uint32_t frees, effects; // the former are among the latter
  bool is_needed;
} Cycle;

static uint32_t cycle_of(const Flow *flow, LLVMValueRef instruction) {
  return flow_at(flow, LLVMGetInstructionParent(instruction)).cycle;
}

static void note_edges(const Flow *flow, LLVMValueRef terminator, Cycle *cycles) {
  Cycle *from = &cycles[cycle_of(flow, terminator)];
  for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
    Cycle *to = &cycles[flow_at(flow, LLVMGetSuccessor(terminator, edge)).cycle];
    if (to == from)
      continue;
    from->exits++;
    from->loop.exit = terminator;
    from->loop.exit_edge = edge;
    to->entries++;
    to->loop.entry = terminator;
    to->loop.entry_edge = edge;
  }
}

static void note_work(const Flow *flow, LLVMValueRef instruction, Cycle *cycle) {
  cycle->effects += has_effect(instruction);
  cycle->is_needed |= ir_calls(instruction, "llvm.lifetime.start");
  each_use (use, instruction)
    cycle->is_needed |= cycle_of(flow, LLVMGetUser(use)) != cycle_of(flow, instruction);
}

static bool can_skip(const Cycle *cycle) {
  return cycle->frees && cycle->frees == cycle->effects && !cycle->is_needed &&
         cycle->entries == 1 && cycle->exits == 1 && LLVMIsABranchInst(cycle->loop.entry) &&
         LLVMIsABranchInst(cycle->loop.exit);
}

static void find_freeing_loops(const Analysis *analysis, Owner *owner, const Flow *flow,
                               const Map *skipped, Pool *scratch) {
  LLVMValueRef function = owner->function->value;
  uint32_t count = LLVMCountBasicBlocks(function);
  Cycle *cycles = pool_array(scratch, Cycle, count + 1);
  each (redirect, owner->variant->redirects)
    if (map_get(skipped, key_of(redirect->call), 0).number && has_effect(redirect->call))
      cycles[cycle_of(flow, redirect->call)].frees++;
  cycles[0].frees = 0;
  Map headers = {};
  each_instruction (instruction, function) {
    Cycle *cycle = &cycles[cycle_of(flow, instruction)];
    if (cycle->frees)
      note_work(flow, instruction, cycle);
    if (!LLVMIsATerminatorInst(instruction))
      continue;
    note_edges(flow, instruction, cycles);
    cycle->is_needed |=
        cycle->frees && !must_end(analysis, flow, LLVMGetInstructionParent(instruction), &headers);
  }
  for (uint32_t i = 1; i <= count; i++)
    if (can_skip(&cycles[i]))
      push(analysis->pool, owner->freeing_loops, cycles[i].loop);
  each (redirect, owner->variant->redirects)
    if (can_skip(&cycles[cycle_of(flow, redirect->call)]))
      redirect->bypass = BYPASS_LOOP;
}

void find_bypasses(Destructors *destructors, Owner *owner, const Flow *flow) {
  if (ir_has(owner->function->value, "optsize"))
    return;
  Pool scratch = {};
  Map is_before = before_allocations(&scratch, owner->variant), skipped = {};
  for (uint32_t i = owner->variant->redirects.count; i--;) {
    Redirect *redirect = &owner->variant->redirects.at[i];
    if (map_get(&is_before, key_of(redirect->call), 0).number ||
        flow_at(flow, LLVMGetInstructionParent(redirect->call)).is_cold ||
        !only_frees_arena(destructors, owner->variant, redirect, &skipped))
      continue;
    redirect->bypass = BYPASS_CALL;
    // An indirect call may have other targets.
    if (ir_callee(redirect->call))
      map_at(&scratch, &skipped, key_of(redirect->call), 0)->number = true;
  }
  find_freeing_loops(destructors->analysis, owner, flow, &skipped, &scratch);
  pool_release(&scratch);
}
