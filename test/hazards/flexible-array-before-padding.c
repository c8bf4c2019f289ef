// Padding follows the flexible array of an aligned struct, so it does not look like a last member.
// RUN: %compare %s
// RUN: %compare %s -DLENGTH=1
// RUN: %compare %s -DLENGTH=0 -DMARKER
#include "../programs/Inputs/cases.h"

#ifndef LENGTH
#define LENGTH
#endif

typedef struct {
  _Alignas(128) size_t used;
  char data[LENGTH];
#ifdef MARKER
  long words[4];
#endif
} Queue;

Queue *queue;

NOINLINE void put(Queue *to, const void *item, size_t size) {
  memcpy(&to->data[to->used], item, size);
  to->used += size;
}

CASE make(void) {
  char *blocks[] = {NULL, new_block(1)};
  put(queue, (const void *)blocks, sizeof blocks);
}

int main(void) {
  char *blocks[2];
  queue = aligned_alloc(_Alignof(Queue), 1024);
  queue->used = 0;
  make();
  memcpy((void *)blocks, (char *)queue + sizeof queue->used, sizeof blocks);
  expect_alive(blocks[1], 1);
  free(queue);
}
