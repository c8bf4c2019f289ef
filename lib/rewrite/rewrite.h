// Carries out a plan.
#ifndef UNHEAP_REWRITE_REWRITE_H
#define UNHEAP_REWRITE_REWRITE_H

#include "plan/plan.h"

// What is to be watched at run time. Either needs the verdicts.
typedef struct {
  bool checks, profiles;
} Watching;

Watching watching_of(LLVMModuleRef module, const Options *options);
void rewrite(const Analysis *analysis, const Plan *plan, const Options *options, Watching watching);

#endif
