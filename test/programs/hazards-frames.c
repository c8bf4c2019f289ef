// Owners whose frames the rewrite splits or grows, and calls that must stay jumps.
// RUN: %compare %s --max-left 50
#include "Inputs/cases.h"

static int visits;

NOINLINE static char *make(int value) { return new_block(value); }

// Takes all the room that needs no check, so that its callers must check.
CASE leaf(void) { free(filled(malloc(4096), 4096, 9)); }

// The array's scope ends while the block is alive.
CASE beside_variable_array(size_t size) {
  char *block = NULL;
  visits++;
  if (size) {
    char array[size];
    filled(array, size, 2);
    if (hidden(1))
      block = make(1);
    expect(holds(array, size, 2));
  }
  leaf();
  scribble();
  expect(!block || holds(block, SIZE, 1));
  free(block);
}

CASE first_allocates_in_a_loop(size_t count) {
  char *previous = NULL;
  for (size_t i = 0; i < count; i++) {
    char *block = make((int)i);
    leaf();
    expect(!previous || holds(previous, SIZE, (int)i - 1));
    free(previous);
    previous = block;
  }
  free(previous);
}

// What comes before the short way out must not be done twice.
NOINLINE static int counts_then_allocates(size_t size) {
  if (++visits < 0 || !size)
    return 0;
  char *block = filled(malloc(size), size, 1);
  int result = holds(block, size, 1);
  free(block);
  return result;
}

CASE with_short_way_out(size_t size) {
  if (!size)
    return;
  char *block = make(1);
  expect(holds(block, SIZE, 1));
  free(block);
}

// These jump to each other. With one more argument they would call, and overflow the stack.
long odd(long left, char *block, long a, long b, long c, long d);

NOINLINE long even(long left, char *block) {
  if (left)
    return odd(left - 1, block, left, left + 1, left + 2, left + 3);
  int result = holds(block, SIZE, 1);
  free(block);
  return result;
}

NOINLINE long odd(long left, char *block, long a, long b, long c, long d) {
  visits += (int)((a ^ b ^ c ^ d) & 1);
  return even(left, block);
}

int main(void) {
  for (size_t size = 0; size < hidden(2); size++) {
    beside_variable_array(size);
    expect(counts_then_allocates(size) == (int)size);
    with_short_way_out(size);
  }
  expect(visits == 4);
  first_allocates_in_a_loop(hidden(10000));
  expect(even((long)hidden(10000000), new_block(1)));
}
