// Analyses the module unit by unit, and keeps of each graph only what callers and the planner need.
#include "analyse/casts.h"
#include "analyse/hints.h"
#include "analyse/layout.h"
#include "analyse/lower.h"
#include "analyse/summary.h"
#include "analyse/survey.h"

enum {
  LARGEST_UNIT = 48, // functions; those of a larger cycle are analysed one at a time
  BASE_WORK = 2000000,
  WORK_PER_INSTRUCTION = 1000,
};

// The blocks that a function hands up, and the inputs that it frees, can only be placed by a clone.
static void pin_ports(const Outlook *outlook) {
  Graph *graph = outlook->graph;
  const Function *function = outlook->function;
  const Reason *reason =
      function->left_alone && !function->can_copy
          ? function->left_alone
          : new_reason(graph, (Reason){.kind = WHY_NOT_CLONABLE, .subject = function->value});
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    Node *node = node_at(graph, id);
    if (outlook->outlives[id] && is_object(node) && !node->pinned)
      node->pinned = outlook->outlives[id]->kind == WHY_MUSTTAIL ? outlook->outlives[id] : reason;
  }
  each (dispatch, outlook->deferred)
    if (!(*dispatch)->foreign)
      (*dispatch)->foreign = reason;
}

static void export_function(Graph *graph, Function *function, Indices object_nodes) {
  const Analysis *analysis = graph->context->analysis;
  Outlook outlook = outlook_of(graph, function);
  if (!function->can_take_arena)
    pin_ports(&outlook);
  const int32_t *ports = summarise(&outlook);
  function->calls_unknown = graph->calls_unknown;
  function->may_reenter = function->cycle || graph->calls_unknown || outlook.deferred.count;
  function->outlives = pool_array(analysis->pool, const Reason *, object_nodes.count);
  function->ports = pool_array(analysis->pool, int32_t, object_nodes.count);
  for (uint32_t i = 0; i < object_nodes.count; i++) {
    function->outlives[i] = outlook.outlives[object_nodes.at[i]];
    function->ports[i] = ports[object_nodes.at[i]];
  }
  if (analysis->verdicts)
    add_parameter_tags(&outlook);
}

static void export_binding(Graph *graph, const Binding *binding, const int32_t *object_of) {
  Pool *lasting = graph->context->analysis->pool;
  Callee *callee = binding->callee;
  callee->ports = pool_array(lasting, Indices, callee->port_count);
  for (uint32_t port = 0; port < callee->port_count; port++) {
    const Set *set = set_of(graph, binding->ports[port].var);
    callee->frees_others |= set->wild != NO_NODE;
    each (target, set->targets) {
      if (object_of[target->node] == NONE)
        callee->frees_others = true;
      else
        push(lasting, callee->ports[port], (uint32_t)object_of[target->node]);
    }
  }
}

static void export_unit(Graph *graph) {
  Unit *unit = graph->unit;
  Indices object_nodes = {};
  int32_t *object_of = pool_array(graph->pool, int32_t, graph->nodes.count);
  for (NodeId id = 0; id < graph->nodes.count; id++) {
    object_of[id] = is_object(node_at(graph, id)) ? (int32_t)object_nodes.count : NONE;
    if (object_of[id] != NONE)
      push(graph->pool, object_nodes, id);
  }
  each (dispatch, graph->dispatches)
    if ((*dispatch)->state == CALL_DEFERRED)
      (*dispatch)->call->deferred = (int32_t)unit->deferred_count++;
  each (member, unit->members)
    export_function(graph, *member, object_nodes);
  each (id, object_nodes) {
    Node *node = node_at(graph, *id);
    node->object.reason = node->escaped ? node->escaped : node->pinned;
    push(graph->context->analysis->pool, unit->objects, node->object);
  }
  each (binding, graph->bindings)
    export_binding(graph, binding, object_of);
}

// Returns false, and leaves the functions as it found them, if the work limit is reached.
static bool analyse_unit(Context *context, Function **members, uint32_t count) {
  Pool scratch = {};
  Unit *unit = pool_new(context->analysis->pool, Unit, .members = {members, count, count});
  Graph graph = {.pool = &scratch, .context = context, .unit = unit, .work_limit = BASE_WORK};
  graph_init(&graph);
  each (member, unit->members) {
    (*member)->unit = unit;
    graph.work_limit += (uint64_t)(*member)->size * WORK_PER_INSTRUCTION;
  }
  each (member, unit->members)
    lower_function(&graph, *member);
  bool is_solved = solve(&graph);
  if (is_solved) {
    export_unit(&graph);
  } else {
    each (member, unit->members) {
      (*member)->unit = nullptr;
      (*member)->calls.count = 0;
    }
  }
  pool_release(&scratch);
  return is_solved;
}

// A call of a function that has no summary yet is a call of unknown code, so any order is sound.
static void analyse_singly(Context *context, Function **function) {
  const Reason *left_alone = (*function)->left_alone;
  if (left_alone && left_alone->kind == WHY_COROUTINE)
    return;
  if (!analyse_unit(context, function, 1))
    (*function)->left_alone = pool_new(context->analysis->pool, Reason, .kind = WHY_TOO_COMPLEX,
                                       .subject = (*function)->value);
}

void analyse(Analysis *analysis, Values disabled) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(analysis->module);
  Context context = {.analysis = analysis,
                     .layout = layout,
                     .pointer_bytes = LLVMPointerSize(layout),
                     .retypes_memory = may_retype_memory(analysis->module),
                     .subtracts_casts = may_subtract_casts(analysis->module),
                     .tbaa_kind = ir_metadata_kind(analysis->module, "tbaa"),
                     .stride_kind = ir_metadata_kind(analysis->module, "noalias"),
                     .member_kind = ir_metadata_kind(analysis->module, MEMBER_HINT),
                     .length_kind = ir_metadata_kind(analysis->module, LENGTH_HINT),
                     .outer_kind = ir_metadata_kind(analysis->module, OUTER_HINT)};
  survey(analysis, disabled);
  find_buffers(&context);
  find_heads(&context);
  for (uint32_t first = 0, count; first < analysis->functions.count; first += count) {
    Function **members = &analysis->functions.at[first];
    count = cycle_length(analysis, first);
    // Members call each other's clones, so each must be able to have one.
    bool can_share = true;
    for (uint32_t i = 0; i < count; i++)
      can_share &= members[i]->can_take_arena;
    if (count > 1 && count <= LARGEST_UNIT && can_share && analyse_unit(&context, members, count))
      continue;
    for (uint32_t i = 0; i < count; i++)
      analyse_singly(&context, &members[i]);
  }
}
