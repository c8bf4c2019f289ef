// An arena is a header, a map with a byte for each 16-byte cell of the buffer, and then the blocks.
// Places and lengths are counted in cells from the start of the buffer, so 0 can mean "none".
//
// Every cell after the map belongs to one of:
//   the gap        [top, limit), from which blocks are bumped
//   a live block   its length is in the map, at its first and its last cell
//   a freed block  marked like a live one. It waits on one list until the gap runs out, and then
//                  on the list of its class, for a request of the same length
//   a hole         freed blocks, merged when nothing else would serve; marked HOLE at both ends
// Only the ends of blocks and holes are ever read from the map, so it needs no clearing.
#include "runtime/runtime.h"

#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SLOW_PATH __attribute__((noinline)) static

enum {
  CELL = ARENA_ALIGNMENT,
  LONG = 254, // a block of at least this many cells; the next two bytes of the map say how many
  HOLE = 255,
  CLASSES = 13,  // one for each length below this; longer blocks share class 0
  PATIENCE = 64, // requests that a crowded arena refuses before it merges blocks again
};

struct Arena {
  uint32_t top;
  uint32_t live;    // blocks
  uint16_t freed;   // the newest freed block
  uint16_t holes;   // the newest hole
  uint16_t longest; // no hole is longer
  bool sorted;      // whether `classes` is in use
  uint8_t patience;
  uint16_t limit;
  uint16_t first; // the cell after the map
  uint16_t bytes;
  uint16_t classes[CLASSES];
  uint8_t map[];
};

typedef uint16_t __attribute__((may_alias)) Link;

// What a free cell holds. A freed block uses only `next`; a hole's last cell only `length`.
typedef struct __attribute__((may_alias)) {
  Link next, previous;
  uint16_t length;
} Links;

_Static_assert(LARGEST_ARENA <= UINT16_MAX, "sizes are kept in 16 bits");

static size_t cells_for(size_t size) { return (size - 1) / CELL + 1; }
static void *address_of(Arena *arena, size_t cell) { return (char *)arena + cell * CELL; }
static Links *links(Arena *arena, size_t cell) { return address_of(arena, cell); }

static size_t offset_of(const Arena *arena, const void *block) {
  return (uintptr_t)block - (uintptr_t)arena;
}

// The next user of a block may store another type there. Without this, type-based alias analysis
// could move the last user's accesses past those stores.
static void forget_type(void *block) { __asm__ volatile("" : : "r"(block) : "memory"); }

static void mark_block(Arena *arena, size_t start, size_t length) {
  uint8_t *marks = &arena->map[start];
  marks[0] = marks[length - 1] = length < LONG ? length : LONG;
  if (length >= LONG) {
    marks[1] = (uint8_t)length;
    marks[2] = length >> 8;
  }
}

static size_t block_length(const Arena *arena, size_t start) {
  const uint8_t *marks = &arena->map[start];
  return LIKELY(marks[0] < LONG) ? marks[0] : marks[1] | (size_t)marks[2] << 8;
}

static void *bump(Arena *arena, size_t length) {
  size_t start = arena->top;
  arena->top = start + length;
  arena->live++;
  mark_block(arena, start, length);
  void *block = address_of(arena, start);
  // Lets the caller's test for NULL fold away.
  if (!block)
    __builtin_unreachable();
  return block;
}

static void release(Arena *arena, size_t start) {
  // A LONG block passes this test only if LONG is its true length.
  if (start + arena->map[start] == arena->top) {
    arena->top = start;
  } else {
    links(arena, start)->next = arena->freed;
    arena->freed = start;
  }
}

// Cuts a block in two after `length` cells.
static void split(Arena *arena, size_t start, size_t length) {
  mark_block(arena, start + length, block_length(arena, start) - length);
  mark_block(arena, start, length);
}

static void reset(Arena *arena) {
  arena->top = arena->first;
  arena->limit = arena->bytes / CELL;
  arena->freed = arena->holes = arena->longest = arena->patience = 0;
  arena->sorted = false;
}

// Holes

// The length of the hole that ends just before `cell`, or 0.
static size_t hole_before(Arena *arena, size_t cell) {
  return cell > arena->first && arena->map[cell - 1] == HOLE ? links(arena, cell - 1)->length : 0;
}

// The length of the hole that starts at `cell`, or 0.
static size_t hole_at(Arena *arena, size_t cell) {
  return cell < arena->bytes / CELL && arena->map[cell] == HOLE ? links(arena, cell)->length : 0;
}

