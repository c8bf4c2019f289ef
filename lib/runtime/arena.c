// An arena is a header, a map with a byte for each 16-byte cell of the buffer, and then the blocks.
// Places and lengths are counted in cells from the start of the buffer.
//
// Blocks are bumped from the gap [top, limit), and the map holds each one's length at its first
// cell. Freeing only sets a bit there. When the gap runs out, a sweep walks on through the blocks
// and makes the next long enough run of freed ones the new gap. Only first cells are ever read from
// the map, so it needs no clearing.
#include "runtime/runtime.h"

#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SLOW_PATH __attribute__((noinline, minsize))

enum {
  CELL = ARENA_ALIGNMENT,
  LONG = 0x7f, // a block of at least this many cells; the next two bytes of the map say how many
  FREED = 0x80,
};

// Sweeps are paid for by frees, so that a crowded arena costs little more than the heap alone.
enum { EARNED_BY_FREE = 32, EARNED_BY_REFUSAL = 2, COST_OF_LIVE_BLOCK = 8, MOST_CREDIT = 8191 };

struct Arena {
  uint32_t top, limit;
  int32_t credit; // 0 until something is freed; odd after a sweep, and so never 0 again
  uint16_t bytes;
  bool has_spilled;
  uint8_t map[];
};

static size_t cells_for(size_t size) { return (size + CELL - 1) / CELL; }
static size_t first_cell(size_t bytes) { return cells_for(sizeof(Arena) + bytes / CELL); }

static size_t offset_of(const Arena *arena, const void *block) {
  return (uintptr_t)block - (uintptr_t)arena;
}

