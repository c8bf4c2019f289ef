// How often a function's blocks can run, as far as the shape of its control flow tells.
#ifndef UNHEAP_SUPPORT_FLOW_H
#define UNHEAP_SUPPORT_FLOW_H

#include "support/ir.h"
#include "support/map.h"

typedef struct {
  uint32_t cycle; // shared by the blocks of one cycle, reducible or not; 0 outside any
  bool is_cold;   // leads only to an exception or an abort, in a function that can also end well
} BlockFlow;

typedef struct {
  Map indices;
  BlockFlow *blocks;
  bool only_returns_errors; // it returns, but never without having made an exception
} Flow;

// `failing` has the blocks that make an exception, whether or not it is then thrown.
Flow flow_of(Pool *pool, LLVMValueRef function, const Map *failing);
BlockFlow flow_at(const Flow *flow, LLVMBasicBlockRef block);

#endif
