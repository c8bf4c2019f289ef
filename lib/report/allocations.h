// What is said about an allocation.
#ifndef UNHEAP_REPORT_ALLOCATIONS_H
#define UNHEAP_REPORT_ALLOCATIONS_H

#include "plan/verdict.h"
#include "report/message.h"

void report_allocation(Source *source, Map *sent, const Verdict *verdict);
// The position, the verdict and the path of an ON_HEAP allocation, on several lines.
const char *describe_escape(Source *source, const Verdict *verdict);

#endif
