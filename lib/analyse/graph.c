// Building a graph. Constraints that can do nothing, or that it already has, are dropped here.
#include "analyse/graph.h"

const Reason *new_reason(Graph *graph, Reason reason) {
  return pool_copy(graph->context->analysis->pool, &reason, sizeof reason);
}

NodeId add_node(Graph *graph, NodeKind kind, LLVMValueRef value, int64_t size) {
  NodeId id = graph->nodes.count;
  Node *node = pool_array(graph->pool, Node, 1);
  node->kind = kind;
  node->value = value;
  node->size = size >= 0 && size < FAR ? (int32_t)size : FAR;
  node->is_open = is_input(node);
  node->root = node->anchor = id;
  if (kind == NODE_GLOBAL)
    node->escaped = new_reason(
        graph, (Reason){.kind = value ? WHY_GLOBAL : WHY_UNKNOWN_MEMORY, .subject = value});
  push(graph->pool, graph->nodes, node);
  return id;
}

Ref new_var(Graph *graph) {
  push(graph->pool, graph->vars, pool_array(graph->pool, Var, 1));
  return ref_to(graph->vars.count - 1);
}

Ref address_of(Graph *graph, NodeId node) {
  Ref ref = new_var(graph);
  Target target = {.node = node};
  set_merge(graph, set_of(graph, ref.var), ref.var, &(Set){.targets = {&target, 1, 1}},
            (Position){});
  return ref;
}

void graph_init(Graph *graph) {
  add_node(graph, NODE_LOCAL, nullptr, 0);
  add_node(graph, NODE_GLOBAL, nullptr, FAR);
  new_var(graph);
  address_of(graph, UNKNOWN_NODE);
}

void enqueue(Graph *graph, uint32_t op) {
  if (graph->is_queued.at[op])
    return;
  graph->is_queued.at[op] = true;
  push(graph->pool, graph->queue, op);
}

static bool writes_memory(const Op *op) { return op->kind == OP_STORE || op->kind == OP_COPY; }

static void append(Graph *graph, const Op *op) {
  uint32_t index = graph->ops.count;
  push(graph->pool, graph->ops, *op);
  push(graph->pool, graph->is_queued, false);
  if (op->from.var >= FIRST_VAR)
    push(graph->pool, graph->vars.at[op->from.var]->users, index);
  if (writes_memory(op) && op->to.var >= FIRST_VAR)
    push(graph->pool, graph->vars.at[op->to.var]->users, index);
  enqueue(graph, index);
  graph->work++;
}

static MapValue *entry_for(Graph *graph, const Op *op) {
  return map_at_bytes(graph->pool, &graph->known_ops, op, offsetof(Op, place));
}

static bool is_useless(const Op *op) {
  if (op->from.var == NOTHING_VAR)
    return true;
  if (writes_memory(op))
    return (op->to.var == NOTHING_VAR && op->access != ACCESS_TIE) ||
           (op->to.var == UNKNOWN_VAR && op->from.var == UNKNOWN_VAR);
  return op->kind != OP_ASSIGN && op->kind != OP_LOAD && op->from.var == UNKNOWN_VAR;
}

void add_op(Graph *graph, Op op) {
  if (is_useless(&op))
    return;
  if (op.kind >= OP_ESCAPE)
    op.from = ref_to(op.from.var);
  // Each direct free names its own function, and assignments seldom repeat.
  if (op.kind != OP_ASSIGN && !op.is_direct && entry_for(graph, &op)->number++)
    return;
  append(graph, &op);
}

void add_assign(Graph *graph, Ref to, Ref from) {
  if (to.var == NOTHING_VAR)
    return;
  Var *var = graph->vars.at[to.var];
  // `p = phi(start, p + 8)` is solved at once, so that no constraint sees the steps one by one.
  if (to.var == from.var && !from.move.window && !var->set.targets.count)
    var->spread = range_add(var->spread, range_repeat(from.move.at));
  else
    add_op(graph, (Op){.kind = OP_ASSIGN, .to = to, .from = from});
}

Ref add_move(Graph *graph, Ref ref, Position move) {
  if (range_is_exact(move.at) || move.at.high == NO_HIGH || ref.move.at.stride <= move.at.stride)
    return ref_moved(ref, move);
  Ref element = new_var(graph);
  add_assign(graph, element, ref);
  return ref_moved(element, move);
}

Ref add_load(Graph *graph, Op load) {
  if (load.from.var < FIRST_VAR)
    return load.from;
  load.to = ref_to(NOTHING_VAR);
  MapValue *known = entry_for(graph, &load);
  if (!known->number) {
    load.to = new_var(graph);
    known->number = load.to.var;
    append(graph, &load);
  }
  return ref_to((VarId)known->number);
}

void add_escape(Graph *graph, Ref ref, ReasonKind why, LLVMValueRef at, LLVMValueRef subject) {
  add_op(graph,
         (Op){.kind = OP_ESCAPE, .from = ref, .place = {at, at}, .why = why, .subject = subject});
}
