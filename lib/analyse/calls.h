// Calls: taking in a callee's summary or its model, and resolving indirect calls.
#ifndef UNHEAP_ANALYSE_CALLS_H
#define UNHEAP_ANALYSE_CALLS_H

#include "analyse/graph.h"

// One call on its way to one target.
typedef struct {
  Call *call;
  LLVMValueRef target;
  Signature signature;
  const Reason *foreign; // why the target cannot be replaced by a clone here
  const Dispatch *root;  // if the target was found by resolving an indirect call
} Site;

// Adds the target's effects. Returns what the planner needs to know of it, or NULL if nothing.
Callee *bind(Graph *graph, const Site *site);
// Lets the arguments from `first` on escape; unless they are variadic ones, the callee is unknown.
void bind_unknown(Graph *graph, const Site *site, uint32_t first, ReasonKind why);
Callee *new_callee(Graph *graph, const Site *site, Ref *ports, uint32_t port_count);
NodeId add_block(Graph *graph, const Site *site, const Callee *callee, uint32_t port,
                 LLVMValueRef allocation, int64_t size);
void add_free(Graph *graph, const Site *site, Ref pointer, bool is_direct);
// The parameters and results of a member of this unit.
Signature *signature_of(Graph *graph, LLVMValueRef function);

// modelled.c
Callee *bind_model(Graph *graph, const Site *site, const Model *model);

// dispatch.c
Call *new_call(Graph *graph, LLVMValueRef instruction, LLVMValueRef at);
void add_dispatch(Graph *graph, Dispatch dispatch);
// Acts on what is now known of indirect calls' targets. Returns whether anything came of it.
bool advance_dispatches(Graph *graph);

#endif
