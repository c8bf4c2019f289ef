// Writes down the verdicts that one function settles.
#ifndef UNHEAP_PLAN_JUDGE_H
#define UNHEAP_PLAN_JUDGE_H

#include "plan/plan.h"

// `refusals` says, for each owned object that stays on the heap, why it does.
void judge_objects(const Analysis *analysis, const Owner *owner, const Reason *const *refusals);
// For a function that was not analysed.
void judge_calls(const Analysis *analysis, const Function *function);

#endif
