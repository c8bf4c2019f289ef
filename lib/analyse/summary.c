// Reads a summary off a solved graph: the loads, stores and escapes that concern the kept nodes.
#include "analyse/summary.h"

#include "analyse/globals.h"

#include <string.h>

// Every call of the function pays for the size of its summary. Past MERGE_SITES little is left to
// prove anything with, so that level may take more.
enum { LARGEST_SUMMARY = 500, LARGEST_BY_SITES = 1000, FACTS_PER_CALL = 2 };

// A summary under construction, at one level of merging.
typedef struct {
  const Outlook *outlook;
  Graph *graph;
  MergeLevel level;
  Merging merging;
  Summary summary;
  Node *merged; // for the first node of each class, what the whole class holds
  VarId *vars;  // for the first node of each class, its variable once it has one
  uint32_t facts;
  Map known_sets;
} Draft;

static bool is_too_large(const Draft *draft) {
  return draft->level != MERGE_FIELDS &&
         draft->facts > (draft->level == MERGE_SITES ? LARGEST_BY_SITES : LARGEST_SUMMARY);
}

static Span coarsen(const Draft *draft, Span span) {
  return draft->level == MERGE_FIELDS ? span_everything() : span;
}

static void merge_set(Draft *draft, Set *to, const Set *from, Position move) {
  if (set_wild(draft->graph, from))
    to->wild = UNKNOWN_NODE;
  each (target, from->targets) {
    const Node *node = node_at(draft->graph, target->node);
    if (may_differ_between_copies(draft->graph, draft->outlook->function->value, node))
      to->wild = UNKNOWN_NODE;
    else if (draft->outlook->is_kept[target->node] && !node->escaped)
      set_insert(draft->graph->pool, to, draft->merging.nodes[target->node],
                 position_advance(target->position, move));
  }
}

// Makes `known` take in `span` if one covers the other, or if they are neighbouring fields.
static bool absorb(Span *known, Span span) {
  if (span_covers(*known, span))
    return true;
  if (span_covers(span, *known)) {
    *known = span;
    return true;
  }
  if (known->size >= FAR / 2 || span.size >= FAR / 2)
    return false;
  Range after = range_add(known->at, range_at(known->size));
  Range before = range_add(known->at, range_at(-span.size));
  bool is_before = memcmp(&before, &span.at, sizeof before) == 0;
  if (!is_before && memcmp(&after, &span.at, sizeof after) != 0)
    return false;
  *known = (Span){is_before ? before : known->at, known->size + span.size};
  return true;
}

static void gather_cell(Draft *draft, NodeId class, Cell cell) {
  Node *merged = &draft->merged[class];
  Set values = {};
  merge_set(draft, &values, &cell.values, (Position){});
  cell.span = coarsen(draft, cell.span);
  cell.tag = draft->level == MERGE_FIELDS ? nullptr : cell.tag;
  cell.values = values;
  bool is_number = !values.targets.count;
  if (is_number && (!values.wild || cell.access == ACCESS_TIE))
    return;
  each (known, merged->cells) {
    if (known->access != cell.access)
      continue;
    if (is_number && !known->values.targets.count && known->tag == cell.tag &&
        absorb(&known->span, cell.span))
      return;
    if (memcmp(&known->span, &cell.span, sizeof cell.span) == 0 &&
        tags_agree(known->access, known->tag, cell.tag, cell.span)) {
      merge_tag(&known->tag, cell.tag);
      merge_set(draft, &known->values, &values, (Position){});
      return;
    }
  }
  push(draft->graph->pool, merged->cells, cell);
  draft->facts++;
}

