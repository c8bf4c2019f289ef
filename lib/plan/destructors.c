#include "plan/destructors.h"

#include "plan/slots.h"

#include <string.h>

enum {
  DEEPEST_DESTRUCTOR = 16, // calls
  LONGEST_SEARCH = 200,    // instructions
  MOST_PARAMETERS = 32,
};

bool has_effect(LLVMValueRef instruction) {
  if (!LLVMIsAIntrinsicInst(instruction))
    return shim_has_side_effects(instruction);
  const char *name = ir_name(ir_callee(instruction));
  return shim_has_side_effects(instruction) && strcmp(name, "llvm.assume") != 0 &&
         strcmp(name, "llvm.experimental.noalias.scope.decl") != 0;
}

bool is_plain_write(LLVMValueRef instruction) {
  if (LLVMIsAMemSetInst(instruction))
    return LLVMIsNull(LLVMGetOperand(instruction, 3));
  return LLVMIsAStoreInst(instruction) && !LLVMGetVolatile(instruction) &&
         LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

// There are only so many blocks to free, and one that is read is not NULL.
static bool frees_live_block(const Analysis *analysis, LLVMBasicBlockRef block) {
  LLVMValueRef read = nullptr;
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
       instruction = LLVMGetNextInstruction(instruction)) {
    if (LLVMIsALoadInst(instruction))
      read = ir_base(LLVMGetOperand(instruction, 0));
    else if (read && calls_free_on(analysis, instruction, read))
      return true;
  }
  return false;
}

bool must_end(const Analysis *analysis, const Flow *flow, LLVMBasicBlockRef block, Map *headers) {
  uint32_t cycle = flow_at(flow, block).cycle;
  if (!cycle || frees_live_block(analysis, block))
    return true;
  LLVMBasicBlockRef header = shim_progressing_loop(analysis->host, block);
  MapValue *known = map_at(analysis->pool, headers, cycle, 0);
  if (!known->pointer)
    known->pointer = header;
  return header && known->pointer == header;
}

// Whether every way on from `start` frees the block, before that name can stand for another.
static bool is_freed_after(const Analysis *analysis, LLVMValueRef start, LLVMValueRef block) {
  Values pending = {};
  Map seen = {};
  push(analysis->pool, pending, start);
  for (int steps = 0; pending.count; steps++) {
    LLVMValueRef instruction = pop(pending);
    if (steps == LONGEST_SEARCH || instruction == block || LLVMIsAReturnInst(instruction))
      return false;
    if (calls_free_on(analysis, instruction, block))
      continue;
    if (!LLVMIsATerminatorInst(instruction)) {
      push(analysis->pool, pending, LLVMGetNextInstruction(instruction));
      continue;
    }
    for (unsigned i = 0; i < LLVMGetNumSuccessors(instruction); i++)
      if (!map_at(analysis->pool, &seen, key_of(LLVMGetSuccessor(instruction, i)), 0)->number++)
        push(analysis->pool, pending, LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, i)));
  }
  return true;
}

static void note_write(const Analysis *analysis, Destructor *destructor, LLVMValueRef instruction,
                       LLVMValueRef pointer) {
  LLVMValueRef base = ir_base(pointer);
  if (LLVMIsAAllocaInst(base) || is_freed_after(analysis, instruction, base))
    return;
  if (LLVMIsAArgument(base) && ir_parameter_index(base) < MOST_PARAMETERS)
    destructor->written |= UINT32_C(1) << ir_parameter_index(base);
  else
    destructor->is_one = false;
}

static Destructor examine_callee(Destructors *destructors, const Callee *callee, int depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_DESTRUCTOR
static void examine_call(Destructors *destructors, Destructor *caller, const Call *call,
                         int depth) {
  if (!ir_callee(call->instruction)) {
    caller->is_one = false;
    return;
  }
  // A call within the unit has no ports.
  if (!call->callees.at[0]->ports)
    return;
  Destructor callee = examine_callee(destructors, call->callees.at[0], depth + 1);
  caller->is_one &= callee.is_one;
  for (unsigned i = 0; i < MOST_PARAMETERS; i++)
    if (callee.written >> i & 1)
      note_write(destructors->analysis, caller, call->instruction,
                 LLVMGetOperand(call->instruction, i));
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_DESTRUCTOR
static void examine_body(Destructors *destructors, Destructor *destructor, const Function *function,
                         int depth) {
  const Analysis *analysis = destructors->analysis;
  uint32_t next = 0;
  each_instruction (instruction, function->value) {
    if (next < function->calls.count && function->calls.at[next]->instruction == instruction) {
      examine_call(destructors, destructor, function->calls.at[next++], depth);
    } else if (is_plain_write(instruction)) {
      note_write(analysis, destructor, instruction,
                 LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) != nullptr));
    } else if (has_effect(instruction)) {
      destructor->is_one = false;
    }
    if (!destructor->is_one)
      return;
  }
  Flow flow = flow_of(analysis->pool, function->value, &analysis->failing_blocks);
  Map headers = {};
  each_block (block, function->value)
    destructor->is_one &= must_end(analysis, &flow, block, &headers);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_DESTRUCTOR
static Destructor examine_callee(Destructors *destructors, const Callee *callee, int depth) {
  if (callee->frees_others)
    return (Destructor){};
  if (callee->model)
    return (Destructor){.is_one = callee->model->allocator.role == ROLE_FREE};
  const Unit *unit = callee->function->unit;
  const Destructor *known = map_get(&destructors->known, key_of(unit), 0).pointer;
  if (known)
    return *known;
  Pool *pool = destructors->analysis->pool;
  Destructor *destructor = pool_new(pool, Destructor, .is_one = depth < DEEPEST_DESTRUCTOR);
  // A pinned input has no port, so callers would not see that it is freed.
  each (object, unit->objects)
    destructor->is_one &= !object->reason;
  each (member, unit->members)
    if (destructor->is_one)
      examine_body(destructors, destructor, *member, depth);
  // A call within the unit may pass on anything.
  destructor->is_one &= !(destructor->written && callee->function->cycle);
  map_at(pool, &destructors->known, key_of(unit), 0)->pointer = destructor;
  return *destructor;
}

Destructor destructor_of(Destructors *destructors, const Callee *callee) {
  return examine_callee(destructors, callee, 0);
}
