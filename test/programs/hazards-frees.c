// Blocks that do not escape, but that are alive together, or meet other blocks on the way to free.
// RUN: %compare %s --max-left 90
// RUN: %compare %s -O3 -flto --max-left 90
#include "Inputs/cases.h"

#include <setjmp.h>

static char *volatile kept;

NOINLINE static char *make(int value) { return new_block(value); }

NOINLINE static void drop(char *block, int value) {
  expect(holds(block, SIZE, value));
  free(block);
}

// A block that certainly is on the heap.
static inline char *foreign(int value) {
  kept = new_block(value);
  return kept;
}

CASE alive_together(void) {
  char *previous = NULL;
  for (int i = (int)hidden(5); i--;) {
    char *block = new_block(i);
    expect(!previous || holds(previous, SIZE, i + 1));
    free(previous);
    previous = block;
  }
  free(previous);
}

CASE slot_or_foreign(size_t is_slot) {
  char *block = is_slot ? new_block(1) : foreign(1);
  expect(holds(block, SIZE, 1));
  free(block);
}

CASE slot_or_global(size_t is_slot) {
  char *block = is_slot ? new_block(1) : kept;
  expect(holds(block, SIZE, 1));
  free(block);
}

CASE slot_or_given(char *given) {
  char *block = given ? given : new_block(1);
  expect(holds(block, SIZE, 1));
  free(block);
}

CASE slot_or_arena(size_t is_slot) {
  char *block = is_slot ? new_block(1) : make(1);
  expect(holds(block, SIZE, 1));
  free(block);
}

CASE freed_here_or_there(size_t is_here) {
  char *block = new_block(1);
  if (is_here)
    free(block);
  else
    drop(block, 1);
}

CASE one_maker_two_fates(void) {
  char *mine = make(1);
  kept = make(2);
  drop(mine, 1);
}

NOINLINE static void make_two(char **first, char **second) {
  *first = new_block(1);
  *second = new_block(2);
}

NOINLINE static void ask_for_two(char **first, char **second) {
  make_two(first, second);
  expect(holds(*first, SIZE, 1));
}

CASE keeps_first(void) {
  char *first, *second;
  ask_for_two(&first, &second);
  kept = first;
  drop(second, 2);
}

CASE keeps_second(void) {
  char *first, *second;
  ask_for_two(&first, &second);
  kept = second;
  drop(first, 1);
}

NOINLINE static void drop_both(char *a, char *b) {
  drop(a, 1);
  drop(b, 2);
}

CASE inner_owner(char *given) { drop_both(given, make(2)); }
CASE outer_owner(void) { inner_owner(make(1)); }

CASE spills(void) {
  char *blocks[100];
  int count = (int)hidden(100);
  for (int i = 0; i < count; i++)
    blocks[i] = make(i);
  for (int i = 0; i < count; i++)
    drop(blocks[i], i);
}

CASE hands_down(char *given, size_t depth) {
  if (depth)
    hands_down(new_block((int)depth - 1), depth - 1);
  drop(given, (int)depth);
}

NOINLINE static char *hands_up(size_t depth) {
  if (depth)
    drop(hands_up(depth - 1), (int)depth - 1);
  scribble();
  return new_block((int)depth);
}

NOINLINE static void interpret(const char *program, char *block) {
  static void *const labels[] = {&&halt, &&check};
  goto *labels[(int)*program++];
check:
  expect(holds(block, SIZE, 1));
  goto *labels[(int)*program++];
halt:
  free(block);
}

CASE freed_at_label(void) { interpret((char[]){(char)hidden(1), 0}, new_block(1)); }

static void (*volatile release)(void *) = free;

NOINLINE static void release_by(void (*function)(void *), char *block) { function(block); }

CASE freed_by_pointer(void) {
  release_by(free, make(1));
  release_by(release, make(1));
}

CASE freed_by_library(void) {
  static char long_line[] = "far more than the one byte that getline is given\n";
  FILE *file = fmemopen(long_line, sizeof long_line, "r");
  size_t capacity = 1;
  char *line = malloc(1);
  expect(getline(&line, &capacity, file) > 0 && strcmp(line, long_line) == 0);
  free(line);
  fclose(file);
}

static jmp_buf again;

NOINLINE static void jump(void) { longjmp(again, 1); }

CASE loop_by_longjmp(void) {
  char *volatile blocks[3];
  volatile int count = 0;
  setjmp(again);
  blocks[count] = new_block(count);
  if (++count < 3)
    jump();
  for (int i = 0; i < 3; i++) {
    expect(holds(blocks[i], SIZE, i));
    free(blocks[i]);
  }
}

CASE checks_deep_down(const char *block) {
  scribble();
  expect(holds(block, SIZE, 1));
}

// The block leaks, so that the call is the function's last act.
CASE last_call(void) { checks_deep_down(new_block(1)); }

int main(void) {
  // Often enough that a leak here would outweigh the one that last_call() may lose.
  for (size_t round = 0; round < hidden(10); round++) {
    size_t choice = round % 2;
    slot_or_foreign(choice);
    kept = choice ? NULL : new_block(1);
    slot_or_global(choice);
    slot_or_given(choice ? foreign(1) : NULL);
    slot_or_arena(choice);
    freed_here_or_there(choice);
  }
  alive_together();
  one_maker_two_fates();
  expect_alive(kept, 2);
  keeps_first();
  expect_alive(kept, 1);
  keeps_second();
  expect_alive(kept, 2);
  outer_owner();
  spills();
  hands_down(foreign(5), hidden(5));
  drop(hands_up(hidden(5)), 5);
  freed_at_label();
  freed_by_pointer();
  freed_by_library();
  loop_by_longjmp();
  last_call();
}
