// Turns verdicts into remarks. It runs before the rewrite, while the instructions still exist.
#ifndef UNHEAP_REPORT_REPORT_H
#define UNHEAP_REPORT_REPORT_H

#include "plan/verdict.h"

// Whether anyone would see the verdicts. If not, they need not be gathered.
bool report_is_wanted(LLVMModuleRef module);
void report(Pool *pool, LLVMModuleRef module, const Verdicts *verdicts);

#endif
