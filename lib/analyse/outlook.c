// Which nodes outlive a function, and which of them its callers need to hear of.
#include "analyse/calls.h"
#include "analyse/summary.h"

typedef struct {
  Outlook *outlook;
  Indices pending;
} Search;

// `at` is the instruction that the reason should name, if the reason so far names none.
static void reach(Search *search, const Set *set, const Reason *reason, LLVMValueRef at) {
  Graph *graph = search->outlook->graph;
  each (target, set->targets) {
    const Node *node = node_at(graph, target->node);
    if (node->escaped || node->kind < NODE_LOCAL || search->outlook->outlives[target->node])
      continue;
    if (at && !reason->at)
      reason =
          new_reason(graph, (Reason){.kind = reason->kind, .at = at, .subject = reason->subject});
    search->outlook->outlives[target->node] = reason;
    push(graph->pool, search->pending, target->node);
  }
}

static void reach_arguments(Search *search, const Signature *call, const Reason *reason) {
  for (uint32_t i = 0; i < call->count; i++)
    reach(search, set_of(search->outlook->graph, call->arguments[i].var), reason, nullptr);
}

static void reach_contents(Search *search) {
  while (search->pending.count) {
    NodeId id = pop(search->pending);
    each (cell, node_at(search->outlook->graph, id)->cells)
      reach(search, &cell->values, search->outlook->outlives[id], cell->place.at);
  }
}

static LLVMValueRef a_return_of(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
       block = LLVMGetPreviousBasicBlock(block))
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      return LLVMGetBasicBlockTerminator(block);
  return nullptr;
}

static void reach_inputs(Search *search) {
  Graph *graph = search->outlook->graph;
  const Reason **outlives = search->outlook->outlives;
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    const Node *node = node_at(graph, id), *root = node_at(graph, node->root);
    if (!is_input(node) || node->escaped)
      continue;
    if (node->root != id && is_input(root) && !root->escaped)
      outlives[id] = outlives[node->root];
    else if (root->kind == NODE_PARAMETER)
      outlives[id] = new_reason(graph, (Reason){.kind = WHY_IN_PARAMETER, .subject = root->value});
    else if (root->kind == NODE_RETURNED)
      outlives[id] = new_reason(graph, (Reason){.kind = WHY_CALLBACK, .at = root->value});
    else
      outlives[id] = search->outlook->returned;
    push(graph->pool, search->pending, id);
  }
}

static void find_outliving(Outlook *outlook) {
  Graph *graph = outlook->graph;
  const Signature *signature = outlook->signature;
  LLVMValueRef function = outlook->function->value;
  Search search = {.outlook = outlook};
  reach_inputs(&search);
  for (int lane = 0; lane < LANES; lane++)
    reach(&search, set_of(graph, signature->results[lane].var), outlook->returned, nullptr);
  reach_contents(&search);
  each (dispatch, outlook->deferred)
    reach_arguments(&search, &(*dispatch)->signature,
                    new_reason(graph, (Reason){.kind = WHY_CALLBACK, .at = (*dispatch)->call->at}));
  each (jump, graph->jumps)
    reach_arguments(&search, &jump->signature, jump->reason);
  // In a cycle of calls, what another member passes in belongs to a frame further out.
  for (uint32_t i = 0; i < signature->count && outlook->function->cycle; i++)
    reach(
        &search, set_of(graph, signature->arguments[i].var),
        new_reason(graph, (Reason){.kind = WHY_IN_PARAMETER, .subject = LLVMGetParam(function, i)}),
        nullptr);
  reach_contents(&search);
}

static bool is_source(const Outlook *outlook, NodeId id) {
  const Node *node = node_at(outlook->graph, id);
  if (node->kind == NODE_PARAMETER)
    return LLVMGetParamParent(node->value) == outlook->function->value;
  return node->kind != NODE_LOADED && outlook->outlives[id];
}

// Inputs that only another member's parameters lead to are empty when this member is called.
static void find_kept(Outlook *outlook) {
  Graph *graph = outlook->graph;
  Indices pending = {};
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    NodeKind kind = node_at(graph, id)->kind;
    outlook->is_kept[id] = kind == NODE_FUNCTION || kind == NODE_TABLE || is_source(outlook, id);
    if (outlook->is_kept[id])
      push(graph->pool, pending, id);
  }
  while (pending.count) {
    const Node *node = node_at(graph, pop(pending));
    each (probe, node->probes) {
      if (node->escaped || !probe->input || outlook->is_kept[probe->input] ||
          node_at(graph, probe->input)->escaped)
        continue;
      outlook->is_kept[probe->input] = true;
      push(graph->pool, pending, probe->input);
    }
  }
}

Outlook outlook_of(Graph *graph, Function *function) {
  Outlook outlook = {.graph = graph,
                     .function = function,
                     .signature = signature_of(graph, function->value),
                     .returned = new_reason(graph, (Reason){.kind = WHY_RETURNED,
                                                            .at = a_return_of(function->value),
                                                            .subject = function->value}),
                     .outlives = pool_array(graph->pool, const Reason *, graph->nodes.count),
                     .is_kept = pool_array(graph->pool, bool, graph->nodes.count)};
  each (dispatch, graph->dispatches)
    if ((*dispatch)->state == CALL_DEFERRED)
      push(graph->pool, outlook.deferred, *dispatch);
  find_outliving(&outlook);
  find_kept(&outlook);
  return outlook;
}
