// Lowers call instructions: intrinsics here, and the rest by way of calls.h.
#include "analyse/calls.h"
#include "analyse/layout.h"
#include "analyse/lower.h"
#include "analyse/receivers.h"
#include "support/text.h"

typedef enum {
  INTRINSIC_OPAQUE,
  INTRINSIC_HARMLESS, // only looks at a pointer
  INTRINSIC_FILL,
  INTRINSIC_COPY,
  INTRINSIC_IDENTITY,
  INTRINSIC_MASK,
  INTRINSIC_VA_START,
} IntrinsicKind;

static const struct {
  const char *prefix;
  IntrinsicKind kind;
} intrinsics[] = {
    {"llvm.lifetime.", INTRINSIC_HARMLESS},
    {"llvm.invariant.", INTRINSIC_HARMLESS},
    {"llvm.assume", INTRINSIC_HARMLESS},
    {"llvm.dbg.", INTRINSIC_HARMLESS},
    {"llvm.fake.use", INTRINSIC_HARMLESS},
    {"llvm.prefetch", INTRINSIC_HARMLESS},
    {"llvm.objectsize.", INTRINSIC_HARMLESS},
    {"llvm.is.constant.", INTRINSIC_HARMLESS},
    {"llvm.type.test", INTRINSIC_HARMLESS},
    {"llvm.public.type.test", INTRINSIC_HARMLESS},
    {"llvm.va_end", INTRINSIC_HARMLESS},
    {"llvm.memset.", INTRINSIC_FILL},
    {"llvm.memcpy.", INTRINSIC_COPY},
    {"llvm.memmove.", INTRINSIC_COPY},
    {"llvm.launder.invariant.group", INTRINSIC_IDENTITY},
    {"llvm.strip.invariant.group", INTRINSIC_IDENTITY},
    {"llvm.threadlocal.address", INTRINSIC_IDENTITY},
    {"llvm.ptrmask", INTRINSIC_MASK},
    {"llvm.va_start", INTRINSIC_VA_START},
};

static IntrinsicKind intrinsic_kind(Context *context, LLVMValueRef callee) {
  MapValue *known = map_at(context->analysis->pool, &context->intrinsics, key_of(callee), 0);
  if (!known->number) {
    known->number = 1 + INTRINSIC_OPAQUE;
    for (size_t i = 0; i < countof(intrinsics); i++)
      if (starts_with(ir_name(callee), intrinsics[i].prefix))
        known->number = 1 + intrinsics[i].kind;
  }
  return (IntrinsicKind)(known->number - 1);
}

static Ref argument_ref(Lowering *lowering, LLVMValueRef call, unsigned index) {
  return whole_ref(lowering, LLVMGetOperand(call, index));
}

// memcpy and memset both take a destination, a source and a length.
static void lower_transfer(Lowering *lowering, LLVMValueRef call, OpKind kind, Ref from) {
  uint64_t least, most;
  shim_bounds_at(lowering->context->analysis->host, LLVMGetOperand(call, 2), call, &least, &most);
  int64_t array_size;
  if (least != most &&
      shim_metadata_number(
          shim_node_operand(shim_attachment(call, lowering->context->length_kind), 0),
          &array_size) &&
      (uint64_t)array_size < most)
    most = (uint64_t)array_size;
  int32_t size = most < FAR ? (int32_t)most : FAR;
  if (size)
    add_op(lowering->graph, (Op){.kind = kind,
                                 .access = ACCESS_BYTES,
                                 .size = size,
                                 .to = used_ref(lowering, call, LLVMGetOperand(call, 0), 0),
                                 .from = from,
                                 .place = {call, call}});
}

static void lower_intrinsic(Lowering *lowering, LLVMValueRef call, LLVMValueRef callee) {
  switch (intrinsic_kind(lowering->context, callee)) {
  case INTRINSIC_OPAQUE:
    lower_opaque(lowering, call);
    break;
  case INTRINSIC_HARMLESS:
    define(lowering, call, 0, ref_to(UNKNOWN_VAR));
    break;
  case INTRINSIC_COPY:
    lower_transfer(lowering, call, OP_COPY, used_ref(lowering, call, LLVMGetOperand(call, 1), 0));
    break;
  case INTRINSIC_FILL:
    if (!LLVMIsAConstant(LLVMGetOperand(call, 1)))
      lower_transfer(lowering, call, OP_STORE, ref_to(UNKNOWN_VAR));
    break;
  case INTRINSIC_IDENTITY:
    define(lowering, call, 0, argument_ref(lowering, call, 0));
    break;
  case INTRINSIC_MASK:
    define(lowering, call, 0, ref_plus(argument_ref(lowering, call, 0), range_multiples(1)));
    break;
  case INTRINSIC_VA_START:
    add_op(lowering->graph, (Op){.kind = OP_STORE,
                                 .access = ACCESS_UNTYPED,
                                 .size = FAR,
                                 .to = argument_ref(lowering, call, 0),
                                 .from = ref_to(UNKNOWN_VAR),
                                 .place = {call, call}});
    break;
  }
}

