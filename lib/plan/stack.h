// The static half of the stack bound. A function whose whole call tree is known, and that cannot
// re-enter itself, may hold buffers with no check, up to UNCHECKED_STACK_BYTES along any chain.
#ifndef UNHEAP_PLAN_STACK_H
#define UNHEAP_PLAN_STACK_H

#include "plan/plan.h"

typedef struct {
  const Analysis *analysis;
  Map chains;
} StackUse;

StackUse stack_use_of(const Analysis *analysis);
// The bytes that a function may still take with no check. Its callees must have been settled.
uint64_t unchecked_room(StackUse *use, const Function *function);
// The same once its clones are known. They stand in for inline functions that could be replaced.
uint64_t unchecked_room_with_clones(StackUse *use, const Variant *owner);
// Notes what the members of a cycle, or one function, have taken with no check.
void settle_stack(StackUse *use, Function *const *members, uint32_t count, uint64_t taken);

#endif
