// Go's parameter tags, read off the graph. They speak of pointers: copied bytes change none.
#include "analyse/summary.h"

static void note_leak(ParameterTag *tag, uint32_t level, const Reason *reason) {
  if (level == 0 && !tag->leak) {
    tag->leak = reason;
  } else if (level && (!tag->content_leak || (int)level < tag->content_level)) {
    tag->content_leak = reason;
    tag->content_level = (int)level;
  }
}

static void note_result(ParameterTag *tag, uint32_t level, const Reason *reason) {
  if (!tag->result_leak || (int)level < tag->result_level) {
    tag->result_leak = reason;
    tag->result_level = (int)level;
  }
}

typedef struct {
  const Outlook *outlook;
  ParameterTag *tags; // by parameter
} Tagging;

// The tag of the parameter that leads to a node, if one does.
static ParameterTag *tag_behind(const Tagging *tagging, NodeId id) {
  const Graph *graph = tagging->outlook->graph;
  const Node *root = node_at(graph, node_at(graph, id)->root);
  if (root->kind != NODE_PARAMETER ||
      LLVMGetParamParent(root->value) != tagging->outlook->function->value)
    return nullptr;
  return &tagging->tags[ir_parameter_index(root->value)];
}

// A structure that only rearranges its own pointers leaks none of them.
static void note_set(const Tagging *tagging, const Set *set, const ParameterTag *holder,
                     Reason reason) {
  Graph *graph = tagging->outlook->graph;
  each (target, set->targets) {
    ParameterTag *tag = tag_behind(tagging, target->node);
    if (tag && tag != holder)
      (reason.kind == WHY_RETURNED ? note_result : note_leak)(
          tag, node_at(graph, target->node)->level, new_reason(graph, reason));
  }
}

// What becomes of a pointer that `store` puts in a node that outlives the function.
static Reason fate_in(const Tagging *tagging, NodeId id, LLVMValueRef store) {
  const Outlook *outlook = tagging->outlook;
  const Node *node = node_at(outlook->graph, id);
  if (node->kind == NODE_PARAMETER && tag_behind(tagging, id) && ir_is_result_address(node->value))
    return (Reason){.kind = WHY_RETURNED, .at = store, .subject = outlook->function->value};
  return (Reason){.kind = STEP_HELD, .at = store, .then = outlook->outlives[id]};
}

static void note_node(const Tagging *tagging, NodeId id) {
  const Outlook *outlook = tagging->outlook;
  const Node *node = node_at(outlook->graph, id);
  ParameterTag *tag = tag_behind(tagging, id);
  if (node->escaped) {
    if (tag && node->kind == NODE_PARAMETER)
      note_leak(tag, 0, node->escaped);
    return;
  }
  each (probe, node->probes) {
    const Reason *reason =
        probe->input ? node_at(outlook->graph, probe->input)->escaped : probe->reason;
    if (tag && reason && (probe->access == ACCESS_POINTER || probe->access == ACCESS_UNTYPED))
      note_leak(tag, node->level + 1, reason);
  }
  each (cell, node->cells)
    if (cell->access != ACCESS_TIE && outlook->outlives[id])
      note_set(tagging, &cell->values, tag, fate_in(tagging, id, cell->place.at));
}

void add_parameter_tags(const Outlook *outlook) {
  Graph *graph = outlook->graph;
  const Analysis *analysis = graph->context->analysis;
  LLVMValueRef function = outlook->function->value;
  Tagging tagging = {outlook, pool_array(graph->pool, ParameterTag, outlook->signature->count)};
  for (NodeId id = 0; id < graph->nodes.count; id++)
    if (outlook->is_kept[id])
      note_node(&tagging, id);
  each (dispatch, outlook->deferred)
    for (uint32_t i = 0; i < (*dispatch)->signature.count; i++)
      note_set(&tagging, set_of(graph, (*dispatch)->signature.arguments[i].var), nullptr,
               (Reason){.kind = WHY_CALLBACK, .at = (*dispatch)->call->at});
  for (int lane = 0; lane < LANES; lane++)
    note_set(&tagging, set_of(graph, outlook->signature->results[lane].var), nullptr,
             *outlook->returned);

  for (uint32_t i = 0; i < outlook->signature->count; i++) {
    tagging.tags[i].parameter = LLVMGetParam(function, i);
    if (ir_is_pointer(tagging.tags[i].parameter))
      push(analysis->pool, analysis->verdicts->parameters, tagging.tags[i]);
  }
}
