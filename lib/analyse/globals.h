// Constants, and the global variables whose contents the whole module lets us know.
#ifndef UNHEAP_ANALYSE_GLOBALS_H
#define UNHEAP_ANALYSE_GLOBALS_H

#include "analyse/graph.h"

Ref constant_ref(Graph *graph, LLVMValueRef constant);
// The copy of an inline function that runs may be another unit's, and hand out the address of that
// unit's own static, hidden or inline function. A call through it would then find no clone.
bool may_differ_between_copies(Graph *graph, LLVMValueRef function, const Node *node);
// Gives a NODE_TABLE its cells. That waits for the first load, since tables lead to more tables.
void fill_table(Graph *graph, NodeId id);

#endif