// Memory's next user may store another type there. Without a barrier, type-based alias analysis
// could move the last user's accesses past those stores.
static void forget_types(const void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

SLOW_PATH static void mark(Arena *arena, size_t start, size_t length, uint8_t state) {
  uint8_t *marks = &arena->map[start];
  marks[0] = state | (length < LONG ? length : LONG);
  if (length >= LONG) {
    marks[1] = (uint8_t)length;
    marks[2] = (uint8_t)(length >> 8);
  }
}

static size_t length_at(const Arena *arena, size_t start) {
  const uint8_t *marks = &arena->map[start];
  size_t length = marks[0] & ~FREED;
  return LIKELY(length < LONG) ? length : marks[1] | (size_t)marks[2] << 8;
}

// Frees all but the first `length` cells of a block.
static void shorten(Arena *arena, size_t start, size_t length) {
  size_t held = length_at(arena, start);
  if (held == length)
    return;
  mark(arena, start + length, held - length, FREED);
  mark(arena, start, length, 0);
  arena->credit += EARNED_BY_FREE;
}

// Looks for a new gap of at least `length` cells, from `start` to the end.
static bool sweep(Arena *arena, size_t start, size_t length) {
  size_t end = arena->bytes / CELL;
  for (size_t cell = start; start < end; cell = start) {
    while (cell < end && arena->map[cell] & FREED) {
      // Blocks come in runs of one length. Stepping by it saves waiting for each load.
      uint8_t marked = arena->map[cell];
      size_t step = length_at(arena, cell);
      do
        cell += step;
      while (step < LONG && cell < end && arena->map[cell] == marked);
    }
    if (cell - start >= length) {
      arena->top = (uint32_t)start;
      arena->limit = (uint32_t)cell;
      return true;
    }
    start = cell < end ? cell + length_at(arena, cell) : end;
    arena->credit -= COST_OF_LIVE_BLOCK;
  }
  return false;
}

__attribute__((noinline)) static bool find_gap(Arena *arena, size_t length) {
  forget_types(arena);
  arena->credit = arena->credit < MOST_CREDIT ? arena->credit | 1 : MOST_CREDIT;
  if (arena->top < arena->limit)
    mark(arena, arena->top, arena->limit - arena->top, FREED);
  size_t first = first_cell(arena->bytes);
  for (size_t start = arena->top; !sweep(arena, start, length); start = first)
    if (start == first)
      return false;
  return true;
}

// The caller turns to the heap. The empty arena says so from the start, and is never written to.
static void *refuse(Arena *arena) {
  if (!arena->has_spilled)
    arena->has_spilled = true;
  return nullptr;
}

SLOW_PATH static void *search(Arena *arena, size_t size) {
  if (size - 1 >= arena->bytes)
    return refuse(arena);
  size_t length = cells_for(size);
  if (arena->top + length > arena->limit) {
    if (arena->credit < 0)
      arena->credit += EARNED_BY_REFUSAL;
    if (arena->credit <= 0 || !find_gap(arena, length))
      return refuse(arena);
  }
  size_t start = arena->top;
  arena->top += length;
  mark(arena, start, length, 0);
  return (char *)arena + start * CELL;
}

void __unheap_open(Arena *arena, size_t bytes) {
  *arena = (Arena){.top = first_cell(bytes), .limit = bytes / CELL, .bytes = bytes};
}

Arena *__unheap_empty(void) {
  static const Arena empty = {.has_spilled = true};
  return (Arena *)&empty;
}

Arena *__unheap_claim(void *buffer, size_t bytes) {
  if (!bytes)
    return __unheap_empty();
  __unheap_enter(buffer, bytes);
  __unheap_open(buffer, bytes);
  return buffer;
}

void __unheap_release(Arena *arena) {
  if (arena->bytes)
    __unheap_leave(arena);
}

static bool is_short(size_t size) { return size - 1 < (size_t)(LONG - 1) * CELL; }

// Makes a short block at `start` the newest one. Returns false if the gap ends too soon.
static bool bump(Arena *arena, uint32_t start, size_t size) {
  uint32_t length = (uint32_t)cells_for(size);
  if (!LIKELY(is_short(size) && start + length <= arena->limit))
    return false;
  arena->top = start + length;
  arena->map[start] = (uint8_t)length;
  return true;
}

void *__unheap_take_quickly(Arena *arena, size_t size) {
  uint32_t start = arena->top;
  return bump(arena, start, size) ? (char *)arena + (size_t)start * CELL : nullptr;
}

void *__unheap_take_slowly(Arena *arena, size_t size) {
  bool is_full = is_short(size) && !arena->credit && arena->has_spilled;
  return is_full ? nullptr : search(arena, size);
}

void *__unheap_take(Arena *arena, size_t size) {
  void *block = __unheap_take_quickly(arena, size);
  return LIKELY(block) ? block : search(arena, size);
}

SLOW_PATH void *__unheap_take_aligned(Arena *arena, size_t size, size_t alignment) {
  if (__builtin_popcountl(alignment) != 1 || size - 1 >= LARGEST_ARENA)
    return refuse(arena);
  char *block = search(arena, size + (alignment > CELL ? alignment - CELL : 0));
  if (!block)
    return nullptr;
  size_t start = offset_of(arena, block) / CELL;
  size_t padding = (-(uintptr_t)block & (alignment - 1)) / CELL;
  if (padding) {
    mark(arena, start + padding, length_at(arena, start) - padding, 0);
    mark(arena, start, padding, 0);
    __unheap_give(arena, block);
  }
  shorten(arena, start + padding, cells_for(size));
  return block + padding * CELL;
}

bool __unheap_holds(const Arena *arena, const void *block) {
  return offset_of(arena, block) < arena->bytes;
}

bool __unheap_has_spilled(const Arena *arena) { return arena->has_spilled; }

size_t __unheap_used(const Arena *arena) {
  size_t used = first_cell(arena->bytes);
  for (size_t cell = used, length; cell < arena->bytes / CELL; cell += length) {
    bool is_gap = cell == arena->top && cell < arena->limit;
    length = is_gap ? arena->limit - cell : length_at(arena, cell);
    if (!is_gap && !(arena->map[cell] & FREED))
      used += length;
  }
  return used * CELL;
}

bool __unheap_give(Arena *arena, void *block) {
  if (!LIKELY(__unheap_holds(arena, block)))
    return false;
  arena->map[offset_of(arena, block) / CELL] |= FREED;
  arena->credit += EARNED_BY_FREE;
  return true;
}

SLOW_PATH void *__unheap_resize(Arena *arena, void *block, size_t size) {
  if (size - 1 >= arena->bytes)
    return refuse(arena);
  forget_types(block);
  size_t start = offset_of(arena, block) / CELL;
  size_t held = length_at(arena, start), length = cells_for(size);
  if (start + held == arena->top && start + length <= arena->limit) {
    arena->top = (uint32_t)(start + length);
    mark(arena, start, length, 0);
    return block;
  }
  if (length <= held) {
    shorten(arena, start, length);
    return block;
  }
  void *moved = search(arena, size);
  if (moved)
    __unheap_move_out(arena, block, moved, size);
  return moved;
}

bool __unheap_extend(Arena *arena, void *block, size_t size) {
  if (!__unheap_holds(arena, block))
    return false;
  uint32_t start = (uint32_t)(offset_of(arena, block) / CELL), held = arena->map[start];
  if (start + held != arena->top || held > cells_for(size) || !bump(arena, start, size))
    return false;
  // The result is a new object, and may be given another type.
  forget_types(block);
  return true;
}

SLOW_PATH void __unheap_move_out(Arena *arena, void *block, void *to, size_t size) {
  size_t held = length_at(arena, offset_of(arena, block) / CELL) * CELL;
  __unheap_give(arena, block);
  __builtin_memcpy(to, block, size < held ? size : held);
}
