// Chooses which nodes a summary treats as one. Any choice is sound; sites go before fields.
#include "analyse/summary.h"

enum { HOLDER_ROUNDS = 3 };

static bool is_made_here(const Outlook *outlook, NodeId id) {
  NodeKind kind = node_at(outlook->graph, id)->kind;
  return outlook->is_kept[id] && (kind == NODE_LOCAL || kind == NODE_BLOCK);
}

static uint32_t first_with(const Outlook *outlook, Map *firsts, uint64_t key, uint64_t subkey,
                           uint32_t index) {
  MapValue *first = map_at(outlook->graph->pool, firsts, key, subkey);
  if (!first->number)
    first->number = index + 1;
  return (uint32_t)first->number - 1;
}

typedef enum { IN_NODE = 1, IN_RESULT, IN_ARGUMENT } HolderKind;

// Different for each holder, and never zero, which is what a node with no holder has.
static uint64_t hash_holder(HolderKind kind, uint32_t number) {
  return hash_mix((uint64_t)kind << 32, number);
}

static void add_holder(uint64_t *holders, const Set *set, NodeId except, uint64_t holder) {
  each (target, set->targets)
    if (target->node != except)
      holders[target->node] += hash_mix(holder, (uint64_t)target->position.at.phase);
}

// A hash of all the places that point to each node.
static uint64_t *hash_holders(const Outlook *outlook, const NodeId *classes) {
  const Graph *graph = outlook->graph;
  uint64_t *holders = pool_array(graph->pool, uint64_t, graph->nodes.count);
  for (NodeId id = 0; id < graph->nodes.count; id++)
    each (cell, node_at(graph, id)->cells)
      if (outlook->is_kept[id] && cell->access != ACCESS_TIE)
        add_holder(holders, &cell->values, id,
                   hash_mix(hash_holder(IN_NODE, classes[id]), (uint64_t)cell->span.at.phase));
  for (int lane = 0; lane < LANES; lane++)
    add_holder(holders, set_of(graph, outlook->signature->results[lane].var), NO_NODE,
               hash_holder(IN_RESULT, (uint32_t)lane));
  uint32_t argument = 0;
  each (dispatch, outlook->deferred)
    for (uint32_t i = 0; i < (*dispatch)->signature.count; i++)
      add_holder(holders, set_of(graph, (*dispatch)->signature.arguments[i].var), NO_NODE,
                 hash_holder(IN_ARGUMENT, argument++));
  return holders;
}

// A hash of the functions and tables that a node holds, which tell an object's class.
static uint64_t hash_behaviour(const Graph *graph, const Node *node) {
  uint64_t hash = 0;
  each (cell, node->cells)
    each (target, cell->values.targets)
      if (node_at(graph, target->node)->kind < NODE_LOCAL)
        hash += hash_mix(1, target->node);
  return hash;
}

// Blocks that are held in the same places, such as a string's successive buffers, share a fate.
static bool merge_objects(const Outlook *outlook, NodeId *classes, MergeLevel level) {
  const Graph *graph = outlook->graph;
  const uint64_t *holders = level == MERGE_ALIKE ? hash_holders(outlook, classes) : nullptr;
  Map firsts = {};
  bool changed = false;
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    const Node *node = node_at(graph, id);
    if (!is_made_here(outlook, id))
      continue;
    uint64_t key = holders                ? holders[id] + hash_behaviour(graph, node)
                   : level == MERGE_SITES ? key_of(node->value)
                                          : 0;
    NodeId first = first_with(outlook, &firsts, key, node->kind == NODE_BLOCK && !node->pinned, id);
    changed |= classes[id] != first;
    classes[id] = first;
  }
  return changed && holders;
}

static void merge_results(const Outlook *outlook, Merging *merging, Map *firsts, uint32_t call) {
  for (int lane = 0; lane < LANES; lane++) {
    NodeId id = outlook->deferred.at[call]->returned[lane];
    if (outlook->is_kept[id])
      merging->nodes[id] =
          first_with(outlook, firsts, 1 + merging->dispatches[call], (uint64_t)lane, id);
  }
}

static void merge_dispatches(const Outlook *outlook, Merging *merging, MergeLevel level) {
  Map firsts = {}, results = {};
  for (uint32_t i = 0; i < outlook->deferred.count; i++) {
    const Dispatch *dispatch = outlook->deferred.at[i];
    uint64_t callee = 0;
    each (target, set_of(outlook->graph, dispatch->callee.var)->targets)
      callee = hash_mix(callee, level == MERGE_ALIKE ? target->node : 0);
    // Calls that merge must have the same arguments and be as foreign, so that is not hashed.
    uint64_t shape = callee << 16 | dispatch->signature.count << 1 | !dispatch->foreign;
    uint32_t first = first_with(outlook, &firsts, key_of(dispatch->call->instruction), shape, i);
    merging->dispatches[i] = first;
    merge_results(outlook, merging, &results, i);
  }
}

static void merge_inputs(const Outlook *outlook, NodeId *classes, MergeLevel level) {
  const Graph *graph = outlook->graph;
  Map firsts = {};
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    const Node *node = node_at(graph, id);
    if (!outlook->is_kept[id] || node->kind != NODE_LOADED)
      continue;
    NodeId group = classes[level == MERGE_ALIKE ? node->anchor : node->root];
    if (level != MERGE_ALIKE || node->anchor != id)
      classes[id] = first_with(outlook, &firsts, group, level < MERGE_ROOTS ? node->field : 0, id);
  }
}

Merging merge_nodes(const Outlook *outlook, MergeLevel level) {
  const Graph *graph = outlook->graph;
  Merging merging = {pool_array(graph->pool, NodeId, graph->nodes.count),
                     pool_array(graph->pool, uint32_t, outlook->deferred.count)};
  uint32_t objects = 0;
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    merging.nodes[id] = id;
    objects += is_made_here(outlook, id);
  }
  for (int round = 0; round < HOLDER_ROUNDS && objects > 1; round++)
    if (!merge_objects(outlook, merging.nodes, level))
      break;
  merge_dispatches(outlook, &merging, level);
  merge_inputs(outlook, merging.nodes, level);
  return merging;
}
