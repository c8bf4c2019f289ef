// Indirect calls. One is bound when all its possible targets are known here, deferred to the
// callers when they supply the pointer, and a call of unknown code when the pointer is from escaped
// memory.
#include "analyse/calls.h"
#include "analyse/receivers.h"

enum { MOST_DEFERRED = 64, MOST_TARGETS = 32 };

// A target's effects, shared by all the calls that one indirect call leads to. Without the sharing,
// a virtual destructor that calls its children's would be taken in for ever.
typedef struct {
  Signature signature;
  Callee *callee;
} Shared;

Call *new_call(Graph *graph, LLVMValueRef instruction, LLVMValueRef at) {
  return pool_new(graph->context->analysis->pool, Call, .instruction = instruction, .at = at,
                  .deferred = NONE);
}

void add_dispatch(Graph *graph, Dispatch dispatch) {
  Dispatch *added = pool_copy(graph->pool, &dispatch, sizeof dispatch);
  added->state = CALL_WAITING;
  if (!added->root)
    added->root = added;
  push(graph->pool, graph->dispatches, added);
}

// Where a bound target takes the call's receiver; NOTHING_VAR if it is not bound.
static VarId receiver_of(const Graph *graph, const Dispatch *dispatch, NodeId target) {
  const Shared *shared = map_get(&graph->bound, key_of(dispatch), target).pointer;
  return shared ? shared->signature.arguments[dispatch->route->argument].var : NOTHING_VAR;
}

// The targets that are already bound may still be called, now with any of the objects.
static void give_up(Graph *graph, Dispatch *dispatch) {
  if (dispatch->route)
    each (target, set_of(graph, dispatch->callee.var)->targets)
      add_assign(graph, ref_to(receiver_of(graph, dispatch, target->node)),
                 dispatch->signature.arguments[dispatch->route->argument]);
  bind_unknown(graph, &(Site){.call = dispatch->call, .signature = dispatch->signature}, 0,
               WHY_INDIRECT_CALL);
  dispatch->state = CALL_UNKNOWN;
}

static void defer(Graph *graph, Dispatch *dispatch) {
  dispatch->state = CALL_DEFERRED;
  map_at(graph->pool, &graph->deferred, key_of(dispatch->call->instruction), 0)->number = true;
  for (int lane = 0; lane < LANES; lane++) {
    if (!dispatch->signature.results[lane].var)
      continue;
    dispatch->returned[lane] = add_node(graph, NODE_RETURNED, dispatch->call->at, FAR);
    add_assign(graph, dispatch->signature.results[lane],
               address_of(graph, dispatch->returned[lane]));
  }
}

static Shared *shared_instance(Graph *graph, const Dispatch *dispatch, LLVMValueRef target) {
  uint64_t key = key_of(dispatch->root) + !dispatch->foreign;
  Shared *shared = map_get(&graph->instances, key, key_of(target)).pointer;
  // An allocator's arguments are read from the call itself.
  if (shared && !LLVMIsDeclaration(target) && shared->signature.count == dispatch->signature.count)
    return shared;
  uint32_t count = dispatch->signature.count;
  shared =
      pool_new(graph->pool, Shared,
               .signature = {.arguments = pool_array(graph->pool, Ref, count), .count = count});
  for (uint32_t i = 0; i < count; i++)
    shared->signature.arguments[i] = new_var(graph);
  for (int lane = 0; lane < LANES; lane++)
    shared->signature.results[lane] = new_var(graph);
  map_at(graph->pool, &graph->instances, key, key_of(target))->pointer = shared;
  shared->callee = bind(
      graph, &(Site){dispatch->call, target, shared->signature, dispatch->foreign, dispatch->root});
  return shared;
}

// For the stack bound, the target counts as a callee of the function that resolves the call.
static void note_callee(Graph *graph, const Dispatch *dispatch, LLVMValueRef target) {
  const Analysis *analysis = graph->context->analysis;
  Function *caller = function_of(analysis, ir_function_of(dispatch->call->at));
  Function *callee = function_of(analysis, target);
  if (callee && callee->summary)
    push(analysis->pool, caller->callees, callee);
}

// Returns NULL if the target does not fit the call.
static Shared *bind_target(Graph *graph, Dispatch *dispatch, LLVMValueRef target) {
  LLVMTypeRef type = LLVMGlobalGetValueType(target);
  if (dispatch->type ? type != dispatch->type
                     : LLVMCountParamTypes(type) != dispatch->signature.count) {
    // An abstract class's vtable has such a function in the place of each pure method.
    if (LLVMCountParamTypes(type) || !LLVMIsDeclaration(target) ||
        !model_of(graph->context->analysis->models, target) ||
        LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind)
      give_up(graph, dispatch);
    return nullptr;
  }
  note_callee(graph, dispatch, target);
  Shared *shared = shared_instance(graph, dispatch, target);
  for (uint32_t i = 0; i < shared->signature.count; i++)
    if (!dispatch->route || dispatch->route->argument != i)
      add_assign(graph, shared->signature.arguments[i], dispatch->signature.arguments[i]);
  for (int lane = 0; lane < LANES; lane++)
    add_assign(graph, dispatch->signature.results[lane], shared->signature.results[lane]);
  if (shared->callee)
    push(graph->context->analysis->pool, dispatch->call->callees, shared->callee);
  dispatch->state = CALL_BOUND;
  return shared;
}

