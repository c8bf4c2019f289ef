#include "support/pool.h"

#include "shim/shim.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20, GRAIN = 8 };

struct PoolChunk {
  struct PoolChunk *previous;
  alignas(GRAIN) char bytes[];
};

static void add_chunk(Pool *pool, size_t needed) {
  size_t bytes = pool->total < LARGEST_CHUNK ? pool->total + SMALLEST_CHUNK : LARGEST_CHUNK;
  if (bytes < needed)
    bytes = needed;
  struct PoolChunk *chunk = shim_malloc(sizeof *chunk + bytes);
  chunk->previous = pool->chunks;
  *pool = (Pool){chunk, chunk->bytes, bytes, pool->total + bytes};
}

static void *take(Pool *pool, size_t bytes) {
  bytes = (bytes + GRAIN - 1) / GRAIN * GRAIN;
  if (bytes >= pool->left)
    add_chunk(pool, bytes);
  pool->next += bytes;
  pool->left -= bytes;
  return pool->next - bytes;
}

void *pool_alloc(Pool *pool, size_t bytes) { return memset(take(pool, bytes), 0, bytes); }

void *pool_copy(Pool *pool, const void *source, size_t bytes) {
  void *copy = take(pool, bytes);
  return bytes ? memcpy(copy, source, bytes) : copy;
}

void *pool_grow(Pool *pool, const void *items, uint32_t *capacity, size_t item_bytes) {
  size_t used = *capacity * item_bytes;
  *capacity = *capacity ? 2 * *capacity : 2;
  void *grown = take(pool, *capacity * item_bytes);
  return used ? memcpy(grown, items, used) : grown;
}

char *pool_printf(Pool *pool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t bytes = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = take(pool, bytes);
  va_start(arguments, format);
  vsnprintf(text, bytes, format, arguments);
  va_end(arguments);
  return text;
}

void pool_release(Pool *pool) {
  for (struct PoolChunk *chunk = pool->chunks, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    free(chunk);
  }
  *pool = (Pool){};
}
