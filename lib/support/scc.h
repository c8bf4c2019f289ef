// Strongly connected components of a directed graph, for call graphs and control flow alike.
#ifndef UNHEAP_SUPPORT_SCC_H
#define UNHEAP_SUPPORT_SCC_H

#include "support/pool.h"

typedef Vec(uint32_t) Indices;

typedef struct {
  Indices members; // in the order in which the search left them
  bool is_cycle;
} Component;

typedef Vec(Component) Components;

// The components that `roots` reach, each after all that it leads to.
Components find_components(Pool *pool, const Indices *successors, uint32_t count, Indices roots);

#endif