static void unlink_hole(Arena *arena, size_t start) {
  Links hole = *links(arena, start);
  if (hole.previous)
    links(arena, hole.previous)->next = hole.next;
  else
    arena->holes = hole.next;
  if (hole.next)
    links(arena, hole.next)->previous = hole.previous;
}

typedef struct {
  size_t start, end;
} Span;

// Widens a span over the holes on either side of it, which cease to be holes.
static Span absorb_holes(Arena *arena, Span span) {
  size_t before = hole_before(arena, span.start), after = hole_at(arena, span.end);
  if (before)
    unlink_hole(arena, span.start - before);
  if (after)
    unlink_hole(arena, span.end);
  return (Span){span.start - before, span.end + after};
}

static void add_hole(Arena *arena, Span span) {
  span = absorb_holes(arena, span);
  size_t length = span.end - span.start;
  arena->map[span.start] = arena->map[span.end - 1] = HOLE;
  links(arena, span.end - 1)->length = length;
  *links(arena, span.start) = (Links){.next = arena->holes, .length = length};
  if (arena->holes)
    links(arena, arena->holes)->previous = span.start;
  arena->holes = span.start;
  if (length > arena->longest)
    arena->longest = length;
}

// The map says nothing about the gap, so this comes before any other add_hole.
static void close_gap(Arena *arena) {
  if (arena->top < arena->limit)
    add_hole(arena, (Span){arena->top, arena->limit});
  arena->top = arena->limit = 0;
}

// Makes the first hole that is long enough the new gap, and takes from it.
static void *take_from_holes(Arena *arena, size_t length) {
  size_t longest = 0;
  for (size_t start = arena->holes; start; start = links(arena, start)->next) {
    size_t found = links(arena, start)->length;
    if (found >= length) {
      unlink_hole(arena, start);
      arena->top = start;
      arena->limit = start + found;
      return bump(arena, length);
    }
    if (found > longest)
      longest = found;
  }
  arena->longest = longest;
  return NULL;
}

// Freed blocks

static void sort_freed(Arena *arena) {
  if (!arena->sorted)
    __builtin_memset(arena->classes, 0, sizeof arena->classes);
  arena->sorted = true;
  for (size_t start = arena->freed, next; start; start = next) {
    size_t mark = arena->map[start];
    uint16_t *class = &arena->classes[mark < CLASSES ? mark : 0];
    next = links(arena, start)->next;
    links(arena, start)->next = *class;
    *class = start;
  }
  arena->freed = 0;
}

// Blocks that were freed in the order of their allocation are neighbours. Joining them is cheaper
// than sorting them, and lets bumping resume.
static void join_freed(Arena *arena) {
  for (Link *link = &arena->freed; *link;) {
    size_t start = *link, end = start + block_length(arena, start), next;
    while ((next = links(arena, start)->next) && next + arena->map[next] == start)
      start = next;
    mark_block(arena, start, end - start);
    *link = start;
    link = &links(arena, start)->next;
  }
}

// Turns all free space into holes.
SLOW_PATH void merge_freed(Arena *arena) {
  close_gap(arena);
  sort_freed(arena);
  for (size_t class = 0; class < CLASSES; class++) {
    for (size_t start = arena->classes[class], next; start; start = next) {
      next = links(arena, start)->next;
      add_hole(arena, (Span){start, start + block_length(arena, start)});
    }
  }
  arena->sorted = false;
}

static size_t pop_class(Arena *arena, size_t class) {
  size_t start = arena->classes[class];
  arena->classes[class] = links(arena, start)->next;
  arena->live++;
  return start;
}

SLOW_PATH void *split_or_merge(Arena *arena, size_t length) {
  // Merging is slow and empties the classes. Put it off, unless it will yield a long gap.
  if (arena->sorted && !arena->classes[0]) {
    for (size_t class = length + 1; class < CLASSES; class++) {
      if (arena->classes[class]) {
        size_t start = pop_class(arena, class);
        split(arena, start, length);
        release(arena, start + length);
        return address_of(arena, start);
      }
    }
  }
  merge_freed(arena);
  void *block = take_from_holes(arena, length);
  // Merging at every request would make a workload that overflows slower than the heap alone.
  if (!block && arena->longest < arena->bytes / CELL / 8)
    arena->patience = PATIENCE;
  return block;
}

