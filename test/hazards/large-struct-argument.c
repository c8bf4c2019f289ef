// The stack has room for one copy of the argument, not for two.
// RUN: %clang -O2 -flto -fno-optimize-sibling-calls -fuse-ld=lld -fpass-plugin=%plugin %s -o %t
// RUN: %t
#include "../programs/Inputs/cases.h"

#include <pthread.h>

typedef struct {
  char cells[300000];
} Grid;

static Grid grid;

NOINLINE void visit(Grid copy, size_t count) {
  char *seen = filled(malloc(count), count, 1);
  write_bytes(copy.cells, count, 1);
  expect(holds(seen, count, copy.cells[3]));
  free(seen);
}

static void *start(void *unused) {
  visit(grid, hidden(SIZE));
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_attr_t attributes;
  expect(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 512 << 10));
  expect(!pthread_create(&thread, &attributes, start, NULL) && !pthread_join(thread, NULL));
  expect(!grid.cells[0]);
}
