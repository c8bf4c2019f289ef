// RUN: %clang -O2 %s %runtime -o %t && %t
#include "Inputs/expect.h"
#include "runtime/runtime.h"

#include <stdint.h>
#include <string.h>

enum { BYTES = 4096, ROOM = 3792, CELLS = ROOM / ARENA_ALIGNMENT };

static _Alignas(4096) char buffer[LARGEST_ARENA];
static Arena *const arena = (Arena *)buffer;

static void open_arena(size_t bytes) {
  memset(buffer, 0xff, sizeof buffer);
  __unheap_open(arena, bytes);
}

static char *take(size_t size) { return __unheap_take(arena, size); }
static void give(void *block) { expect(__unheap_give(arena, block)); }

static void refuses_impossible_sizes(void) {
  open_arena(BYTES);
  char *block = take(1);
  const size_t sizes[] = {0, ROOM + 1, 1 << 16, (size_t)1 << 36, SIZE_MAX - 15, SIZE_MAX};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    expect(!take(sizes[i]));
    expect(!__unheap_take_aligned(arena, sizes[i], 64));
    expect(!__unheap_resize(arena, block, sizes[i]));
  }
  expect(take(ROOM - 16) == block + 16);
}

static void serves_all_the_room(void) {
  for (size_t bytes = SMALLEST_ARENA; bytes <= LARGEST_ARENA; bytes += ARENA_ALIGNMENT) {
    open_arena(bytes);
    size_t size = bytes - bytes / 16 - 64;
    char *block = take(size);
    expect(block && block + size <= buffer + bytes);
  }
}

static void holds_only_its_own(void) {
  open_arena(BYTES);
  char elsewhere;
  expect(__unheap_holds(arena, take(ROOM) + ROOM - 1));
  expect(!__unheap_holds(arena, buffer + BYTES));
  expect(!__unheap_give(arena, NULL));
  expect(!__unheap_give(arena, &elsewhere));
}

// The empty arena is in read-only memory, so a write would crash.
static void empty_has_nothing(void) {
  Arena *empty = __unheap_empty();
  expect(!__unheap_take(empty, 1));
  expect(!__unheap_take_aligned(empty, 1, 64));
  expect(!__unheap_holds(empty, empty));
  expect(!__unheap_give(empty, NULL));
}

static void reuses_the_newest_block(void) {
  open_arena(BYTES);
  take(1);
  char *block = take(100);
  give(block);
  expect(take(200) == block);
}

static void starts_afresh_when_all_is_free(void) {
  open_arena(BYTES);
  char *first = take(1000), *second = take(500);
  give(first);
  give(second);
  expect(take(16) == first);
  expect(take(ROOM - 16));
}

static void merges_freed_blocks(void) {
  open_arena(BYTES);
  char *blocks[CELLS];
  for (int i = 0; i < CELLS; i++)
    expect((blocks[i] = take(16)));
  expect(!take(1));
  for (int i = 1; i < CELLS; i += 2)
    give(blocks[i]);
  expect(!take(17));
  for (int i = 2; i < CELLS; i += 2)
    give(blocks[i]);
  // It was crowded a moment ago, so it does not look again at once.
  char *whole = NULL;
  for (int tries = 0; tries < 100 && !whole; tries++)
    whole = take(ROOM - 16);
  expect(whole == blocks[1]);
}

static void resizes(void) {
  open_arena(BYTES);
  char *before = take(1500), *block = take(5);
  memcpy(block, "text", 5);
  expect(__unheap_resize(arena, block, 2000) == block);
  expect(!__unheap_resize(arena, block, 3000));
  give(before);
  block = __unheap_resize(arena, block, ROOM);
  expect(block == before && strcmp(block, "text") == 0);
  expect(__unheap_resize(arena, block, 16) == block);
  expect(take(ROOM - 16));
}

static void moves_out(void) {
  open_arena(BYTES);
  char to[] = "......";
  char *block = memcpy(take(7), "abcdef", 7);
  __unheap_move_out(arena, block, to, 3);
  expect(strcmp(to, "abc...") == 0);
  expect(take(ROOM));
}

static void aligns(void) {
  open_arena(BYTES);
  expect(!__unheap_take_aligned(arena, 8, 0));
  expect(!__unheap_take_aligned(arena, 8, 12));
  expect(!__unheap_take_aligned(arena, 8, (size_t)1 << 63));
  expect(__unheap_take_aligned(arena, 8, 1024) == buffer + 1024);
}

int main(void) {
  refuses_impossible_sizes();
  serves_all_the_room();
  holds_only_its_own();
  empty_has_nothing();
  reuses_the_newest_block();
  starts_afresh_when_all_is_free();
  merges_freed_blocks();
  resizes();
  moves_out();
  aligns();
}
