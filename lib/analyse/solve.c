// Applies the constraints until nothing changes.
#include "analyse/calls.h"
#include "analyse/globals.h"
#include "analyse/layout.h"

// A cell that has been copied this often may be creeping around a cycle of copies.
enum { MOST_COPIES = 6 };

// The bytes of one node that an access touches.
typedef struct {
  NodeId node;
  Span span;
  bool is_blurred; // the access starts somewhere in `span`, not at its start
} Region;

// Whether the access is to a number in an array of known length, in each element of another array.
// One range cannot hold both strides, but it can if the inner array is taken as a whole.
static bool is_in_inner_array(Position base, Position move, const Op *op) {
  bool is_number = op->kind == OP_READ || (op->kind == OP_STORE && op->from.var == UNKNOWN_VAR);
  return is_number && !base.window && !base.extent && !move.window && move.at.stride == op->size &&
         move.at.low != NO_LOW && (int64_t)move.at.high - move.at.low < base.at.stride;
}

static bool region_of(const Graph *graph, Target target, Position move, const Op *op,
                      Region *region) {
  const Node *node = node_at(graph, target.node);
  Position position = position_advance(target.position, move);
  if (position.extent == NOWHERE)
    return false;
  *region = (Region){target.node, {position_range(position), op->size}, false};
  bool is_bytewise = op->access == ACCESS_BYTES || op->access == ACCESS_NUMBER;
  if (op->access == ACCESS_TIE) {
    region->span = (Span){range_at(0), 1};
    return true;
  }
  if (is_in_inner_array(target.position, move, op))
    region->span = (Span){range_add(target.position.at, range_at(move.at.low)),
                          move.at.high - move.at.low + op->size};
  if (position.window && (is_bytewise || is_in_word(position)) &&
      (position.moved || op->size >= FAR))
    *region = (Region){target.node, {position.at, position.window}, position.moved};
  // No correct program reaches outside an object. A summary's access may stand for several, though,
  // of which only some apply here, so it counts if any of it is inside.
  return is_input(node) ||
         range_clip(&region->span.at, region->span.size < FAR ? 1 - region->span.size : NO_LOW,
                    node->size - (node->size < FAR));
}

// Whether a pointer and a number that overlap may be the same bytes, because a copy between them
// was erased. Variables are what the optimizer merges, also for a copy whose length it had to work
// out.
static bool may_have_two_types(const Graph *graph, const Node *node, Span a, Span b) {
  if (graph->context->retypes_memory)
    return !is_lost(a) && !is_lost(b);
  return node->kind == NODE_LOCAL && LLVMIsAAllocaInst(node->value) && range_is_exact(a.at) &&
         range_is_exact(b.at);
}

static bool can_see(Graph *graph, const Op *load, Region region, const Cell *cell) {
  Span span = region.span;
  if (cell->access == ACCESS_TIE || !spans_overlap(cell->span, span))
    return false;
  if (load->access == ACCESS_NUMBER || cell->access == ACCESS_NUMBER) {
    if (load->access != ACCESS_POINTER && cell->access != ACCESS_POINTER)
      return true;
    if (!may_have_two_types(graph, node_at(graph, region.node), span, cell->span))
      return false;
  }
  return tags_may_meet(graph->context, load->tag, cell->tag, is_lost(span) || is_lost(cell->span));
}

static const Reason *reason_for(Graph *graph, const Op *op) {
  if (op->cause)
    return new_reason(graph, (Reason){.kind = STEP_PASSED,
                                      .at = op->place.at,
                                      .subject = op->subject,
                                      .then = op->cause});
  return new_reason(graph, (Reason){.kind = op->why, .at = op->place.at, .subject = op->subject});
}

static bool can_escape(const Graph *graph, const Set *set) {
  each (target, set->targets) {
    const Node *node = node_at(graph, target->node);
    if (!node->escaped && node->kind >= NODE_LOCAL)
      return true;
  }
  return false;
}

// Where a read goes: into the variable of a load, or out, for a reason that is made on first use.
typedef struct {
  const Op *op;
  const Reason *reason;
  NodeId holder; // the escaped node that a copy writes to
} Sink;

