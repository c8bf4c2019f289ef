// What is said about an allocation.
#ifndef UNHEAP_REPORT_ALLOCATIONS_H
#define UNHEAP_REPORT_ALLOCATIONS_H

#include "plan/verdict.h"
#include "report/message.h"

// A remark's place and words, for a running program to carry.
typedef struct {
  Location location;
  const char *function; // that holds the place or, without one, the allocator's call
  const char *text;
  bool is_verdict;
} Statement;

Statement state_verdict(Source *source, const Verdict *verdict);
// For an allocator's call that is reached in a way that no verdict speaks of.
Statement state_call(Source *source, LLVMValueRef call, const Model *allocator);

void report_allocation(Source *source, Map *sent, const Verdict *verdict);
// The position, the verdict and the path of an ON_HEAP allocation, on several lines.
const char *describe_escape(Source *source, const Verdict *verdict);

#endif
