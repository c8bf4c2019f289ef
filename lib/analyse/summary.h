// A function's effects, as constraints on what its callers can reach.
#ifndef UNHEAP_ANALYSE_SUMMARY_H
#define UNHEAP_ANALYSE_SUMMARY_H

#include "analyse/graph.h"

// A node of the function's graph, or several merged. NODE_LOADED also serves for plain variables.
typedef struct {
  NodeKind kind;
  LLVMValueRef value; // as in Node
  int32_t size;
  int32_t port;     // or NONE
  uint32_t sources; // constraints that assign to it
} SummaryVar;

typedef struct Summary {
  Vec(SummaryVar) vars; // numbered from FIRST_VAR
  Vec(Op) ops;
  Vec(Dispatch) dispatches;
  Ref results[LANES];
  bool calls_unknown;
} Summary;

// A solved graph, as one member of its unit sees it.
typedef struct {
  Graph *graph;
  Function *function;
  const Signature *signature;
  const Reason *returned;
  const Reason **outlives; // for each node: why it is still reachable when the function has left
  bool *is_kept;           // for each node: whether the summary speaks of it
  Vec(Dispatch *) deferred;
} Outlook;

// outlook.c
Outlook outlook_of(Graph *graph, Function *function);

// merge.c

// Each level merges more. The last leaves a summary whose size follows from the parameters alone.
typedef enum { MERGE_ALIKE, MERGE_SITES, MERGE_ROOTS, MERGE_FIELDS } MergeLevel;

typedef struct {
  NodeId *nodes;        // for each kept node, the first of those that it is merged with
  uint32_t *dispatches; // the same for the deferred calls
} Merging;

Merging merge_nodes(const Outlook *outlook, MergeLevel level);

// summary.c

// Sets the function's summary, its port count and its `deferred`. Returns each node's port.
int32_t *summarise(const Outlook *outlook);

// tags.c
void add_parameter_tags(const Outlook *outlook);

#endif