static const Reason *sink_reason(Graph *graph, Sink *sink) {
  if (!sink->reason)
    sink->reason = sink->holder ? held_reason(graph, sink->op->place, ACCESS_BYTES, sink->holder)
                                : reason_for(graph, sink->op);
  return sink->reason;
}

static void give_set(Graph *graph, Sink *sink, const Set *values) {
  const Op *op = sink->op;
  if (op->kind == OP_LOAD)
    set_merge(graph, set_of(graph, op->to.var), op->to.var, values, (Position){});
  else if (can_escape(graph, values))
    escape_set(graph, values, sink_reason(graph, sink));
}

static void give_open(Graph *graph, Sink *sink, NodeId id, Probe probe) {
  if (node_at(graph, id)->escaped) {
    give_set(graph, sink, &(Set){.wild = id});
  } else if (sink->op->kind == OP_LOAD) {
    Target input = {.node = load_input(graph, id, probe)};
    give_set(graph, sink, &(Set){.targets = {&input, 1, 1}});
  } else {
    probe.reason = sink_reason(graph, sink);
    read_open(graph, id, probe);
  }
}

// A copy forgets types, so what it brought is looked at without one.
static void give_mirrored(Graph *graph, Sink *sink, const Mirror *mirror, Span span) {
  Access access = sink->op->access == ACCESS_NUMBER || sink->op->access == ACCESS_BYTES
                      ? ACCESS_BYTES
                      : ACCESS_UNTYPED;
  Overlap overlaps[2];
  for (int i = span_overlaps(mirror->to, span, overlaps); i--;) {
    Span source = {range_add(mirror->from.at, overlaps[i].in_first), overlaps[i].size};
    if (mirror->is_blurred || overruns(mirror->from, overlaps[i].in_first, source.size))
      source = mirror->from;
    give_open(graph, sink, mirror->source, (Probe){.span = source, .access = access});
  }
}

static Span whole_entries(Span span) {
  Range aligned = range_multiples(span.size);
  if (span.at.stride == 1 && range_clip(&aligned, span.at.low, span.at.high))
    span.at = aligned;
  return span;
}

static void read_region(Graph *graph, Sink *sink, Region region) {
  const Node *node = node_at(graph, region.node);
  if (node->is_open || node->escaped) {
    give_open(graph, sink, region.node,
              (Probe){.span = region.span, .access = sink->op->access, .tag = sink->op->tag});
    return;
  }
  fill_table(graph, region.node);
  // A table's entries are read whole, even through a pointer whose low bit was a flag.
  if (node->kind == NODE_TABLE && region.span.size == (int32_t)graph->context->pointer_bytes)
    region.span = whole_entries(region.span);
  graph->work += node->cells.count / 2 + node->mirrors.count;
  each (cell, node->cells)
    if (can_see(graph, sink->op, region, cell))
      give_set(graph, sink, &cell->values);
  each (mirror, node->mirrors)
    give_mirrored(graph, sink, mirror, region.span);
}

static void read_all(Graph *graph, Sink *sink) {
  const Op *op = sink->op;
  const Set *pointers = set_of(graph, op->from.var);
  give_set(graph, sink, &(Set){.wild = set_wild(graph, pointers)});
  Region region;
  for (uint32_t i = 0; i < pointers->targets.count; i++)
    if (region_of(graph, pointers->targets.at[i], op->from.move, op, &region))
      read_region(graph, sink, region);
}

// A table's contents were worked out beforehand, with "unknown" for all but constants.
static NodeId untracked_holder(const Graph *graph, const Set *pointers, Access access) {
  each (target, pointers->targets) {
    const Node *node = node_at(graph, target->node);
    if (node->kind < NODE_LOCAL && access == ACCESS_TIE)
      return target->node;
    if (node->kind == NODE_TABLE && !LLVMIsGlobalConstant(node->value))
      return target->node;
  }
  return set_wild(graph, pointers);
}

static bool is_writable(const Graph *graph, NodeId id) {
  return node_at(graph, id)->kind >= NODE_LOCAL && !node_at(graph, id)->escaped;
}