SLOW_PATH void *take_from_freed(Arena *arena, size_t length) {
  if (arena->freed) {
    if (!arena->sorted)
      join_freed(arena);
    sort_freed(arena);
  }
  if (arena->sorted && length < CLASSES && arena->classes[length])
    return address_of(arena, pop_class(arena, length));
  if (arena->patience) {
    arena->patience--;
    return NULL;
  }
  bool can_merge = arena->sorted || hole_before(arena, arena->top);
  return can_merge ? split_or_merge(arena, length) : NULL;
}

SLOW_PATH void *search(Arena *arena, size_t length) {
  close_gap(arena);
  void *block = take_from_holes(arena, length);
  return block ? block : take_from_freed(arena, length);
}

// The steps are separate functions so that the usual answers need no frame.
SLOW_PATH void *take_slowly(Arena *arena, size_t size) {
  if (size - 1 >= arena->bytes)
    return NULL;
  size_t length = cells_for(size);
  if (arena->top + length <= arena->limit)
    return bump(arena, length);
  return length <= arena->longest ? search(arena, length) : take_from_freed(arena, length);
}

// Resizing

// Grows a block over the free space on either side of it.
static void *spread(Arena *arena, Span old, size_t length) {
  merge_freed(arena);
  size_t old_length = old.end - old.start;
  if (hole_before(arena, old.start) + old_length + hole_at(arena, old.end) < length)
    return NULL;
  Span room = absorb_holes(arena, old);
  arena->top = room.start + length;
  arena->limit = room.end;
  mark_block(arena, room.start, length);
  return __builtin_memmove(address_of(arena, room.start), address_of(arena, old.start),
                           old_length * CELL);
}

// The interface

void __unheap_open(Arena *arena, size_t bytes) {
  arena->live = 0;
  arena->first = cells_for(sizeof(Arena) + bytes / CELL);
  arena->bytes = bytes;
  reset(arena);
}

Arena *__unheap_empty(void) {
  static const _Alignas(ARENA_ALIGNMENT) Arena empty;
  return (Arena *)&empty;
}

void *__unheap_take(Arena *arena, size_t size) {
  size_t length = cells_for(size);
  if (LIKELY(size - 1 < (size_t)(LONG - 1) * CELL)) {
    if (LIKELY(arena->top + length <= arena->limit))
      return bump(arena, length);
    // An arena that only fills, and the empty one, refuse without a call.
    if (!(arena->freed | arena->holes | arena->sorted))
      return NULL;
  }
  return take_slowly(arena, size);
}

void *__unheap_take_aligned(Arena *arena, size_t size, size_t alignment) {
  if (__builtin_popcountl(alignment) != 1)
    return NULL;
  if (alignment <= CELL)
    return __unheap_take(arena, size);
  if (size - 1 >= LARGEST_ARENA)
    return NULL;
  char *block = take_slowly(arena, size + alignment - CELL);
  if (!block)
    return NULL;
  size_t padding = -(uintptr_t)block & (alignment - 1);
  if (padding) {
    size_t start = offset_of(arena, block) / CELL;
    split(arena, start, padding / CELL);
    release(arena, start);
  }
  return __unheap_resize(arena, block + padding, size);
}

bool __unheap_holds(const Arena *arena, const void *block) {
  return offset_of(arena, block) < arena->bytes;
}

bool __unheap_give(Arena *arena, void *block) {
  if (!LIKELY(__unheap_holds(arena, block)))
    return false;
  forget_type(block);
  // Starting afresh means that one round of an owner's loop cannot fragment the next.
  if (--arena->live == 0)
    reset(arena);
  else
    release(arena, offset_of(arena, block) / CELL);
  return true;
}

void *__unheap_resize(Arena *arena, void *block, size_t size) {
  if (size - 1 >= arena->bytes)
    return NULL;
  forget_type(block);
  size_t start = offset_of(arena, block) / CELL;
  size_t old_length = block_length(arena, start), length = cells_for(size);
  if (start + old_length == arena->top && start + length <= arena->limit) {
    arena->top = start + length;
    mark_block(arena, start, length);
    return block;
  }
  if (length < old_length) {
    split(arena, start, length);
    release(arena, start + length);
  }
  if (length <= old_length)
    return block;

  void *moved = take_slowly(arena, size);
  if (!moved)
    return spread(arena, (Span){start, start + old_length}, length);
  __unheap_move_out(arena, block, moved, size);
  return moved;
}

void __unheap_move_out(Arena *arena, void *block, void *to, size_t size) {
  size_t held = block_length(arena, offset_of(arena, block) / CELL) * CELL;
  __builtin_memcpy(to, block, size < held ? size : held);
  __unheap_give(arena, block);
}
