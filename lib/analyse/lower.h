// Turns a function's instructions into constraints.
#ifndef UNHEAP_ANALYSE_LOWER_H
#define UNHEAP_ANALYSE_LOWER_H

#include "analyse/graph.h"
#include "support/flow.h"

void lower_function(Graph *graph, Function *function);

// What lower.c and lower_call.c share.

typedef struct {
  Graph *graph;
  Context *context;
  Function *function;
  Flow flow;
  Map refs;
} Lowering;

Ref ref_of(Lowering *lowering, LLVMValueRef value, int lane);
// All lanes as one.
Ref whole_ref(Lowering *lowering, LLVMValueRef value);
// A value as one of its users sees it: it may be the start of a small buffer there, or a head.
Ref used_ref(Lowering *lowering, LLVMValueRef user, LLVMValueRef value, int lane);
void define(Lowering *lowering, LLVMValueRef value, int lane, Ref ref);
int lane_count(LLVMValueRef value);
// The rule for whatever has no other: the operands are revealed, and the result is unknown.
void lower_opaque(Lowering *lowering, LLVMValueRef instruction);
void lower_call(Lowering *lowering, LLVMValueRef call);

#endif
