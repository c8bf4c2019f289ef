// What a node holds, and how escaping and openness spread through that.
#include "analyse/graph.h"

#include <string.h>

// Past these, a node's contents are merged: precision goes, and the time stays bounded.
enum { MOST_CELLS = 256, MOST_MIRRORS = 48, MOST_PROBES = 256, MOST_INPUTS = 96 };

static void mark_dirty(Graph *graph, NodeId id) {
  Node *node = node_at(graph, id);
  if (!node->is_dirty)
    push(graph->pool, graph->dirty, id);
  node->is_dirty = true;
}

void escape_node(Graph *graph, NodeId id, const Reason *reason) {
  Node *node = node_at(graph, id);
  if (node->escaped || node->kind < NODE_LOCAL)
    return;
  node->escaped = reason;
  push(graph->pool, graph->escaping, id);
  mark_dirty(graph, id);
}

void escape_set(Graph *graph, const Set *set, const Reason *reason) {
  each (target, set->targets)
    escape_node(graph, target->node, reason);
}

void open_set(Graph *graph, const Set *set) {
  each (target, set->targets) {
    Node *node = node_at(graph, target->node);
    if (node->is_open || node->escaped || node->kind < NODE_LOCAL)
      continue;
    node->is_open = true;
    push(graph->pool, graph->opening, target->node);
    mark_dirty(graph, target->node);
  }
}

static bool writes_exception(LLVMValueRef instruction) {
  LLVMValueRef pointer = ir_accessed_pointer(instruction);
  while (LLVMIsAGetElementPtrInst(pointer) && LLVMGetOperand(pointer, 0) != pointer)
    pointer = LLVMGetOperand(pointer, 0);
  LLVMValueRef callee = ir_is_call(pointer) ? ir_callee(pointer) : nullptr;
  return callee && strcmp(ir_name(callee), "__cxa_allocate_exception") == 0;
}

const Reason *held_reason(Graph *graph, Place place, Access access, NodeId holder) {
  const Node *node = node_at(graph, holder);
  Reason step = {.kind = access == ACCESS_TIE ? STEP_TIED : STEP_HELD,
                 .at = place.deep,
                 .then = node->escaped};
  if (node->kind < NODE_LOCAL) {
    step = (Reason){.kind = node->value ? WHY_GLOBAL : WHY_UNKNOWN_MEMORY,
                    .at = place.deep,
                    .subject = node->value};
    if (access == ACCESS_TIE)
      step = (Reason){.kind = WHY_DIFFERENCE, .at = place.deep};
    else if (!node->value && place.deep && writes_exception(place.deep))
      step.kind = WHY_THROWN;
  }
  const Reason *reason = new_reason(graph, step);
  if (place.at == place.deep)
    return reason;
  return new_reason(graph, (Reason){.kind = STEP_PASSED,
                                    .at = place.at,
                                    .subject = ir_callee(place.at),
                                    .then = reason});
}

static void escape_contents(Graph *graph, NodeId id) {
  const Node *node = node_at(graph, id);
  each (cell, node->cells)
    if (cell->values.targets.count)
      escape_set(graph, &cell->values, held_reason(graph, cell->place, cell->access, id));
  each (mirror, node->mirrors) {
    const Reason *reason = held_reason(graph, mirror->place, ACCESS_BYTES, id);
    read_open(graph, mirror->source,
              (Probe){.span = mirror->from, .access = ACCESS_BYTES, .reason = reason});
  }
}

void settle_nodes(Graph *graph) {
  while (graph->escaping.count)
    escape_contents(graph, pop(graph->escaping));
  while (graph->opening.count) {
    const Node *node = node_at(graph, pop(graph->opening));
    each (cell, node->cells)
      if (cell->access != ACCESS_TIE)
        open_set(graph, &cell->values);
  }
}

static bool same_span(Span a, Span b) { return memcmp(&a, &b, sizeof a) == 0; }

static Cell *find_cell(const Node *node, const Cell *like) {
  each (cell, node->cells)
    if (cell->access == like->access && same_span(cell->span, like->span) &&
        tags_agree(cell->access, cell->tag, like->tag, cell->span))
      return cell;
  return nullptr;
}

// Most stores are of numbers, and most of those land where another one has already been.
static bool is_known_wild(const Node *node, const Cell *stored) {
  each (cell, node->cells)
    if (cell->values.wild && cell->access == stored->access && cell->tag == stored->tag &&
        span_covers(cell->span, stored->span))
      return true;
  return false;
}

