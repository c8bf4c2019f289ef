// Memory with one lifetime, and the growable array that lives in it.
#ifndef UNHEAP_SUPPORT_POOL_H
#define UNHEAP_SUPPORT_POOL_H

#include <stddef.h>
#include <stdint.h>

// A zeroed Pool is empty and ready.
typedef struct {
  struct PoolChunk *chunks;
  char *next;
  size_t left, total;
} Pool;

// Returns zeroed memory, never NULL.
void *pool_alloc(Pool *pool, size_t bytes);
void *pool_copy(Pool *pool, const void *source, size_t bytes);
[[gnu::format(printf, 2, 3)]] char *pool_printf(Pool *pool, const char *format, ...);
void pool_release(Pool *pool);

#define pool_array(pool, Type, count) ((Type *)pool_alloc(pool, sizeof(Type) * (count)))
#define pool_new(pool, Type, ...) ((Type *)pool_copy(pool, &(Type){__VA_ARGS__}, sizeof(Type)))

// A zeroed Vec is empty and ready. Growing one moves its items.
#define Vec(Type)                                                                                  \
  struct {                                                                                         \
    Type *at;                                                                                      \
    uint32_t count, capacity;                                                                      \
  }

void *pool_grow(Pool *pool, const void *items, uint32_t *capacity, size_t item_bytes);

#define push(pool, vec, ...)                                                                       \
  do {                                                                                             \
    typeof(*(vec).at) pushed_ = __VA_ARGS__;                                                       \
    if ((vec).count == (vec).capacity)                                                             \
      (vec).at = (typeof((vec).at))pool_grow(pool, (const void *)(vec).at, &(vec).capacity,        \
                                             sizeof(typeof(pushed_)));                             \
    (vec).at[(vec).count++] = pushed_;                                                             \
  } while (0)

// Moves the items to another pool.
#define relocate(pool, vec)                                                                        \
  ((vec).capacity = (vec).count,                                                                   \
   (vec).at = pool_copy(pool, (vec).at, (vec).count * sizeof *(vec).at))

#define pop(vec) ((vec).at[--(vec).count])

// Visits the items that the Vec holds when the loop starts. Pushing meanwhile is safe, because a
// pool keeps the old storage, but then writes through `item` are lost.
#define each(item, vec)                                                                            \
  for (typeof(*(vec).at) *item = (vec).at, *item##_end_ = item ? item + (vec).count : item;        \
       item != item##_end_; item++)

#define countof(array) (sizeof(array) / sizeof *(array))

#endif
