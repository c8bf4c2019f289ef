// Slots: blocks of which at most one is alive at a time, made and freed by their owner itself.
#ifndef UNHEAP_PLAN_SLOTS_H
#define UNHEAP_PLAN_SLOTS_H

#include "plan/plan.h"
#include "support/flow.h"

// Whether an owned object can have a slot. If so, describes the largest that it could use.
bool find_slot(const Analysis *analysis, const Options *options, const Function *function,
               const Flow *flow, uint32_t object, Slot *slot);
// The bytes that a slot adds to a frame, padding included.
uint64_t slot_cost(const Slot *slot);
// Lists the owner's calls of free that its slots may reach.
void find_releases(Pool *pool, Owner *owner);
bool calls_free_on(const Analysis *analysis, LLVMValueRef instruction, LLVMValueRef block);

#endif
