#include "analyse/calls.h"

#include "analyse/formats.h"
#include "analyse/globals.h"
#include "analyse/layout.h"
#include "analyse/summary.h"
#include "shim/shim.h"

Signature *signature_of(Graph *graph, LLVMValueRef function) {
  MapValue *known = map_at(graph->pool, &graph->signatures, key_of(function), 0);
  if (known->pointer)
    return known->pointer;
  uint32_t count = LLVMCountParams(function);
  Signature *signature = known->pointer = pool_new(
      graph->pool, Signature, .arguments = pool_array(graph->pool, Ref, count), .count = count);
  for (uint32_t i = 0; i < count; i++) {
    LLVMValueRef parameter = LLVMGetParam(function, i);
    if (can_carry(graph->context, LLVMTypeOf(parameter)))
      signature->arguments[i] = address_of(graph, add_node(graph, NODE_PARAMETER, parameter, FAR));
  }
  for (int lane = 0; lane < LANES; lane++)
    signature->results[lane] = new_var(graph);
  return signature;
}

static void add_results(Graph *graph, const Site *site, const Ref results[LANES]) {
  for (int lane = 0; lane < LANES; lane++)
    add_assign(graph, site->signature.results[lane], results[lane]);
}

void bind_unknown(Graph *graph, const Site *site, uint32_t first, ReasonKind why) {
  for (uint32_t i = first; i < site->signature.count; i++)
    add_escape(graph, site->signature.arguments[i], why, site->call->at, site->target);
  if (why == WHY_VARIADIC)
    return;
  add_results(graph, site, (Ref[]){ref_to(UNKNOWN_VAR), ref_to(UNKNOWN_VAR)});
  graph->calls_unknown = true;
}

Callee *new_callee(Graph *graph, const Site *site, Ref *ports, uint32_t port_count) {
  const Analysis *analysis = graph->context->analysis;
  Callee *callee =
      pool_new(analysis->pool, Callee, .value = site->target,
               .function = function_of(analysis, site->target), .port_count = port_count);
  if (ports)
    push(graph->pool, graph->bindings, (Binding){callee, ports});
  return callee;
}

NodeId add_block(Graph *graph, const Site *site, const Callee *callee, uint32_t port,
                 LLVMValueRef allocation, int64_t size) {
  NodeId id = add_node(graph, NODE_BLOCK, allocation, size);
  node_at(graph, id)->object = (Object){.call = site->call, .callee = callee, .port = port};
  node_at(graph, id)->pinned = site->foreign;
  if (ir_mark(site->call->at, FALLBACK_MARK) ||
      ir_mark(ir_function_of(site->call->at), FALLBACK_MARK))
    node_at(graph, id)->kind = NODE_LOCAL;
  return id;
}

void add_free(Graph *graph, const Site *site, Ref pointer, bool is_direct) {
  Place place = {site->call->at, site->call->at};
  if (site->foreign)
    add_op(graph, (Op){.kind = OP_PIN,
                       .from = pointer,
                       .place = place,
                       .why = site->foreign->kind,
                       .subject = site->foreign->subject});
  else
    add_op(graph, (Op){.kind = OP_FREE, .from = pointer, .is_direct = is_direct, .place = place});
}

// A summary being taken in at one call.
typedef struct {
  Graph *graph;
  const Site *site;
  const Summary *summary;
  Callee *callee;
  Ref *refs;
  bool *is_set;
} Instance;

// Variables are made on first use, so that one with a single load behind it can be that load.
static Ref translate(Instance *instance, Ref ref) {
  if (ref.var < FIRST_VAR)
    return ref;
  uint32_t index = ref.var - FIRST_VAR;
  if (!instance->is_set[index]) {
    const SummaryVar *var = &instance->summary->vars.at[index];
    Graph *graph = instance->graph;
    Ref *made = &instance->refs[index];
    if (var->kind == NODE_PARAMETER)
      *made = instance->site->signature.arguments[ir_parameter_index(var->value)];
    else if (var->kind == NODE_BLOCK)
      *made = address_of(graph, add_block(graph, instance->site, instance->callee,
                                          (uint32_t)var->port, var->value, var->size));
    else if (var->kind == NODE_LOCAL)
      *made = address_of(graph, add_node(graph, NODE_LOCAL, var->value, var->size));
    else
      *made = var->kind < NODE_LOCAL ? constant_ref(graph, var->value) : new_var(graph);
    instance->is_set[index] = true;
  }
  return add_move(instance->graph, instance->refs[index], ref.move);
}

