// Calls of functions that a model describes.
#include "analyse/calls.h"
#include "analyse/formats.h"
#include "analyse/layout.h"

#include <string.h>

typedef struct {
  Graph *graph;
  const Site *site;
  const Model *model;
  Ref *variables;
  Place place;
} Use;

static bool constant_argument(const Use *use, int parameter, int64_t *number) {
  LLVMValueRef call = use->site->call->instruction;
  return call && parameter != MODEL_NONE &&
         ir_constant(LLVMGetOperand(call, (unsigned)parameter), number) && *number >= 0;
}

static Ref pointer_ref(const Use *use, ModelPointer pointer) {
  if (pointer.variable < 0)
    return ref_to(pointer.variable == MODEL_UNKNOWN ? UNKNOWN_VAR : NOTHING_VAR);
  int64_t stride;
  Range offset = range_at(pointer.offset);
  if (pointer.roams)
    offset = range_add(
        offset, range_multiples(constant_argument(use, pointer.stride, &stride) ? stride : 1));
  return ref_plus(use->variables[pointer.variable], offset);
}

static int32_t effect_size(const Use *use, const Effect *effect) {
  int64_t size = effect->bytes;
  if (effect->size != MODEL_NONE && !constant_argument(use, effect->size, &size))
    return FAR;
  return size > 0 && size < FAR ? (int32_t)size : FAR;
}

static void add_effect_op(const Use *use, Op op) {
  op.place = use->place;
  op.subject = use->site->target;
  add_op(use->graph, op);
}

static void add_scanf(const Use *use, const char *format) {
  const Signature *signature = &use->site->signature;
  bool reads_raw_bytes = !format || strchr(format, 'c');
  int32_t size = reads_raw_bytes ? FAR : (int32_t)use->graph->context->pointer_bytes;
  for (uint32_t i = (uint32_t)use->model->parameter_count; i < signature->count; i++)
    add_effect_op(use, (Op){.kind = OP_STORE,
                            .access = ACCESS_BYTES,
                            .size = size,
                            .to = signature->arguments[i],
                            .from = ref_to(UNKNOWN_VAR)});
}

static void add_callback(const Use *use, const Effect *effect) {
  Graph *graph = use->graph;
  Signature signature = {.arguments = pool_array(graph->pool, Ref, effect->arguments.count)};
  each (argument, effect->arguments)
    signature.arguments[signature.count++] = pointer_ref(use, *argument);
  signature.results[0] = signature.results[1] = new_var(graph);
  add_effect_op(use, (Op){.kind = OP_ESCAPE, .from = signature.results[0], .why = WHY_KEPT});
  add_dispatch(graph, (Dispatch){
                          .call = new_call(graph, nullptr, use->place.at),
                          .callee = pointer_ref(use, effect->from),
                          .signature = signature,
                          .foreign = new_reason(graph, (Reason){.kind = WHY_NEEDS_HEAP,
                                                                .at = use->place.at,
                                                                .subject = use->site->target}),
                          .root = use->site->root,
                      });
}

