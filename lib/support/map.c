#include "support/map.h"

#include "shim/shim.h"

#include <string.h>

struct MapEntry {
  uint64_t key, subkey;
  MapValue value;
  const void *bytes; // NULL in an unused entry; the key's text, where it has one
};

static uint64_t first_index(uint64_t key, uint64_t subkey) {
  return hash_mix(hash_mix(1, key), subkey);
}

// For a string of bytes, the key is its hash and the subkey its length.
static struct MapEntry *probe(const Map *map, uint64_t key, uint64_t subkey, const void *bytes) {
  for (uint64_t index = first_index(key, subkey);; index++) {
    struct MapEntry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->bytes || (entry->key == key && entry->subkey == subkey &&
                          (!bytes || memcmp(entry->bytes, bytes, subkey) == 0)))
      return entry;
  }
}

static void grow(Pool *pool, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 4 * old.capacity : 16;
  map->entries = pool_array(pool, struct MapEntry, map->capacity);
  for (const struct MapEntry *entry = old.entries; old.capacity--; entry++) {
    if (!entry->bytes)
      continue;
    uint64_t index = first_index(entry->key, entry->subkey);
    while (map->entries[index & (map->capacity - 1)].bytes)
      index++;
    map->entries[index & (map->capacity - 1)] = *entry;
  }
}

static MapValue *find_or_add(Pool *pool, Map *map, uint64_t key, uint64_t subkey,
                             const void *bytes) {
  if (map->count >= map->capacity / 4 * 3)
    grow(pool, map);
  struct MapEntry *entry = probe(map, key, subkey, bytes);
  if (!entry->bytes) {
    *entry = (struct MapEntry){key, subkey, {}, bytes ? pool_copy(pool, bytes, subkey) : ""};
    map->count++;
  }
  return &entry->value;
}

MapValue *map_at(Pool *pool, Map *map, uint64_t key, uint64_t subkey) {
  return find_or_add(pool, map, key, subkey, nullptr);
}

MapValue map_get(const Map *map, uint64_t key, uint64_t subkey) {
  return map->count ? probe(map, key, subkey, nullptr)->value : (MapValue){};
}

MapValue *map_at_bytes(Pool *pool, Map *map, const void *bytes, size_t count) {
  return find_or_add(pool, map, shim_hash(bytes, count), count, bytes);
}

MapValue map_get_bytes(const Map *map, const void *bytes, size_t count) {
  return map->count ? probe(map, shim_hash(bytes, count), count, bytes)->value : (MapValue){};
}