static void replay(Instance *instance, Op op) {
  op.from = translate(instance, op.from);
  op.place.at = instance->site->call->at;
  op.subject = instance->site->target;
  uint32_t result = op.to.var - FIRST_VAR;
  if (op.kind == OP_LOAD && !instance->is_set[result] &&
      instance->summary->vars.at[result].sources == 1) {
    instance->refs[result] = add_load(instance->graph, op);
    instance->is_set[result] = true;
  } else if (op.kind == OP_FREE) {
    add_free(instance->graph, instance->site, op.from, false);
  } else {
    op.to = translate(instance, op.to);
    add_op(instance->graph, op);
  }
}

static Call *replay_dispatch(Instance *instance, Dispatch dispatch) {
  Graph *graph = instance->graph;
  const Site *site = instance->site;
  Signature *signature = &dispatch.signature;
  signature->arguments =
      pool_copy(graph->pool, signature->arguments, signature->count * sizeof(Ref));
  for (uint32_t i = 0; i < signature->count; i++)
    signature->arguments[i] = translate(instance, signature->arguments[i]);
  for (int lane = 0; lane < LANES; lane++)
    signature->results[lane] = translate(instance, signature->results[lane]);
  dispatch.callee = translate(instance, dispatch.callee);
  dispatch.call = new_call(graph, dispatch.call->instruction, site->call->at);
  dispatch.root = site->root;
  if (!dispatch.foreign)
    dispatch.foreign = site->foreign;
  add_dispatch(graph, dispatch);
  return dispatch.call;
}

static Callee *bind_summary(Graph *graph, const Site *site, const Function *function) {
  const Summary *summary = function->summary;
  Ref *ports = pool_array(graph->pool, Ref, function->port_count);
  Instance instance = {graph,
                       site,
                       summary,
                       new_callee(graph, site, ports, function->port_count),
                       pool_array(graph->pool, Ref, summary->vars.count),
                       pool_array(graph->pool, bool, summary->vars.count)};
  graph->work += summary->ops.count;
  graph->calls_unknown |= summary->calls_unknown;
  each (op, summary->ops)
    replay(&instance, *op);
  each (dispatch, summary->dispatches)
    push(graph->context->analysis->pool, instance.callee->deferred,
         replay_dispatch(&instance, *dispatch));
  for (int lane = 0; lane < LANES; lane++)
    add_assign(graph, site->signature.results[lane], translate(&instance, summary->results[lane]));
  for (uint32_t i = 0; i < summary->vars.count; i++)
    if (summary->vars.at[i].port != NONE)
      ports[summary->vars.at[i].port] = translate(&instance, ref_to(FIRST_VAR + i));
  return instance.callee;
}

// Within a unit there are no summaries: all calls of a function share its variables.
static Callee *bind_member(Graph *graph, const Site *site) {
  const Signature *member = signature_of(graph, site->target);
  for (uint32_t i = 0; i < member->count; i++)
    add_assign(graph, member->arguments[i], site->signature.arguments[i]);
  add_results(graph, site, member->results);
  return new_callee(graph, site, nullptr, 0);
}

// What `va_arg` gives is unknown memory. The calls that share a resolved target share no format.
static void bind_variadic(Graph *graph, const Site *site, const Function *function) {
  int format = site->root ? NONE : format_parameter(graph->context, function);
  add_printf(graph, site, LLVMCountParams(site->target),
             format == NONE ? nullptr : format_at(site, format));
}

Callee *bind(Graph *graph, const Site *site) {
  const Analysis *analysis = graph->context->analysis;
  const Model *model = model_of(analysis->models, site->target);
  const Function *function = function_of(analysis, site->target);
  if (model && (!function || (model->allocator.role && !model->is_users)))
    return bind_model(graph, site, model);

  bool is_member =
      function && function->unit == graph->unit && function->can_take_arena && !site->root;
  if (!function || shim_is_interposable(site->target) || !(is_member || function->summary)) {
    bind_unknown(graph, site, 0,
                 !function                            ? WHY_NO_BODY
                 : shim_is_interposable(site->target) ? WHY_REPLACEABLE
                                                      : WHY_NOT_ANALYSED);
    return nullptr;
  }
  if (site->signature.count > LLVMCountParams(site->target))
    bind_variadic(graph, site, function);
  return is_member ? bind_member(graph, site) : bind_summary(graph, site, function);
}
