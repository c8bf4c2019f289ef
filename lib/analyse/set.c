// Points-to sets. A set has one entry for each node, whose offsets widen as they grow.
#include "analyse/graph.h"

#include <string.h>

enum {
  EXACT_GROWTHS = 3,
  LARGEST_SET = 256, // what does not fit escapes, which keeps the solver's time linear
};

static uint64_t rank_of(NodeId node, Position position) {
  return (uint64_t)node << 32 | (uint64_t)position.window << 8 | position.extent;
}

static uint32_t place_for(const Set *set, uint64_t rank) {
  uint32_t low = 0, high = set->targets.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (rank_of(set->targets.at[middle].node, set->targets.at[middle].position) < rank)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Change grow(Target *target, Position position) {
  Position *old = &target->position;
  bool starts_moving = position.moved && !old->moved;
  old->moved |= position.moved;
  if (memcmp(&old->at, &position.at, sizeof old->at) == 0 || range_covers(old->at, position.at))
    return starts_moving ? WIDENED : UNCHANGED;
  Range joined = range_join(old->at, position.at);
  old->at = ++target->growths > EXACT_GROWTHS ? range_widen(old->at, joined) : joined;
  return WIDENED;
}

Change set_insert(Pool *pool, Set *set, NodeId node, Position position) {
  if (position.extent == NOWHERE)
    return UNCHANGED;
  uint64_t rank = rank_of(node, position);
  uint32_t index = place_for(set, rank), count = set->targets.count;
  if (index < count &&
      rank_of(set->targets.at[index].node, set->targets.at[index].position) == rank)
    return grow(&set->targets.at[index], position);
  push(pool, set->targets, (Target){});
  Target *targets = set->targets.at;
  memmove(targets + index + 1, targets + index, (count - index) * sizeof *targets);
  targets[index] = (Target){node, position, 0};
  return ADDED;
}

bool set_merge(Graph *graph, Set *to, VarId owner, const Set *from, Position move) {
  NodeId wild = from->wild;
  bool changed = false;
  Position spread = owner ? position_at(graph->vars.at[owner]->spread) : (Position){};
  graph->work += from->targets.count;
  // `to` may be `from`, and then entries move. The change makes the solver come back for them.
  for (uint32_t i = 0; i < from->targets.count; i++) {
    Target target = from->targets.at[i];
    Node *node = node_at(graph, target.node);
    if (to->targets.count >= LARGEST_SET && node->kind >= NODE_LOCAL && !node->escaped)
      escape_node(graph, target.node,
                  new_reason(graph, (Reason){.kind = WHY_TOO_COMPLEX,
                                             .subject = graph->unit->members.at[0]->value}));
    if (node->escaped) {
      wild = target.node;
      continue;
    }
    Position position = position_advance(position_advance(target.position, move), spread);
    Change change = set_insert(graph->pool, to, target.node, position);
    if (change == ADDED && owner)
      push(graph->pool, node->holders, owner);
    changed |= change != UNCHANGED;
  }
  if (wild && !to->wild) {
    to->wild = wild;
    changed = true;
  }
  if (changed && owner)
    each (user, graph->vars.at[owner]->users)
      enqueue(graph, *user);
  return changed;
}

NodeId set_wild(const Graph *graph, const Set *set) {
  each (target, set->targets)
    if (node_at(graph, target->node)->escaped)
      return target->node;
  return set->wild;
}

bool set_has_input(const Graph *graph, const Set *set) {
  each (target, set->targets)
    if (is_input(node_at(graph, target->node)))
      return true;
  return false;
}