static void add_effect(const Use *use, const Effect *effect) {
  int32_t word = (int32_t)use->graph->context->pointer_bytes, size = effect_size(use, effect);
  bool has_to = effect->kind <= EFFECT_COPY || effect->kind == EFFECT_WRITE;
  Ref to = has_to ? pointer_ref(use, effect->to) : ref_to(NOTHING_VAR);
  Ref from = effect->kind == EFFECT_WRITE ? ref_to(UNKNOWN_VAR) : pointer_ref(use, effect->from);
  switch (effect->kind) {
  case EFFECT_ASSIGN:
    add_assign(use->graph, to, from);
    break;
  case EFFECT_LOAD:
    add_effect_op(
        use, (Op){.kind = OP_LOAD, .access = ACCESS_UNTYPED, .size = word, .to = to, .from = from});
    break;
  case EFFECT_STORE:
    add_effect_op(
        use,
        (Op){.kind = OP_STORE, .access = ACCESS_UNTYPED, .size = word, .to = to, .from = from});
    break;
  case EFFECT_COPY:
    add_effect_op(
        use, (Op){.kind = OP_COPY, .access = ACCESS_BYTES, .size = size, .to = to, .from = from});
    break;
  case EFFECT_READ:
    add_effect_op(use, (Op){.kind = OP_READ,
                            .access = ACCESS_BYTES,
                            .size = size,
                            .to = to,
                            .from = from,
                            .why = WHY_BYTES});
    break;
  case EFFECT_WRITE:
    add_effect_op(
        use, (Op){.kind = OP_STORE, .access = ACCESS_BYTES, .size = size, .to = to, .from = from});
    break;
  case EFFECT_ESCAPE:
    add_effect_op(use, (Op){.kind = OP_ESCAPE, .from = from, .why = WHY_KEPT});
    break;
  case EFFECT_PIN:
    add_effect_op(use, (Op){.kind = OP_PIN, .from = from, .why = WHY_NEEDS_HEAP});
    break;
  case EFFECT_HEAD:
    break;
  case EFFECT_CALL:
    add_callback(use, effect);
    break;
  case EFFECT_PRINTF:
    add_printf(use->graph, use->site, (uint32_t)use->model->parameter_count,
               format_at(use->site, effect->from.variable));
    break;
  case EFFECT_SCANF:
    add_scanf(use, format_at(use->site, effect->from.variable));
    break;
  }
}

static bool is_assigned(const Model *model, int variable) {
  each (effect, model->effects)
    if (effect->kind <= EFFECT_LOAD && effect->to.variable == variable)
      return true;
  return false;
}

static void add_effects(Use *use) {
  const Model *model = use->model;
  const Signature *signature = &use->site->signature;
  Ref *variables = use->variables =
      pool_array(use->graph->pool, Ref, (size_t)model->variable_count + 1);
  for (int i = 0; i < model->variable_count; i++) {
    Ref given = i < model->parameter_count ? signature->arguments[i] : ref_to(NOTHING_VAR);
    variables[i] = is_assigned(model, i) ? new_var(use->graph) : given;
    if (variables[i].var != given.var)
      add_assign(use->graph, variables[i], given);
  }
  // Nothing says what becomes of a number, and it may be an address.
  for (int i = 0; i < model->parameter_count; i++)
    if (!ir_is_pointer(LLVMGetParam(use->site->target, (unsigned)i)))
      add_effect_op(use, (Op){.kind = OP_ESCAPE, .from = variables[i], .why = WHY_INTEGER});
  bool has_format = false;
  each (effect, model->effects) {
    add_effect(use, effect);
    has_format |= effect->kind == EFFECT_PRINTF || effect->kind == EFFECT_SCANF;
  }
  if (!has_format && signature->count > (uint32_t)model->parameter_count)
    bind_unknown(use->graph, use->site, (uint32_t)model->parameter_count, WHY_VARIADIC);
  for (int lane = 0; lane < LANES; lane++)
    add_assign(use->graph, signature->results[lane],
               model->sets_result ? variables[model->parameter_count] : ref_to(UNKNOWN_VAR));
}

static NodeId add_allocation(const Use *use, const Callee *callee) {
  LLVMValueRef call = use->site->call->instruction;
  const Analysis *analysis = use->graph->context->analysis;
  BlockSize size = block_size(analysis, &use->model->allocator, call);
  NodeId id = add_block(use->graph, use->site, callee, PORT_MADE, call,
                        size.least == size.most && size.most < FAR ? (int64_t)size.most : FAR);
  Node *node = node_at(use->graph, id);
  if (size.least > analysis->largest_block && !node->pinned)
    node->pinned = new_reason(
        use->graph, (Reason){.kind = WHY_TOO_LARGE, .at = call, .number = analysis->largest_block});
  if (!node->pinned && is_overaligned(&use->model->allocator, call))
    node->pinned = new_reason(use->graph, (Reason){.kind = WHY_OVERALIGNED, .at = call});
  return id;
}