static void apply_store(Graph *graph, const Op *op) {
  const Set *pointers = set_of(graph, op->to.var), *values = set_of(graph, op->from.var);
  NodeId holder = untracked_holder(graph, pointers, op->access);
  if (holder && can_escape(graph, values))
    escape_set(graph, values, held_reason(graph, op->place, op->access, holder));
  Region region;
  each (target, pointers->targets)
    if (is_writable(graph, target->node) && region_of(graph, *target, op->to.move, op, &region))
      store_cell(graph, target->node,
                 (Cell){region.span, op->access, 0, *values, op->place, op->tag}, op->from.move);
}

static bool lands_anywhere(Region to, Region from, const Overlap *overlap) {
  return to.is_blurred || from.is_blurred || overruns(to.span, overlap->in_first, overlap->size);
}

// Where the overlap of a copy's source with something in it lands.
static Span landing(Region to, Region from, const Overlap *overlap, uint32_t copies) {
  if (lands_anywhere(to, from, overlap))
    return to.span;
  Span span = {range_add(to.span.at, overlap->in_first), overlap->size};
  if (to.node == from.node || copies >= MOST_COPIES) {
    Range shift = range_add(to.span.at, range_scale(from.span.at, -1));
    span.at = range_add(span.at, range_repeat(shift));
  }
  return span;
}

static void copy_mirror(Graph *graph, const Op *op, Region to, Region from, Mirror mirror) {
  Overlap overlaps[2];
  for (int i = span_overlaps(from.span, mirror.to, overlaps); i--;) {
    Span source = {range_add(mirror.from.at, overlaps[i].in_second), overlaps[i].size};
    bool is_whole = mirror.is_blurred || overruns(mirror.from, overlaps[i].in_second, source.size);
    Mirror copy = {landing(to, from, &overlaps[i], mirror.copies),
                   is_whole ? mirror.from : source,
                   mirror.source,
                   is_whole || lands_anywhere(to, from, &overlaps[i]),
                   mirror.copies + 1,
                   op->place};
    if (mirror.copies >= MOST_COPIES && !is_whole)
      copy.from.at = range_add(copy.from.at, range_repeat(overlaps[i].in_second));
    store_mirror(graph, to.node, copy);
  }
}

static void copy_region(Graph *graph, const Op *op, Region to, Region from) {
  const Node *source = node_at(graph, from.node);
  bool is_blurred = to.is_blurred || from.is_blurred;
  // One length serves both sides, and a small buffer on either side limits it.
  if (!to.is_blurred && from.span.size < to.span.size)
    to.span.size = from.span.size;
  if (!from.is_blurred && to.span.size < from.span.size)
    from.span.size = to.span.size;
  if (source->is_open) {
    store_mirror(graph, to.node, (Mirror){to.span, from.span, from.node, is_blurred, 0, op->place});
    return;
  }
  fill_table(graph, from.node);
  graph->work += source->cells.count + source->mirrors.count;
  for (uint32_t i = 0, count = source->cells.count; i < count; i++) {
    Cell cell = source->cells.at[i];
    Overlap overlaps[2];
    for (int k = cell.access == ACCESS_TIE ? 0 : span_overlaps(from.span, cell.span, overlaps);
         k--;) {
      Span span = landing(to, from, &overlaps[k], cell.copies);
      store_cell(graph, to.node,
                 (Cell){.span = span,
                        .access = ACCESS_BYTES,
                        .copies = cell.copies + 1,
                        .values = cell.values,
                        .place = op->place},
                 (Position){});
    }
  }
  for (uint32_t i = 0, count = source->mirrors.count; i < count; i++)
    copy_mirror(graph, op, to, from, source->mirrors.at[i]);
}

