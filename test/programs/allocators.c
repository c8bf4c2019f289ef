// Every C allocator, in a slot, in a guarded slot and in an arena.
// RUN: %compare %s --max-left 0
// RUN: %compare %s -Os -g -fPIC -fstack-protector-strong --max-left 0
#include "Inputs/cases.h"

#include <malloc.h>

static inline void *by_malloc(size_t size) { return malloc(size); }
static inline void *by_realloc(size_t size) { return realloc(malloc(8), size); }
static inline void *by_reallocarray(size_t size) { return reallocarray(NULL, size / 4, 4); }

static inline void *by_calloc(size_t size) {
  void *block = calloc(size / 4, 4);
  expect(holds(block, size, 0));
  return block;
}

static inline void *aligned(void *block) {
  expect(is_aligned(block, 64));
  return block;
}

static inline void *by_aligned_alloc(size_t size) { return aligned(aligned_alloc(64, size)); }
static inline void *by_memalign(size_t size) { return aligned(memalign(64, size)); }

static inline void *by_posix_memalign(size_t size) {
  void *block;
  expect(posix_memalign(&block, 64, size) == 0);
  return aligned(block);
}

static char letters[SIZE];

static inline void *by_strdup(size_t size) {
  char *copy = strdup(letters);
  expect(holds(copy, size - 1, 'a') && copy[size - 1] == 0);
  return copy;
}

static inline void *by_strndup(size_t size) {
  char *copy = strndup(letters, size - 1);
  expect(holds(copy, size - 1, 'a') && copy[size - 1] == 0);
  return copy;
}

static inline void finish(void *block, int value) {
  expect(is_aligned(block, 16) && holds(block, SIZE, value));
  free(block);
}

#define PLACEMENTS(allocate)                                                                       \
  CASE allocate##_slot(void) { finish(filled(allocate(SIZE), SIZE, 1), 1); }                       \
  CASE allocate##_guarded(void) { finish(filled(allocate(hidden(SIZE)), SIZE, 2), 2); }            \
  CASE allocate##_arena(void) {                                                                    \
    char *blocks[8];                                                                               \
    int count = (int)hidden(8);                                                                    \
    for (int i = 0; i < count; i++)                                                                \
      blocks[i] = filled(allocate(SIZE), SIZE, i);                                                 \
    for (int i = 0; i < count; i++)                                                                \
      finish(blocks[i], i);                                                                        \
  }
#define RUN(allocate) allocate##_slot(), allocate##_guarded(), allocate##_arena();
#define EACH_ALLOCATOR(use)                                                                        \
  use(by_malloc) use(by_calloc) use(by_realloc) use(by_reallocarray) use(by_aligned_alloc)         \
      use(by_memalign) use(by_posix_memalign) use(by_strdup) use(by_strndup)

EACH_ALLOCATOR(PLACEMENTS)

int main(void) {
  memset(letters, 'a', SIZE - 1);
  for (int round = 0; round < 3; round++) {
    EACH_ALLOCATOR(RUN)
  }
}
