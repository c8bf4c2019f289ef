// What a demotion is likely to gain, by LLVM's estimate of how often each block runs. With a
// profile, that is a measurement.
#ifndef UNHEAP_PLAN_YIELD_H
#define UNHEAP_PLAN_YIELD_H

#include "plan/plan.h"

typedef struct {
  const Analysis *analysis;
  Map yields, flows, coldness;
} Estimates;

// How many of these objects one call of the function makes.
double expected_blocks(Estimates *estimates, const Function *function, Indices objects);
// Whether every call of it is on the way to an exception or an abort, as those that word one are.
bool is_only_called_cold(Estimates *estimates, const Function *function);

#endif
