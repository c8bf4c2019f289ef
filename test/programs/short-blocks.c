// Copies, fills, zeroing and comparisons that are done in place for a block on the stack.
// RUN: %compare %s --max-left 1
// RUN: %compare %s -O1 --max-left 1
#include "Inputs/cases.h"

static char alphabet[200];

NOINLINE static char *shifted(size_t size) {
  char *block = malloc(size + 3);
  expect(block);
  memcpy(block, alphabet, size);
  memmove(block + 3, block, size);
  return block;
}

CASE overlapping_copy(size_t size) {
  char *block = shifted(size);
  expect(memcmp(block + 3, alphabet, size) == 0);
  free(block);
}

NOINLINE static char *zeroed(size_t size) { return calloc(size, 1); }

CASE zeroed_between_neighbours(size_t size) {
  for (size_t round = 0; round < hidden(40); round++) {
    char *before = filled(zeroed(size), size, 1), *after = filled(zeroed(size), size, 2);
    free(before);
    char *block = zeroed(size);
    expect(holds(block, size, 0) && holds(after, size, 2));
    free(filled(block, size, 3));
    free(after);
  }
}

CASE zeroed_slots(size_t size) {
  for (size_t round = 0; round < hidden(2); round++) {
    char *neighbour = filled(malloc(16), 16, 1), *small = calloc(size % 32, 1);
    char *large = calloc(size, 1);
    expect(holds(small, size % 32, 0) && holds(large, size, 0) && holds(neighbour, 16, 1));
    free(filled(large, size, 2));
    free(filled(small, size % 32, 2));
    free(neighbour);
  }
}

NOINLINE static int order(const char *text) {
  char *copy = strdup(text);
  expect(copy);
  int result = strcmp(copy, "port") == 0 ? 0 : strcmp(copy, "path") < 0 ? -1 : 1;
  free(copy);
  return result;
}

int main(void) {
  for (size_t i = 0; i < sizeof alphabet; i++)
    alphabet[i] = (char)(i + 1);
  for (size_t size = 1; size < hidden(sizeof alphabet); size++) {
    overlapping_copy(size);
    zeroed_between_neighbours(size);
    zeroed_slots(size);
  }
  expect(order("port") == 0 && order("ports") == 1 && order("por") == 1);
  expect(order("") == -1 && order("pat") == -1 && order("\xff") == 1);
}
