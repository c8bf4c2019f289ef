#include "plan/slots.h"

#include "runtime/runtime.h"

enum {
  LONGEST_SEARCH = 500,  // blocks
  LIKELY_ALIGNMENT = 64, // for a block whose alignment is only known at run time
};

bool calls_free_on(const Analysis *analysis, LLVMValueRef instruction, LLVMValueRef block) {
  LLVMValueRef callee = ir_is_call(instruction) ? ir_callee(instruction) : nullptr;
  const Model *model = callee ? model_of(analysis->models, callee) : nullptr;
  return model && model->allocator.role == ROLE_FREE &&
         LLVMGetOperand(instruction, (unsigned)model->allocator.pointer) == block;
}

// Whether an edge is only taken when the allocation has failed.
static bool is_failure_edge(LLVMValueRef terminator, unsigned edge, LLVMValueRef allocation) {
  if (terminator == allocation)
    return edge == 1;
  if (!LLVMIsABranchInst(terminator) || !LLVMIsConditional(terminator))
    return false;
  LLVMValueRef test = LLVMGetCondition(terminator);
  return LLVMIsAICmpInst(test) && LLVMGetOperand(test, 0) == allocation &&
         LLVMIsNull(LLVMGetOperand(test, 1)) &&
         LLVMGetICmpPredicate(test) == (edge == 0 ? LLVMIntEQ : LLVMIntNE);
}

// Whether every way from the allocation back to itself frees the block.
static bool is_freed_each_round(const Analysis *analysis, const Flow *flow, LLVMValueRef allocation,
                                Pool *scratch) {
  LLVMBasicBlockRef home = LLVMGetInstructionParent(allocation);
  Map seen = {};
  each_use (use, allocation)
    if (calls_free_on(analysis, LLVMGetUser(use), allocation))
      map_at(scratch, &seen, key_of(LLVMGetInstructionParent(LLVMGetUser(use))), 0)->number = true;
  if (map_get(&seen, key_of(home), 0).number)
    return true;
  Vec(LLVMBasicBlockRef) pending = {};
  push(scratch, pending, home);
  while (pending.count) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(pop(pending));
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, edge);
      if (is_failure_edge(terminator, edge, allocation) ||
          flow_at(flow, next).cycle != flow_at(flow, home).cycle)
        continue;
      if (next == home || seen.count > LONGEST_SEARCH)
        return false;
      if (!map_at(scratch, &seen, key_of(next), 0)->number++)
        push(scratch, pending, next);
    }
  }
  return true;
}

static bool is_alive_once(const Analysis *analysis, const Flow *flow, const Slot *slot) {
  LLVMValueRef allocation = slot->call;
  if (!flow_at(flow, LLVMGetInstructionParent(allocation)).cycle)
    return true;
  // Such a call's result is a status, and the block cannot be followed by name.
  if (slot->model->allocator.out != MODEL_NONE)
    return false;
  Pool scratch = {};
  bool is_freed = is_freed_each_round(analysis, flow, allocation, &scratch);
  pool_release(&scratch);
  return is_freed;
}

static void choose_alignment(Slot *slot) {
  int parameter = slot->model->allocator.alignment;
  int64_t alignment;
  slot->alignment = ARENA_ALIGNMENT;
  if (parameter == MODEL_NONE)
    return;
  if (!ir_constant(LLVMGetOperand(slot->call, (unsigned)parameter), &alignment) || alignment <= 0 ||
      alignment & (alignment - 1) || alignment > UNCHECKED_STACK_BYTES ||
      (slot->model->allocator.out != MODEL_NONE && alignment < (int64_t)sizeof(uint64_t))) {
    alignment = LIKELY_ALIGNMENT;
    slot->is_guarded = true;
  }
  if (alignment > ARENA_ALIGNMENT)
    slot->alignment = (uint64_t)alignment;
}

bool find_slot(const Analysis *analysis, const Options *options, const Function *function,
               const Flow *flow, uint32_t object, Slot *slot) {
  const Object *block = &function->unit->objects.at[object];
  *slot = (Slot){.call = block->call->at, .model = block->callee->model, .object = object};
  if (!slot->model || slot->model->allocator.role == ROLE_REALLOCATE ||
      ir_callee(slot->call) != block->callee->value ||
      ir_function_of(slot->call) != function->value || block->is_freed_elsewhere ||
      (block->freed_in && block->freed_in != function->value) ||
      !is_alive_once(analysis, flow, slot))
    return false;
  BlockSize size = block_size(analysis, &slot->model->allocator, slot->call);
  uint64_t guard =
      size.least < options->guarded_slot ? options->guarded_slot : analysis->largest_block;
  slot->bytes = size.least == size.most || size.most < guard ? size.most : guard;
  // Even an empty block has an address of its own.
  slot->bytes += !slot->bytes;
  // A user's allocator may have its own answer to a request for nothing.
  slot->is_guarded = size.least != size.most || (size.most == 0 && slot->model->is_users);
  choose_alignment(slot);
  return true;
}

uint64_t slot_cost(const Slot *slot) {
  return in_whole_cells(slot->bytes) + slot->alignment - ARENA_ALIGNMENT;
}

static void find_release(Pool *pool, Owner *owner, const Call *call, const Callee *callee) {
  Release release = {
      .call = call->instruction, .model = callee->model, .is_needless = !callee->frees_others};
  Indices objects = callee->ports[PORT_FREED];
  each (object, objects) {
    for (uint32_t i = 0; i < owner->slots.count; i++) {
      if (owner->slots.at[i].object != *object)
        continue;
      push(pool, release.slots, i);
      release.is_needless &= !owner->slots.at[i].is_guarded;
    }
  }
  release.is_needless &= release.slots.count == objects.count;
  if (release.slots.count)
    push(pool, owner->releases, release);
}

void find_releases(Pool *pool, Owner *owner) {
  each (call, owner->function->calls)
    each (callee, (*call)->callees)
      if ((*callee)->model && (*callee)->model->allocator.role == ROLE_FREE)
        find_release(pool, owner, *call, *callee);
}
