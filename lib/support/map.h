// A hash map from two words to one. It cannot be iterated, so no result depends on addresses.
#ifndef UNHEAP_SUPPORT_MAP_H
#define UNHEAP_SUPPORT_MAP_H

#include "support/pool.h"

typedef union {
  void *pointer;
  uint64_t number;
} MapValue;

// A zeroed Map is empty and ready.
typedef struct {
  struct MapEntry *entries;
  uint32_t count, capacity;
} Map;

// The value for a key, added as zero if the key is new. Valid until the next key is added.
MapValue *map_at(Pool *pool, Map *map, uint64_t key, uint64_t subkey);
// The value for a key, or zero.
MapValue map_get(const Map *map, uint64_t key, uint64_t subkey);
// The same for a string of bytes, which is copied if it is new.
MapValue *map_at_bytes(Pool *pool, Map *map, const void *bytes, size_t count);
MapValue map_get_bytes(const Map *map, const void *bytes, size_t count);

static inline uint64_t key_of(const void *pointer) { return (uintptr_t)pointer; }

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

#endif
