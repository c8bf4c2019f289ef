#include "analyse/receivers.h"

#include "analyse/layout.h"

static bool find_argument(const Context *context, LLVMValueRef call, LLVMValueRef base,
                          Route *route) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    int64_t offset;
    // A `byval` argument is a copy, and so another object.
    if (constant_base(context, LLVMGetOperand(call, i), &offset) != base ||
        ir_attribute(call, i + 1, "byval"))
      continue;
    Range *first = &route->loads[0].from.move.at;
    *first = range_add(*first, range_at(-offset));
    route->argument = i;
    return true;
  }
  return false;
}

const Route *route_of(Context *context, LLVMValueRef call) {
  Route route = {};
  LLVMValueRef value = LLVMGetCalledValue(call);
  while (route.length++ < countof(route.loads) && LLVMIsALoadInst(value)) {
    Op load = access_op(context, value, value, OP_LOAD);
    int64_t offset;
    value = constant_base(context, ir_accessed_pointer(value), &offset);
    load.from.move.at = range_at(offset);
    route.loads[1] = route.loads[0];
    route.loads[0] = load;
    if (find_argument(context, call, value, &route))
      return pool_copy(context->analysis->pool, &route, sizeof route);
  }
  return nullptr;
}

const Set *follow_route(Graph *graph, const Route *route, Target object) {
  MapValue *address = map_at(graph->pool, &graph->addresses, object.node, 0);
  if (!address->number)
    address->number = address_of(graph, object.node).var;
  Ref reached = {(VarId)address->number, object.position};
  for (uint32_t i = 0; i < route->length; i++) {
    Op load = route->loads[i];
    load.from = ref_moved(reached, load.from.move);
    reached = add_load(graph, load);
  }
  const Set *targets = set_of(graph, reached.var);
  return set_wild(graph, targets) || set_has_input(graph, targets) ? nullptr : targets;
}
