// Constants, and the global variables whose contents the whole module lets us know.
#ifndef UNHEAP_ANALYSE_GLOBALS_H
#define UNHEAP_ANALYSE_GLOBALS_H

#include "analyse/graph.h"

Ref constant_ref(Graph *graph, LLVMValueRef constant);
// Gives a NODE_TABLE its cells. That waits for the first load, since tables lead to more tables.
void fill_table(Graph *graph, NodeId id);

#endif