static void gather_probe(Draft *draft, Node *merged, Probe probe) {
  probe.span = coarsen(draft, probe.span);
  probe.tag = draft->level == MERGE_FIELDS ? nullptr : probe.tag;
  if (probe.input && node_at(draft->graph, probe.input)->escaped)
    probe = (Probe){.span = probe.span,
                    .access = probe.access,
                    .tag = probe.tag,
                    .reason = node_at(draft->graph, probe.input)->escaped};
  if (probe.input)
    probe.input = draft->merging.nodes[probe.input];
  // A lost pointer keeps a reason of its own.
  bool is_bytes = !probe.input && (probe.access == ACCESS_NUMBER || probe.access == ACCESS_BYTES);
  each (known, merged->probes)
    if (known->access == probe.access && known->input == probe.input &&
        (is_bytes ? known->tag == probe.tag && absorb(&known->span, probe.span)
                  : absorb_probe(known, &probe)))
      return;
  push(draft->graph->pool, merged->probes, probe);
  draft->facts++;
}

static void gather_mirror(Draft *draft, Node *merged, Mirror mirror) {
  if (!draft->outlook->is_kept[mirror.source] || node_at(draft->graph, mirror.source)->escaped)
    return;
  mirror.source = draft->merging.nodes[mirror.source];
  mirror.to = coarsen(draft, mirror.to);
  mirror.from = coarsen(draft, mirror.from);
  draft->facts += add_mirror(draft->graph->pool, merged, mirror) == ADDED;
}

static void gather(Draft *draft, NodeId id) {
  const Node *node = node_at(draft->graph, id);
  NodeId class = draft->merging.nodes[id];
  Node *merged = &draft->merged[class];
  if (node->size > merged->size)
    merged->size = node->size;
  if (node->escaped || node->kind < NODE_LOCAL)
    return;
  if (is_input(node)) {
    merged->is_freed |= node->is_freed;
    merged->pinned = merged->pinned ? merged->pinned : node->pinned;
  }
  each (cell, node->cells)
    gather_cell(draft, class, *cell);
  each (probe, node->probes)
    gather_probe(draft, merged, *probe);
  each (mirror, node->mirrors)
    gather_mirror(draft, merged, *mirror);
  draft->facts += class == id;
}

static Ref add_var(Draft *draft, SummaryVar var) {
  push(draft->graph->pool, draft->summary.vars, var);
  return ref_to(FIRST_VAR + draft->summary.vars.count - 1);
}

static SummaryVar *var_at(const Draft *draft, Ref ref) {
  return &draft->summary.vars.at[ref.var - FIRST_VAR];
}

static Ref class_ref(Draft *draft, NodeId class) {
  if (!draft->vars[class]) {
    const Node *node = node_at(draft->graph, class);
    NodeKind kind = node->kind == NODE_BLOCK && node->pinned ? NODE_LOCAL : node->kind;
    draft->vars[class] = add_var(draft, (SummaryVar){.kind = kind,
                                                     .value = node->value,
                                                     .size = draft->merged[class].size,
                                                     .port = NONE})
                             .var;
  }
  return ref_to(draft->vars[class]);
}

static void emit(Draft *draft, Op op) {
  if (op.kind == OP_LOAD || op.kind == OP_ASSIGN)
    var_at(draft, op.to)->sources++;
  push(draft->graph->pool, draft->summary.ops, op);
}

static Ref target_ref(Draft *draft, const Target *target) {
  return (Ref){class_ref(draft, target->node).var, target->position};
}

static Ref set_ref(Draft *draft, Set set) {
  if (!set.targets.count)
    return ref_to(set.wild ? UNKNOWN_VAR : NOTHING_VAR);
  if (set.targets.count == 1 && !set.wild)
    return target_ref(draft, set.targets.at);
  // The bytes are the key, so the field that is done with stands in for `wild`.
  each (target, set.targets)
    target->growths = set.wild;
  MapValue *known = map_at_bytes(draft->graph->pool, &draft->known_sets, set.targets.at,
                                 set.targets.count * sizeof(Target));
  if (!known->number) {
    Ref all = add_var(draft, (SummaryVar){.kind = NODE_LOADED, .port = NONE});
    known->number = all.var;
    each (target, set.targets)
      emit(draft, (Op){.kind = OP_ASSIGN, .to = all, .from = target_ref(draft, target)});
    if (set.wild)
      emit(draft, (Op){.kind = OP_ASSIGN, .to = all, .from = ref_to(UNKNOWN_VAR)});
  }
  return ref_to((VarId)known->number);
}