void store_cell(Graph *graph, NodeId id, Cell cell, Position move) {
  Node *node = node_at(graph, id);
  Set values = cell.values;
  graph->work += node->cells.count / 4;
  if (!values.targets.count &&
      (!values.wild || cell.access == ACCESS_TIE || is_known_wild(node, &cell)))
    return;
  Cell *known = find_cell(node, &cell);
  if (!known && node->cells.count >= MOST_CELLS) {
    cell.span = span_everything();
    cell.tag = nullptr;
    known = find_cell(node, &cell);
  }
  if (!known) {
    cell.values = (Set){};
    push(graph->pool, node->cells, cell);
    known = &node->cells.at[node->cells.count - 1];
  }
  bool changed = set_merge(graph, &known->values, NOTHING_VAR, &values, move);
  changed |= merge_tag(&known->tag, cell.tag);
  if (!changed || cell.access == ACCESS_TIE)
    return;
  if (node->is_open)
    open_set(graph, &known->values);
  else
    mark_dirty(graph, id);
}

// Covering the bytes is not enough: a copy that is not blurred must also move them the same way.
static bool mirror_covers(const Mirror *outer, const Mirror *inner) {
  if (outer->source != inner->source)
    return false;
  if (outer->is_blurred)
    return span_covers(outer->to, inner->to) && span_covers(outer->from, inner->from);
  return !inner->is_blurred && inner->to.size <= outer->to.size &&
         range_stands_for(outer->to.at, inner->to.at) &&
         range_stands_for(outer->from.at, inner->from.at);
}

Change add_mirror(Pool *pool, Node *node, Mirror mirror) {
  each (known, node->mirrors)
    if (mirror_covers(known, &mirror))
      return UNCHANGED;
  if (node->mirrors.count >= MOST_MIRRORS) {
    mirror.to = mirror.from = span_everything();
    mirror.is_blurred = true;
  }
  each (known, node->mirrors) {
    if (mirror_covers(&mirror, known)) {
      *known = mirror;
      return WIDENED;
    }
  }
  push(pool, node->mirrors, mirror);
  return ADDED;
}

void store_mirror(Graph *graph, NodeId id, Mirror mirror) {
  Node *node = node_at(graph, id);
  graph->work += node->mirrors.count / 2;
  if (add_mirror(graph->pool, node, mirror) && !node->is_open)
    mark_dirty(graph, id);
}

// An input one load away from a parameter stands for just that load. Deeper ones are shared, field
// by field, among all that lies behind the same first input, so that lists and trees stay finite.
static NodeId input_for(Graph *graph, NodeId base_id, const Probe *probe) {
  const Node *base = node_at(graph, base_id);
  uint64_t field = (uint64_t)(uint32_t)probe->span.at.phase << 8 | probe->access;
  field = hash_mix(hash_mix(1, field), key_of(probe->tag));
  bool is_first = base->kind == NODE_PARAMETER;
  if (!is_first && probe->tag && node_at(graph, base->anchor)->field == field)
    return base->anchor;
  // A wide tree would have an input for each pair of links. Past a limit, fewer things are told
  // apart.
  Node *root = node_at(graph, base->root);
  MapValue *shared =
      is_first ? &(MapValue){} : map_at(graph->pool, &graph->shared_inputs, base->anchor, field);
  if (!shared->number && !is_first && root->inputs >= MOST_INPUTS)
    shared = map_at(graph->pool, &graph->shared_inputs, base->root,
                    root->inputs < 2 * MOST_INPUTS ? field : probe->access);
  if (!shared->number) {
    NodeId id = add_node(graph, NODE_LOADED, nullptr, FAR);
    Node *input = node_at(graph, id);
    input->root = base->root;
    input->anchor = is_first ? id : base->anchor;
    input->level = base->level + 1;
    input->field = field;
    shared->number = id;
    root->inputs++;
  }
  return (NodeId)shared->number;
}

static void limit_probe(const Node *node, Probe *probe) {
  if (node->probes.count < MOST_PROBES)
    return;
  probe->span = span_everything();
  probe->tag = nullptr;
}

bool absorb_probe(Probe *known, const Probe *probe) {
  if (known->access != probe->access)
    return false;
  Span wider = span_covers(known->span, probe->span) ? known->span : probe->span;
  if (!span_covers(wider, known->span) || !tags_agree(known->access, known->tag, probe->tag, wider))
    return false;
  known->span = wider;
  merge_tag(&known->tag, probe->tag);
  return true;
}

NodeId load_input(Graph *graph, NodeId id, Probe probe) {
  Node *node = node_at(graph, id);
  graph->work += node->probes.count / 4;
  limit_probe(node, &probe);
  each (known, node->probes)
    if (known->input && absorb_probe(known, &probe))
      return known->input;
  probe.input = input_for(graph, id, &probe);
  push(graph->pool, node->probes, probe);
  return probe.input;
}

void read_open(Graph *graph, NodeId id, Probe probe) {
  Node *node = node_at(graph, id);
  if (node->escaped)
    return;
  graph->work += node->probes.count / 4;
  limit_probe(node, &probe);
  each (known, node->probes)
    if (!known->input && absorb_probe(known, &probe))
      return;
  push(graph->pool, node->probes, probe);
}