// The callee gets a copy of a `byval` argument, and may write to that even if this is a constant.
static Ref passed_copy(Lowering *lowering, LLVMValueRef call, Ref original, LLVMTypeRef type) {
  Graph *graph = lowering->graph;
  int32_t size = size_of(lowering->context, type);
  Ref copy = new_var(graph);
  add_assign(graph, copy, address_of(graph, add_node(graph, NODE_LOCAL, call, size)));
  add_op(graph, (Op){.kind = OP_COPY,
                     .access = ACCESS_BYTES,
                     .size = size,
                     .to = copy,
                     .from = original,
                     .place = {call, call}});
  // A jump makes the copy while it gives up the frame.
  if (ir_is_musttail(call))
    add_assign(graph, copy, original);
  return copy;
}

static Ref passed_ref(Lowering *lowering, LLVMValueRef call, unsigned index) {
  Ref ref = argument_ref(lowering, call, index);
  LLVMAttributeRef by_value = ir_attribute(call, index + 1, "byval");
  return by_value
             ? passed_copy(lowering, call, ref, LLVMGetTypeAttributeValue(by_value))
             : ref_moved(ref, head_extent(lowering->context, call, LLVMGetOperand(call, index)));
}

static Signature call_signature(Lowering *lowering, LLVMValueRef call) {
  uint32_t count = LLVMGetNumArgOperands(call);
  Signature signature = {.arguments = pool_array(lowering->graph->pool, Ref, count),
                         .count = count};
  for (uint32_t i = 0; i < count; i++)
    signature.arguments[i] = passed_ref(lowering, call, i);
  if (LLVMGetFirstUse(call))
    for (int lane = 0; lane < lane_count(call); lane++)
      signature.results[lane] = ref_of(lowering, call, lane);
  return signature;
}

// Clones for an error path would cost code and gain no time.
static void pin_if_cold(Lowering *lowering, LLVMValueRef call, NodeId first) {
  Graph *graph = lowering->graph;
  for (NodeId id = first; id < graph->nodes.count; id++) {
    Node *node = node_at(graph, id);
    if (node->kind != NODE_BLOCK || node->pinned)
      continue;
    if (!lowering->flow.blocks)
      lowering->flow = flow_of(graph->pool, lowering->function->value,
                               &graph->context->analysis->failing_blocks);
    if (flow_at(&lowering->flow, LLVMGetInstructionParent(call)).is_cold)
      node->pinned = new_reason(graph, (Reason){.kind = WHY_COLD, .at = call});
  }
}

// Why the call must be taken for one of unknown code, if it must.
static bool is_opaque(LLVMValueRef call, LLVMValueRef target, ReasonKind *why) {
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    *why = WHY_ASSEMBLY;
  else if (LLVMGetNumOperandBundles(call) ||
           !is_known_convention(LLVMGetInstructionCallConv(call)) ||
           (target && LLVMGlobalGetValueType(target) != LLVMGetCalledFunctionType(call)))
    *why = WHY_UNSUPPORTED;
  else
    return false;
  return true;
}

void lower_call(Lowering *lowering, LLVMValueRef call) {
  Graph *graph = lowering->graph;
  LLVMValueRef target = ir_callee(call);
  if (target && LLVMGetIntrinsicID(target)) {
    lower_intrinsic(lowering, call, target);
    return;
  }
  Site site = {.call = new_call(graph, call, call),
               .target = target,
               .signature = call_signature(lowering, call)};
  ReasonKind why;
  if (is_opaque(call, target, &why)) {
    bind_unknown(graph, &site, 0, why);
    for (int i = (int)site.signature.count; i < LLVMGetNumOperands(call); i++)
      add_escape(graph, argument_ref(lowering, call, (unsigned)i), why, call, target);
    return;
  }
  Pool *lasting = graph->context->analysis->pool;
  // The frame is gone before the callee runs, and a clone would have one parameter too many.
  if (ir_is_musttail(call)) {
    site.foreign = new_reason(graph, (Reason){.kind = WHY_MUSTTAIL, .at = call, .subject = target});
    push(graph->pool, graph->jumps, (Jump){site.signature, site.foreign});
  }
  if (target) {
    NodeId first = graph->nodes.count;
    Callee *callee = bind(graph, &site);
    pin_if_cold(lowering, call, first);
    if (!callee)
      return;
    push(lasting, site.call->callees, callee);
  } else {
    add_dispatch(graph, (Dispatch){.call = site.call,
                                   .callee = ref_of(lowering, LLVMGetCalledValue(call), 0),
                                   .signature = site.signature,
                                   .type = LLVMGetCalledFunctionType(call),
                                   .route = route_of(graph->context, call),
                                   .foreign = site.foreign});
  }
  push(lasting, lowering->function->calls, site.call);
}