static void merge_ref(Draft *draft, Set *to, Ref from) {
  merge_set(draft, to, set_of(draft->graph, from.var), from.move);
}

// A blurred copy is one between small buffers, and is replayed as such.
static Ref copy_end(Draft *draft, NodeId class, Span span, bool is_blurred) {
  Position position = position_at(span.at);
  if (is_blurred)
    position = span.size <= UINT16_MAX ? (Position){span.at, (uint16_t)span.size, true, 0}
                                       : position_at(range_multiples(1));
  return (Ref){class_ref(draft, class).var, position};
}

static void emit_loads(Draft *draft, NodeId class) {
  each (probe, draft->merged[class].probes) {
    Op op = {.kind = probe->input ? OP_LOAD : OP_READ,
             .access = probe->access,
             .size = probe->span.size,
             .from = ref_plus(class_ref(draft, class), probe->span.at),
             .tag = probe->tag,
             .cause = probe->reason};
    if (probe->input)
      op.to = class_ref(draft, probe->input);
    emit(draft, op);
  }
}

static void emit_effects(Draft *draft, NodeId class) {
  const Node *merged = &draft->merged[class], *node = node_at(draft->graph, class);
  if (node->kind < NODE_LOCAL)
    return;
  Ref self = class_ref(draft, class);
  if (node->escaped)
    emit(draft, (Op){.kind = OP_ESCAPE, .from = self, .cause = node->escaped});
  if (merged->pinned)
    emit(draft, (Op){.kind = OP_PIN, .from = self, .cause = merged->pinned});
  if (merged->is_freed)
    emit(draft, (Op){.kind = OP_FREE, .from = self});
  each (cell, merged->cells)
    emit(draft, (Op){.kind = OP_STORE,
                     .access = cell->access,
                     .size = cell->span.size,
                     .to = ref_plus(self, cell->span.at),
                     .from = set_ref(draft, cell->values),
                     .tag = cell->tag,
                     .place = cell->place});
  each (mirror, merged->mirrors)
    emit(draft,
         (Op){.kind = OP_COPY,
              .access = ACCESS_BYTES,
              .size = mirror->to.size > mirror->from.size ? mirror->to.size : mirror->from.size,
              .to = copy_end(draft, class, mirror->to, mirror->is_blurred),
              .from = copy_end(draft, mirror->source, mirror->from, mirror->is_blurred),
              .place = mirror->place});
}

// Emits the deferred call `first` together with all that are merged with it.
static void emit_dispatch(Draft *draft, uint32_t first) {
  const Outlook *outlook = draft->outlook;
  Dispatch dispatch = *outlook->deferred.at[first];
  uint32_t count = dispatch.signature.count;
  Set callee = {}, *arguments = pool_array(draft->graph->pool, Set, count);
  dispatch.signature = (Signature){
      .arguments = pool_array(draft->graph->context->analysis->pool, Ref, count), .count = count};
  for (uint32_t i = first; i < outlook->deferred.count; i++) {
    const Dispatch *other = outlook->deferred.at[i];
    if (draft->merging.dispatches[i] != first)
      continue;
    outlook->function->deferred[i] = (int32_t)draft->summary.dispatches.count;
    merge_ref(draft, &callee, other->callee);
    for (uint32_t k = 0; k < count; k++)
      merge_ref(draft, &arguments[k], other->signature.arguments[k]);
    for (int lane = 0; lane < LANES; lane++) {
      if (!other->returned[lane])
        continue;
      Ref *result = &dispatch.signature.results[lane];
      if (!result->var)
        *result = add_var(draft, (SummaryVar){.kind = NODE_LOADED, .port = NONE});
      const Reason *escaped = node_at(draft->graph, other->returned[lane])->escaped;
      emit(draft, escaped
                      ? (Op){.kind = OP_ESCAPE, .from = *result, .cause = escaped}
                      : (Op){.kind = OP_ASSIGN,
                             .to = class_ref(draft, draft->merging.nodes[other->returned[lane]]),
                             .from = *result});
    }
  }
  dispatch.callee = set_ref(draft, callee);
  for (uint32_t k = 0; k < count; k++)
    dispatch.signature.arguments[k] = set_ref(draft, arguments[k]);
  memset(dispatch.returned, 0, sizeof dispatch.returned);
  push(draft->graph->pool, draft->summary.dispatches, dispatch);
}

