// How often a function's blocks can run, as far as the shape of its control flow tells.
#ifndef UNHEAP_SUPPORT_FLOW_H
#define UNHEAP_SUPPORT_FLOW_H

#include "support/ir.h"
#include "support/map.h"

typedef struct {
  uint32_t cycle; // shared by the blocks of one cycle, reducible or not; 0 outside any
  bool is_cold;   // leads only to an exception or an abort, in a function that can also return
} BlockFlow;

typedef struct {
  Map indices;
  BlockFlow *blocks;
} Flow;

Flow flow_of(Pool *pool, LLVMValueRef function);
BlockFlow flow_at(const Flow *flow, LLVMBasicBlockRef block);

#endif
