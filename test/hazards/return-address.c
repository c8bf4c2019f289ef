// An owner with a shortcut still sees its real caller, as a profiler's hook expects.
// RUN: %compare %s -fno-optimize-sibling-calls --max-left 0
#include "../programs/Inputs/cases.h"

void *caller;

NOINLINE void work(size_t wanted) {
  if (!wanted)
    return;
  caller = __builtin_return_address(0);
  free(filled(malloc(SIZE), SIZE, 1));
}

int main(void) {
  work(hidden(1));
  void *first = caller;
  work(hidden(1));
  expect(caller != first);
}
