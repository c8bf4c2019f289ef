// What a demotion is likely to gain, by LLVM's estimate of how often each block runs. With a
// profile, that is a measurement.
#ifndef UNHEAP_PLAN_YIELD_H
#define UNHEAP_PLAN_YIELD_H

#include "plan/plan.h"

// A function of at most this many instructions is always worth a second copy.
enum { SMALL_TWIN = 100 };

typedef struct {
  const Analysis *analysis;
  Map yields, flows, coldness;
  double highest_price; // instructions that twins may add for each allocation that they save a call
} Estimates;

// `budget` is the instructions that all large twins may add. It goes to those that save the most.
Estimates estimates_of(const Analysis *analysis, uint64_t budget);
bool are_twins_worthwhile(Estimates *estimates, const Function *function, Indices objects);
// Whether every call of it is on the way to an exception or an abort, as those that word one are.
bool is_only_called_cold(Estimates *estimates, const Function *function);

#endif
