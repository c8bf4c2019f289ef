#include "plan/teardown.h"

#include <string.h>

enum { DEEPEST_DESTRUCTOR = 16 }; // calls

static bool has_effect(LLVMValueRef instruction) {
  if (!LLVMIsAIntrinsicInst(instruction))
    return shim_has_side_effects(instruction);
  const char *name = ir_name(ir_callee(instruction));
  return shim_has_side_effects(instruction) && strcmp(name, "llvm.assume") != 0 &&
         strcmp(name, "llvm.experimental.noalias.scope.decl") != 0;
}

// Whether it is certain that running round the block's cycle, if it has one, comes to an end.
// `headers` remembers each cycle's loop.
static bool must_end(const Analysis *analysis, const Flow *flow, LLVMBasicBlockRef block,
                     Map *headers) {
  uint32_t cycle = flow_at(flow, block).cycle;
  if (!cycle)
    return true;
  LLVMBasicBlockRef header = shim_progressing_loop(analysis->host, block);
  MapValue *known = map_at(analysis->pool, headers, cycle, 0);
  if (!known->pointer)
    known->pointer = header;
  return header && known->pointer == header;
}

static bool unit_only_frees(Teardown *teardown, const Unit *unit, int depth);

// Whether a call does nothing but free the objects behind its ports.
// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_DESTRUCTOR
static bool callee_only_frees(Teardown *teardown, const Callee *callee, int depth) {
  if (callee->frees_others)
    return false;
  return callee->model ? callee->model->allocator.role == ROLE_FREE
                       : unit_only_frees(teardown, callee->function->unit, depth);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_DESTRUCTOR
static bool member_only_frees(Teardown *teardown, const Function *function, int depth) {
  const Analysis *analysis = teardown->analysis;
  uint32_t effects = 0;
  each_instruction (instruction, function->value)
    effects += has_effect(instruction);
  each (call, function->calls) {
    if (!ir_callee((*call)->instruction))
      return false;
    const Callee *callee = (*call)->callees.at[0];
    if (callee->ports && !callee_only_frees(teardown, callee, depth + 1))
      return false;
    effects -= has_effect((*call)->instruction);
  }
  if (effects)
    return false;
  Flow flow = flow_of(analysis->pool, function->value);
  Map headers = {0};
  each_block (block, function->value)
    if (!must_end(analysis, &flow, block, &headers))
      return false;
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_DESTRUCTOR
static bool unit_only_frees(Teardown *teardown, const Unit *unit, int depth) {
  MapValue known = map_get(&teardown->only_frees, key_of(unit), 0);
  if (known.number)
    return known.number > 1;
  bool only_frees = depth < DEEPEST_DESTRUCTOR;
  // A pinned input has no port, so callers would not see that it is freed.
  each (object, unit->objects)
    only_frees &= !object->reason;
  each (member, unit->members)
    only_frees = only_frees && member_only_frees(teardown, *member, depth);
  map_at(teardown->analysis->pool, &teardown->only_frees, key_of(unit), 0)->number = 1 + only_frees;
  return only_frees;
}

static bool only_frees_arena(Teardown *teardown, const Variant *variant, const Redirect *redirect) {
  const Callee *callee = redirect->callee;
  if (!callee->ports || !LLVMIsACallInst(redirect->call) || LLVMGetFirstUse(redirect->call))
    return false;
  for (uint32_t port = 0; port < callee->port_count; port++)
    each (object, callee->ports[port])
      if (!variant->in_arena[*object])
        return false;
  return callee_only_frees(teardown, callee, 0);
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
  Vec(const Callee *) callees = {0};
  Map seen = {0};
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
  Map is_before = {0};
  Values pending = {0};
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
  each_use (use, instruction)
    cycle->is_needed |= cycle_of(flow, LLVMGetUser(use)) != cycle_of(flow, instruction);
}

static bool can_skip(const Cycle *cycle) {
  return cycle->frees && cycle->frees == cycle->effects && !cycle->is_needed &&
         cycle->entries == 1 && cycle->exits == 1 && LLVMIsABranchInst(cycle->loop.entry) &&
         LLVMIsABranchInst(cycle->loop.exit);
}

static void find_freeing_loops(const Analysis *analysis, Owner *owner, const Flow *flow,
                               Pool *scratch) {
  LLVMValueRef function = owner->function->value;
  uint32_t count = LLVMCountBasicBlocks(function);
  Cycle *cycles = pool_array(scratch, Cycle, count + 1);
  // An indirect call may have other targets.
  each (redirect, owner->variant->redirects)
    if (redirect->bypass && ir_callee(redirect->call) && has_effect(redirect->call))
      cycles[cycle_of(flow, redirect->call)].frees++;
  cycles[0].frees = 0;
  Map headers = {0};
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

void find_bypasses(Teardown *teardown, Owner *owner, const Flow *flow) {
  if (ir_has(owner->function->value, "optsize"))
    return;
  Pool scratch = {0};
  Map is_before = before_allocations(&scratch, owner->variant);
  each (redirect, owner->variant->redirects)
    if (!map_get(&is_before, key_of(redirect->call), 0).number &&
        !flow_at(flow, LLVMGetInstructionParent(redirect->call)).is_cold &&
        only_frees_arena(teardown, owner->variant, redirect))
      redirect->bypass = BYPASS_CALL;
  find_freeing_loops(teardown->analysis, owner, flow, &scratch);
  pool_release(&scratch);
}
