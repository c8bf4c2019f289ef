// After an owner's last allocation, freeing a block of its arena does nothing of use. So unless the
// arena has spilled to the heap, the calls and the loops that only free such blocks are skipped.
#ifndef UNHEAP_PLAN_TEARDOWN_H
#define UNHEAP_PLAN_TEARDOWN_H

#include "plan/destructors.h"
#include "plan/plan.h"

// Sets the bypasses of the owner's redirects, and its freeing loops.
void find_bypasses(Destructors *destructors, Owner *owner, const Flow *flow);

#endif
