// Finds the calls that do nothing but take a structure apart.
#ifndef UNHEAP_PLAN_DESTRUCTORS_H
#define UNHEAP_PLAN_DESTRUCTORS_H

#include "analyse/analysis.h"
#include "support/flow.h"

typedef struct {
  const Analysis *analysis;
  Map known; // by unit
} Destructors;

// A call that comes to an end, frees nothing but the objects behind its ports, and otherwise at
// most writes to memory that it then frees, or that some of its arguments point into.
typedef struct {
  bool is_one;
  uint32_t written; // a bit for each such argument
} Destructor;

Destructor destructor_of(Destructors *destructors, const Callee *callee);

// Hints to the optimizer do not count.
bool has_effect(LLVMValueRef instruction);
bool is_plain_write(LLVMValueRef instruction);
// If this holds for each block of a cycle, the cycle comes to an end. `headers` starts out empty.
bool must_end(const Analysis *analysis, const Flow *flow, LLVMBasicBlockRef block, Map *headers);

#endif
