// A block that grows in place is still a new object. On AArch64 the scheduler would move the load
// of the old type past the store of the new one.
// RUN: %compare %s -flto --max-left 0
#include "../programs/Inputs/cases.h"

NOINLINE static long retyped(size_t old_index, size_t written, size_t read, long first) {
  long *words = malloc(8 * sizeof *words);
  for (int i = 0; i < 8; i++)
    words[i] = first + i;
  long old = words[old_index];
  int *halves = realloc(words, 32 * sizeof *halves);
  halves[2 * written] = 7;
  long half = halves[2 * read];
  free(halves);
  return half * half + old;
}

int main(void) { expect(retyped(hidden(1), hidden(1), hidden(1), (long)hidden(100)) == 150); }
