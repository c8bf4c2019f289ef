// These calls are jumps that fill the argument registers. With an arena to pass too, they would be
// calls, and overflow the stack.
// RUN: %compare %s -DTHROUGH_POINTER
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

enum { STEPS = 10000000 };

static inline long finish(long *total) {
  long result = *total;
  free(total);
  return result;
}

#ifdef THROUGH_POINTER
// The call graph shows no cycle.
typedef long Step(long left, long *total, void *step);

NOINLINE long run(long left, long *total, void *step, long a, long b, long c) {
  *total += (a ^ b ^ c) & 1;
  return ((Step *)step)(left, total, step);
}

NOINLINE long next(long left, long *total, void *step) {
  return left ? run(left - 1, total, step, left, left + 1, left + 2) : finish(total);
}

static long count(long left, long *total) { return run(left, total, (void *)next, 1, 2, 3); }
#else
// Four arguments take six registers.
NOINLINE long run(long left, long *total, __int128 a, __int128 b);

NOINLINE long count(long left, long *total) {
  return left ? run(left - 1, total, left, left + 1) : finish(total);
}

NOINLINE long run(long left, long *total, __int128 a, __int128 b) {
  *total += (a ^ b) & 1;
  return count(left, total);
}
#endif

int main(void) {
  long *total = malloc(sizeof *total);
  *total = 1;
  printf("%ld\n", count(hidden(STEPS), total));
}
