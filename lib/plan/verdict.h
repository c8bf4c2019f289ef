// What was decided about each allocation and each parameter, as data for the report.
#ifndef UNHEAP_PLAN_VERDICT_H
#define UNHEAP_PLAN_VERDICT_H

#include "analyse/reason.h"
#include "models/model.h"
#include "support/ir.h"

typedef enum { ON_HEAP, IN_SLOT, IN_GUARDED_SLOT, IN_ARENA } Placement;

// One allocation, as one function sees it. A site has a verdict in each function that settles its
// fate, so it may have several.
typedef struct {
  LLVMValueRef function; // the owner, or where the object was found to escape
  Values
      calls; // from a call in `function` down to the allocator's; a very long path lacks its middle
  const Model *allocator;
  Placement placement;
  uint64_t bytes;       // of the slot or the arena
  const Reason *reason; // for ON_HEAP
} Verdict;

// Go's tag for one pointer parameter. With nothing set, it does not escape.
typedef struct {
  LLVMValueRef parameter;
  const Reason *leak;         // the pointer itself is kept
  const Reason *content_leak; // a pointer loaded through it is
  int content_level;          // after this many loads
  const Reason *result_leak;  // it reaches the result
  int result_level;           // after this many loads
} ParameterTag;

typedef struct {
  Vec(Verdict) allocations;
  Vec(ParameterTag) parameters;
} Verdicts;

#endif