// The result of realloc may be its argument. Saying so carries the contents over, and makes sure
// that a block from an arena is still known as one afterwards.
static Callee *add_allocator(const Use *use) {
  Graph *graph = use->graph;
  const Allocator *allocator = &use->model->allocator;
  const Signature *signature = &use->site->signature;
  Ref *ports = pool_array(graph->pool, Ref, ALLOCATOR_PORTS);
  Callee *callee = new_callee(graph, use->site, ports, ALLOCATOR_PORTS);
  callee->model = use->model;
  if (allocator->role == ROLE_FREE || allocator->role == ROLE_REALLOCATE) {
    ports[PORT_FREED] = signature->arguments[allocator->pointer];
    add_free(graph, use->site, ports[PORT_FREED], allocator->role == ROLE_FREE && !use->site->root);
    add_assign(graph, signature->results[0], ports[PORT_FREED]);
  }
  if (allocator->role == ROLE_FREE)
    return callee;
  Ref block = ports[PORT_MADE] = address_of(graph, add_allocation(use, callee));
  if (allocator->out == MODEL_NONE)
    add_assign(graph, signature->results[0], block);
  else
    add_effect_op(use, (Op){.kind = OP_STORE,
                            .access = ACCESS_UNTYPED,
                            .size = (int32_t)graph->context->pointer_bytes,
                            .to = signature->arguments[allocator->out],
                            .from = block});
  return callee;
}

// A direct call of operator new or delete must be made, and may run the program's replacement. That
// still hands out fresh storage, where the call says so, and has no claim on what was kept in it.
static bool is_bound_to_heap(const Use *use, const Reason *refusal) {
  const Allocator *allocator = &use->model->allocator;
  LLVMValueRef call = use->site->call->instruction;
  return refusal->kind == WHY_NOBUILTIN && allocator->needs_builtin && call &&
         (allocator->role == ROLE_FREE || ir_attribute(call, LLVMAttributeReturnIndex, "noalias"));
}

static void bind_to_heap(const Use *use, const Reason *refusal) {
  Site site = *use->site;
  site.foreign = refusal;
  Use foreign = *use;
  foreign.site = &site;
  add_allocator(&foreign);
  use->graph->calls_unknown = true;
}

// The call is of unknown code, but an allocation still gets its verdict.
static void refuse(const Use *use, const Reason *refusal) {
  bind_unknown(use->graph, use->site, 0, refusal->kind);
  AllocatorRole role = use->model->allocator.role;
  if (role == ROLE_NONE || role == ROLE_FREE)
    return;
  Callee *callee = new_callee(use->graph, use->site, nullptr, 0);
  callee->model = use->model;
  escape_node(use->graph, add_allocation(use, callee), refusal);
}

// `catch (...) { undo(); throw; }` ends its handler while the exception flies on, undestroyed.
static bool ends_rethrowing_handler(LLVMValueRef call) {
  if (!call || !ir_calls(call, "__cxa_end_catch"))
    return false;
  LLVMValueRef first = LLVMGetPreviousInstruction(call);
  while (first && !ir_is_call(first) && !LLVMIsALandingPadInst(first))
    first = LLVMGetPreviousInstruction(first);
  if (!LLVMIsALandingPadInst(first))
    return false;
  each_use (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(call)))
    if (!ir_calls(LLVMGetUser(use), "__cxa_rethrow"))
      return false;
  return true;
}

Callee *bind_model(Graph *graph, const Site *site, const Model *model) {
  Use use = {graph, site, model, nullptr, {site->call->at, site->call->at}};
  const Reason *refusal =
      model_refusal(graph->context->analysis, model, site->call->instruction, site->target);
  // Exit handlers, like signal handlers, start a chain of their own: the old one never resumes.
  graph->calls_unknown |= model->reenters && !ir_has(site->target, "noreturn") &&
                          !ends_rethrowing_handler(site->call->instruction);
  if (refusal && is_bound_to_heap(&use, refusal))
    bind_to_heap(&use, refusal);
  else if (refusal)
    refuse(&use, refusal);
  else if (model->allocator.role)
    return add_allocator(&use);
  else
    add_effects(&use);
  return nullptr;
}
