// Tarjan's algorithm, with its recursion on the heap.
#include "support/scc.h"

typedef struct {
  uint32_t entered, lowest, next_edge;
  bool is_assigned, has_self_edge;
} Vertex;

typedef struct {
  Pool *pool;
  const Indices *successors;
  Vertex *vertices;
  Indices path, waiting;
  uint32_t clock;
  Components found;
} Search;

static void enter(Search *search, uint32_t index) {
  search->vertices[index].entered = search->vertices[index].lowest = ++search->clock;
  push(search->pool, search->path, index);
}

static void leave(Search *search, uint32_t index) {
  const Vertex *vertex = &search->vertices[index];
  push(search->pool, search->waiting, index);
  if (vertex->lowest != vertex->entered)
    return;
  Indices *waiting = &search->waiting;
  uint32_t count = 0;
  while (waiting->count &&
         search->vertices[waiting->at[waiting->count - 1]].entered >= vertex->entered) {
    search->vertices[pop(*waiting)].is_assigned = true;
    count++;
  }
  uint32_t *members = pool_copy(search->pool, waiting->at + waiting->count, count * sizeof index);
  push(search->pool, search->found,
       (Component){{members, count, count}, count > 1 || vertex->has_self_edge});
}

static void step(Search *search) {
  uint32_t index = search->path.at[search->path.count - 1];
  Vertex *vertex = &search->vertices[index];
  if (vertex->next_edge == search->successors[index].count) {
    leave(search, pop(search->path));
    return;
  }
  uint32_t next = search->successors[index].at[vertex->next_edge];
  const Vertex *successor = &search->vertices[next];
  if (!successor->entered) {
    enter(search, next); // the same edge is looked at again on the way back
    return;
  }
  if (!successor->is_assigned && successor->lowest < vertex->lowest)
    vertex->lowest = successor->lowest;
  vertex->has_self_edge |= next == index;
  vertex->next_edge++;
}

Components find_components(Pool *pool, const Indices *successors, uint32_t count, Indices roots) {
  Search search = {
      .pool = pool, .successors = successors, .vertices = pool_array(pool, Vertex, count)};
  each (root, roots) {
    if (!search.vertices[*root].entered)
      enter(&search, *root);
    while (search.path.count)
      step(&search);
  }
  return search.found;
}
