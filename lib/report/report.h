// Turns verdicts into remarks. It runs before the rewrite, while the instructions still exist.
#ifndef UNHEAP_REPORT_REPORT_H
#define UNHEAP_REPORT_REPORT_H

#include "options.h"
#include "plan/verdict.h"

// Whether anyone would see the verdicts. If not, they need not be gathered.
bool report_is_wanted(LLVMModuleRef module);
void report(Pool *pool, LLVMModuleRef module, const Options *options, const Verdicts *verdicts);

// Fails the build, with the path, for each allocation that one of `functions` makes, itself or
// through its callees, and that no owner demotes. Unoptimized and sanitized code is excused.
void report_violations(Pool *pool, LLVMModuleRef module, const Options *options,
                       const Verdicts *verdicts, Values functions);

#endif
