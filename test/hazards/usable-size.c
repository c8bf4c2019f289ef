// A program that has asked may use the bytes past the size that it requested.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

#include <malloc.h>

char *kept;

NOINLINE void put_second(char **cells, char *block) {
  expect(malloc_usable_size((void *)cells) >= 2 * sizeof *cells);
  cells[1] = block;
}

NOINLINE char *second(char **cells) { return cells[1]; }

CASE make(void) {
  char **cells = (char **)malloc(sizeof *cells);
  put_second(cells, new_block(1));
  kept = second(cells);
  free((void *)cells);
}

int main(void) {
  make();
  expect_alive(kept, 1);
}
