// Random operations, against a model that knows which cells are in use. Blocks must not overlap or
// change. If a run of free cells could serve a request, asking again must get it in the end.
// RUN: %clang -O2 %s %runtime -o %t && %t
#include "Inputs/expect.h"
#include "runtime/runtime.h"

#include <stdint.h>
#include <string.h>

enum { CELL = ARENA_ALIGNMENT, MOST_BLOCKS = 300, ROUNDS = 400, STEPS = 2000, PATIENCE = 4000 };

typedef struct {
  unsigned char *start;
  size_t size;
  unsigned char fill;
} Block;

typedef struct {
  Arena *arena;
  size_t first, end; // the cells that blocks may use
  bool used[LARGEST_ARENA / CELL];
  Block blocks[MOST_BLOCKS];
} Model;

static size_t below(size_t bound) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (state >> 33) % bound;
}

static size_t cell_of(const Model *model, const void *address) {
  return ((uintptr_t)address - (uintptr_t)model->arena) / CELL;
}

static void set_used(Model *model, Block block, bool used) {
  size_t first = cell_of(model, block.start), last = cell_of(model, block.start + block.size - 1);
  expect((uintptr_t)block.start % CELL == 0 && first >= model->first && last < model->end);
  for (size_t cell = first; cell <= last; cell++) {
    expect(model->used[cell] != used);
    model->used[cell] = used;
  }
}

static bool fits(const Model *model, size_t size) {
  size_t run = 0;
  for (size_t cell = model->first; cell < model->end && run < size; cell++)
    run = model->used[cell] ? 0 : run + CELL;
  return run >= size;
}

static void *insist(Model *model, size_t size, size_t alignment) {
  bool has_room = fits(model, size + alignment - CELL);
  for (int tries = 0; tries < PATIENCE; tries++) {
    void *start = alignment == CELL ? __unheap_take(model->arena, size)
                                    : __unheap_take_aligned(model->arena, size, alignment);
    if (start || !has_room)
      return start;
  }
  expect(!has_room);
  return NULL;
}

static void expect_filled(const unsigned char *start, size_t size, unsigned char fill) {
  expect(start[0] == fill && memcmp(start, start + 1, size - 1) == 0);
}

static Block adopt(Model *model, void *start, size_t size) {
  Block block = {start, size, below(256)};
  set_used(model, block, true);
  memset(start, block.fill, size);
  return block;
}

static Block take(Model *model, size_t size) {
  size_t alignment = below(8) ? CELL : CELL << below(5);
  void *start = insist(model, size, alignment);
  if (!start)
    return (Block){0};
  expect((uintptr_t)start % alignment == 0);
  return adopt(model, start, size);
}

static Block give(Model *model, Block block) {
  expect_filled(block.start, block.size, block.fill);
  set_used(model, block, false);
  expect(__unheap_give(model->arena, block.start));
  return (Block){0};
}

static Block resize(Model *model, Block block, size_t size) {
  size_t kept = size < block.size ? size : block.size;
  expect_filled(block.start, block.size, block.fill);
  unsigned char *start = __unheap_extend(model->arena, block.start, size)
                             ? block.start
                             : __unheap_resize(model->arena, block.start, size);
  set_used(model, block, false);
  if (start) {
    expect_filled(start, kept, block.fill);
    return adopt(model, start, size);
  }

  static unsigned char heap[LARGEST_ARENA];
  __unheap_move_out(model->arena, block.start, heap, size);
  expect_filled(heap, kept, block.fill);
  return (Block){0};
}

static void run_round(size_t bytes, size_t blocks, size_t largest) {
  Model model = {.arena = aligned_alloc(CELL, bytes), .end = bytes / CELL};
  // Old contents that look like marks of freed and of long blocks.
  memset(model.arena, 255 - (int)below(3), bytes);
  __unheap_open(model.arena, bytes);
  void *lowest = __unheap_take(model.arena, 1);
  model.first = cell_of(&model, lowest);
  __unheap_give(model.arena, lowest);

  for (int step = 0; step < STEPS; step++) {
    Block *block = &model.blocks[below(blocks)];
    size_t size = 1 + below(below(4) ? largest / 8 + 1 : largest);
    if (!block->start)
      *block = take(&model, size);
    else
      *block = below(4) ? give(&model, *block) : resize(&model, *block, size);
  }
  for (size_t i = 0; i < blocks; i++)
    if (model.blocks[i].start)
      give(&model, model.blocks[i]);
  expect(insist(&model, (model.end - model.first) * CELL, CELL) == lowest);
  free(model.arena);
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    size_t bytes = (size_t)SMALLEST_ARENA << below(8);
    run_round(bytes, 2 + below(below(2) ? 10 : MOST_BLOCKS - 2), bytes >> below(7));
  }
}
