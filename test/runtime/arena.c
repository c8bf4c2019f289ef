// RUN: %clang -O2 %s %runtime -o %t && %t
#include "Inputs/expect.h"
#include "runtime/runtime.h"

#include <stdint.h>
#include <string.h>

enum { BYTES = 4096, ROOM = 3824, CELLS = ROOM / ARENA_ALIGNMENT };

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

static void remembers_each_refusal(void) {
  for (int way = 0; way < 6; way++) {
    open_arena(BYTES);
    char *block = take(ROOM - 16);
    expect(!__unheap_has_spilled(arena));
    expect(!(way == 0   ? take(0)
             : way == 1 ? take(17)
             : way == 2 ? __unheap_take_slowly(arena, 17)
             : way == 3 ? __unheap_take_aligned(arena, 8, 12)
             : way == 4 ? __unheap_resize(arena, block, BYTES)
                        : __unheap_resize(arena, block, SIZE_MAX)));
    expect(__unheap_has_spilled(arena));
  }
}

static void extends_only_the_newest(void) {
  open_arena(BYTES);
  char *older = take(32), *block = take(32), elsewhere;
  expect(!__unheap_extend(arena, older, 48) && !__unheap_extend(arena, &elsewhere, 48));
  expect(!__unheap_extend(arena, block, 16) && !__unheap_extend(arena, block, SIZE_MAX));
  expect(__unheap_extend(arena, block, 48) && take(1) == block + 48);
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
  expect(__unheap_has_spilled(empty));
  expect(!__unheap_take(empty, 1) && !__unheap_take_slowly(empty, 1));
  expect(!__unheap_take_aligned(empty, 1, 64));
  expect(!__unheap_holds(empty, empty));
  expect(!__unheap_give(empty, NULL));
}

static void reuses_everything(void) {
  open_arena(BYTES);
  char *first = take(1000), *second = take(500);
  give(first);
  give(second);
  expect(take(ROOM) == first);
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
  expect(take(ROOM - 16) == blocks[1]);
}

// Old blocks must not make a queue of young ones spill, however many laps it runs.
static void laps_old_blocks(void) {
  open_arena(BYTES);
  for (int i = 0; i < 100; i++)
    take(16);
  char *queue[8] = {0};
  for (size_t i = 0; i < 100000; i++) {
    if (queue[i % 8])
      give(queue[i % 8]);
    expect((queue[i % 8] = take(1 + i * 37 % 100)));
  }
}

// A fruitless sweep is not repeated at once, but the room is found in the end.
static void recovers_from_crowding(void) {
  open_arena(BYTES);
  char *first = take(16);
  while (take(16)) {
  }
  give(first);
  expect(!take(32));
  expect(!take(16));
  int refusals = 0;
  while (!take(16))
    expect(++refusals < 2000);
}

static void resizes(void) {
  open_arena(BYTES);
  char *before = take(2500), *block = take(5);
  memcpy(block, "text", 5);
  expect(__unheap_resize(arena, block, 1000) == block);
  expect(!__unheap_resize(arena, block, 2000));
  give(before);
  block = __unheap_resize(arena, block, 2000);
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
  remembers_each_refusal();
  extends_only_the_newest();
  holds_only_its_own();
  empty_has_nothing();
  reuses_everything();
  merges_freed_blocks();
  laps_old_blocks();
  recovers_from_crowding();
  resizes();
  moves_out();
  aligns();
}