static void apply_copy(Graph *graph, const Op *op) {
  const Set *targets = set_of(graph, op->to.var), *sources = set_of(graph, op->from.var);
  NodeId holder = untracked_holder(graph, targets, op->access), wild = set_wild(graph, sources);
  if (holder)
    read_all(graph, &(Sink){op, nullptr, holder});
  Region to, from;
  each (target, targets->targets) {
    if (!is_writable(graph, target->node) || !region_of(graph, *target, op->to.move, op, &to))
      continue;
    store_cell(graph, to.node,
               (Cell){.span = to.span,
                      .access = ACCESS_BYTES,
                      .copies = 0,
                      .values = {.wild = wild},
                      .place = op->place},
               (Position){});
    each (source, sources->targets)
      if (!node_at(graph, source->node)->escaped &&
          region_of(graph, *source, op->from.move, op, &from))
        copy_region(graph, op, to, from);
    graph->work += sources->targets.count;
  }
}

static void apply_free(Graph *graph, const Op *op) {
  LLVMValueRef function = op->is_direct ? ir_function_of(op->place.at) : nullptr;
  each (target, set_of(graph, op->from.var)->targets) {
    Node *node = node_at(graph, target->node);
    node->object.is_freed_elsewhere |=
        !function || (node->is_freed && node->object.freed_in != function);
    node->object.freed_in = function;
    node->is_freed = true;
  }
}

static void apply_pin(Graph *graph, const Op *op) {
  each (target, set_of(graph, op->from.var)->targets)
    if (!node_at(graph, target->node)->pinned)
      node_at(graph, target->node)->pinned = reason_for(graph, op);
}

static void apply(Graph *graph, const Op *op) {
  const Set *from = set_of(graph, op->from.var);
  graph->work += 1 + from->targets.count;
  switch (op->kind) {
  case OP_ASSIGN:
    set_merge(graph, set_of(graph, op->to.var), op->to.var, from, op->from.move);
    break;
  case OP_LOAD:
  case OP_READ:
    read_all(graph, &(Sink){.op = op});
    break;
  case OP_STORE:
    apply_store(graph, op);
    break;
  case OP_COPY:
    apply_copy(graph, op);
    break;
  case OP_ESCAPE:
    give_set(graph, &(Sink){.op = op}, from);
    break;
  case OP_PIN:
    apply_pin(graph, op);
    break;
  case OP_FREE:
    apply_free(graph, op);
    break;
  }
}

static void wake_readers(Graph *graph, NodeId id) {
  Node *node = node_at(graph, id);
  node->is_dirty = false;
  each (holder, node->holders) {
    Indices users = graph->vars.at[*holder]->users;
    graph->work += users.count / 8;
    each (user, users) {
      const Op *op = &graph->ops.at[*user];
      bool reads = op->kind == OP_LOAD || op->kind == OP_READ || op->kind == OP_COPY;
      if (reads && op->from.var == *holder)
        enqueue(graph, *user);
    }
  }
}

static bool is_within_limit(const Graph *graph) { return graph->work <= graph->work_limit; }

// Values flow first, and memory is read again only once they rest: that takes far fewer rounds.
static void propagate(Graph *graph) {
  do {
    settle_nodes(graph);
    while (graph->dirty.count)
      wake_readers(graph, pop(graph->dirty));
    for (uint32_t i = 0; i < graph->queue.count && is_within_limit(graph); i++) {
      uint32_t index = graph->queue.at[i];
      graph->is_queued.at[index] = false;
      apply(graph, &graph->ops.at[index]);
      settle_nodes(graph);
    }
    graph->queue.count = 0;
  } while (graph->dirty.count && is_within_limit(graph));
}

// The distance from NULL is the address itself. Returns whether anything escaped that way.
static bool escape_ties_to_nothing(Graph *graph) {
  each (op, graph->ops) {
    const Set *other = set_of(graph, op->to.var), *tied = set_of(graph, op->from.var);
    if (op->access == ACCESS_TIE && !other->targets.count && can_escape(graph, tied))
      escape_set(graph, tied, held_reason(graph, op->place, ACCESS_TIE, UNKNOWN_NODE));
  }
  return graph->dirty.count;
}

bool solve(Graph *graph) {
  do
    propagate(graph);
  while (is_within_limit(graph) && (advance_dispatches(graph) || escape_ties_to_nothing(graph)));
  return is_within_limit(graph);
}
