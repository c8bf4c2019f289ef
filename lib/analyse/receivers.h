// An indirect call that finds its target in one of its own arguments, as a virtual call does, gives
// each target only the objects that lead to it. Otherwise every method would be applied to objects
// of every class, and take one's numbers for another's pointers.
#ifndef UNHEAP_ANALYSE_RECEIVERS_H
#define UNHEAP_ANALYSE_RECEIVERS_H

#include "analyse/graph.h"

// The loads that lead from that argument to the target.
typedef struct Route {
  uint32_t argument;
  uint32_t length;
  Op loads[2]; // each `from` has only the offset
} Route;

// NULL if the call is not of that kind.
const Route *route_of(Context *context, LLVMValueRef call);

// The targets that one object behind the argument leads to so far; NULL if that may be any.
const Set *follow_route(Graph *graph, const Route *route, Target object);

#endif
