// Carries out a plan.
#ifndef UNHEAP_REWRITE_REWRITE_H
#define UNHEAP_REWRITE_REWRITE_H

#include "plan/plan.h"

void rewrite(const Analysis *analysis, const Plan *plan);

#endif