// A summary can merge the calls that one instruction makes, so they count once.
static bool can_defer(const Graph *graph, const Dispatch *dispatch) {
  return graph->deferred.count < MOST_DEFERRED ||
         map_get(&graph->deferred, key_of(dispatch->call->instruction), 0).number;
}

// A call is never both bound and deferred, so that each target has one clone to go to.
static void classify(Graph *graph, Dispatch *dispatch) {
  const Set *targets = set_of(graph, dispatch->callee.var);
  if (set_wild(graph, targets) || targets->targets.count > MOST_TARGETS) {
    give_up(graph, dispatch);
  } else if (dispatch->state != CALL_DEFERRED && set_has_input(graph, targets)) {
    if (dispatch->state == CALL_WAITING && can_defer(graph, dispatch))
      defer(graph, dispatch);
    else
      give_up(graph, dispatch);
  }
  if (dispatch->state == CALL_DEFERRED)
    for (uint32_t i = 0; i < dispatch->signature.count; i++)
      open_set(graph, set_of(graph, dispatch->signature.arguments[i].var));
}

static void bind_new_targets(Graph *graph, Dispatch *dispatch) {
  each (target, set_of(graph, dispatch->callee.var)->targets) {
    const Node *node = node_at(graph, target->node);
    if (node->kind != NODE_FUNCTION || dispatch->state == CALL_UNKNOWN ||
        map_get(&graph->bound, key_of(dispatch), target->node).pointer)
      continue;
    Shared *shared = bind_target(graph, dispatch, node->value);
    map_at(graph->pool, &graph->bound, key_of(dispatch), target->node)->pointer = shared;
  }
}

// `--icf=all` gives functions with the same code one address, so either's clone may run for both.
static bool may_be_folded(const Graph *graph, NodeId a, NodeId b) {
  const Analysis *analysis = graph->context->analysis;
  const Function *first = function_of(analysis, node_at(graph, a)->value),
                 *second = function_of(analysis, node_at(graph, b)->value);
  return first && second && first->shape == second->shape;
}

static bool may_be_among(const Graph *graph, NodeId function, const Set *targets) {
  each (target, targets->targets)
    if (target->node == function || may_be_folded(graph, target->node, function))
      return true;
  return false;
}

// Returns whether any target had not seen the object yet.
static bool pass_receiver(Graph *graph, const Dispatch *dispatch, Target object) {
  bool changed = false;
  const Set *own = follow_route(graph, dispatch->route, object),
            *targets = set_of(graph, dispatch->callee.var);
  graph->work += 1 + targets->targets.count;
  each (target, targets->targets) {
    VarId parameter = receiver_of(graph, dispatch, target->node);
    if (parameter && (!own || may_be_among(graph, target->node, own)))
      changed |= set_merge(graph, set_of(graph, parameter), parameter,
                           &(Set){.targets = {&object, 1, 1}}, (Position){});
  }
  return changed;
}

static bool pass_receivers(Graph *graph, const Dispatch *dispatch) {
  Ref argument = dispatch->signature.arguments[dispatch->route->argument];
  const Set *objects = set_of(graph, argument.var);
  bool changed = objects->wild && pass_receiver(graph, dispatch, (Target){.node = objects->wild});
  for (uint32_t i = 0; i < objects->targets.count; i++) {
    Target object = objects->targets.at[i];
    object.position = position_advance(object.position, argument.move);
    changed |= pass_receiver(graph, dispatch, object);
  }
  return changed;
}

bool advance_dispatches(Graph *graph) {
  uint32_t dispatches = graph->dispatches.count;
  graph->work += dispatches;
  each (dispatch, graph->dispatches)
    if ((*dispatch)->state != CALL_UNKNOWN)
      classify(graph, *dispatch);
  // What a deferred call opens may change the verdict on others, so binding waits for that.
  if (graph->queue.count || graph->dirty.count)
    return true;
  bool changed = false;
  each (dispatch, graph->dispatches) {
    if ((*dispatch)->state <= CALL_BOUND)
      bind_new_targets(graph, *dispatch);
    if ((*dispatch)->state == CALL_BOUND && (*dispatch)->route)
      changed |= pass_receivers(graph, *dispatch);
  }
  return changed || graph->queue.count || graph->dirty.count ||
         graph->dispatches.count > dispatches;
}
