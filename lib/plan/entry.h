// How and where an owner checks the stack. The check comes as late as it can, so that a path that
// allocates nothing does not pay for it.
#ifndef UNHEAP_PLAN_ENTRY_H
#define UNHEAP_PLAN_ENTRY_H

#include "plan/plan.h"
#include "support/flow.h"

bool can_check_stack(const Function *function);
// A frame that can grow is a little larger even when it is refused, which recursion would multiply.
bool can_grow(const Function *function);
bool can_have_twins(const Function *function);
bool can_be_wrapped(const Function *function);

// `objects` are the blocks that the function owns.
LLVMBasicBlockRef growing_point(const Analysis *analysis, const Function *function,
                                const Flow *flow, Indices objects);
// Even buffers that go unused cost a larger prologue. So a function with a short path that needs
// none leaves the rest to a copy of itself. Returns where, or NULL.
LLVMBasicBlockRef detour_point(const Analysis *analysis, const Function *function, const Flow *flow,
                               Indices objects);

#endif
