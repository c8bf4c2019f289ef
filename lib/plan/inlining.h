// Chooses the redirected calls that are worth the code of inlining.
#ifndef UNHEAP_PLAN_INLINING_H
#define UNHEAP_PLAN_INLINING_H

#include "plan/plan.h"

// In instructions. A quick function notices a call more or less, and a small one even a rare call.
enum { SMALL_FUNCTION = 120, QUICK_FUNCTION = 300 };

void find_hot_redirects(const Analysis *analysis, Variant *variant);

#endif