static bool is_first_of_class(const Draft *draft, NodeId id) {
  return draft->outlook->is_kept[id] && draft->merging.nodes[id] == id;
}

static void emit_all(Draft *draft) {
  const Outlook *outlook = draft->outlook;
  for (NodeId id = 0; id < draft->graph->nodes.count; id++)
    if (is_first_of_class(draft, id))
      emit_loads(draft, id);
  for (NodeId id = 0; id < draft->graph->nodes.count; id++)
    if (is_first_of_class(draft, id))
      emit_effects(draft, id);
  for (uint32_t i = 0; i < outlook->deferred.count; i++)
    if (draft->merging.dispatches[i] == i)
      emit_dispatch(draft, i);
  for (int lane = 0; lane < LANES; lane++) {
    Set result = {};
    merge_ref(draft, &result, outlook->signature->results[lane]);
    draft->summary.results[lane] = set_ref(draft, result);
  }
}

static int32_t *number_ports(Draft *draft) {
  const Outlook *outlook = draft->outlook;
  int32_t *ports = pool_array(draft->graph->pool, int32_t, draft->graph->nodes.count);
  for (NodeId id = 0; id < draft->graph->nodes.count; id++) {
    const Node *node = node_at(draft->graph, id);
    ports[id] = NONE;
    if (!outlook->is_kept[id] || !is_object(node) || node->pinned || node->escaped)
      continue;
    SummaryVar *var = var_at(draft, class_ref(draft, draft->merging.nodes[id]));
    if (var->port == NONE)
      var->port = (int32_t)outlook->function->port_count++;
    ports[id] = var->port;
  }
  return ports;
}

static Draft gather_all(const Outlook *outlook, MergeLevel level) {
  Graph *graph = outlook->graph;
  Draft draft = {.outlook = outlook,
                 .graph = graph,
                 .level = level,
                 .merging = merge_nodes(outlook, level),
                 .merged = pool_array(graph->pool, Node, graph->nodes.count),
                 .vars = pool_array(graph->pool, VarId, graph->nodes.count)};
  for (uint32_t i = 0; i < outlook->deferred.count; i++)
    draft.facts += draft.merging.dispatches[i] == i ? FACTS_PER_CALL : 0;
  for (NodeId id = 0; id < graph->nodes.count && !is_too_large(&draft); id++)
    if (outlook->is_kept[id])
      gather(&draft, id);
  return draft;
}

int32_t *summarise(const Outlook *outlook) {
  Pool *lasting = outlook->graph->context->analysis->pool;
  Draft draft = gather_all(outlook, MERGE_ALIKE);
  while (is_too_large(&draft))
    draft = gather_all(outlook, draft.level + 1);
  outlook->function->deferred = pool_array(lasting, int32_t, outlook->deferred.count);
  emit_all(&draft);
  int32_t *ports = number_ports(&draft);

  Summary *summary = pool_copy(lasting, &draft.summary, sizeof *summary);
  summary->calls_unknown = outlook->graph->calls_unknown;
  relocate(lasting, summary->vars);
  relocate(lasting, summary->ops);
  relocate(lasting, summary->dispatches);
  outlook->function->summary = summary;
  return ports;
}
