// An array that both the shortcut and the long way use is on the stack once.
// DEFINE: %{flags} =
// DEFINE: %{bound} = %clang -O2 %{flags} %s -o %t.plain && \
// DEFINE:   %clang -O2 %{flags} -fpass-plugin=%plugin %s -o %t.unheap && \
// DEFINE:   %python %S/../robustness/Inputs/added_stack.py %t.plain %t.unheap \
// DEFINE:   --stack-kib 8192 --depth 1 --most 4096 --least 1
// REDEFINE: %{flags} = -DALIGNMENT=64
// RUN: %{bound}
// REDEFINE: %{flags} = -fno-optimize-sibling-calls
// RUN: %{bound}
#include "Inputs/peak.h"

// x86 makes no ordinary call a jump in a frame that it has realigned.
#ifndef ALIGNMENT
#define ALIGNMENT 1
#endif

NOINLINE int work(size_t number) {
  _Alignas(ALIGNMENT) char line[1 << 20];
  if (!number)
    return snprintf(line, sizeof line, "none of %zu", depth);
  char *digits = malloc(200);
  snprintf(digits, 200, "%zu", number);
  snprintf(line, sizeof line, "%s.", digits);
  free(digits);
  mark_peak();
  return holds(line, 1, '1');
}

static void descend(void) { expect(work(depth)); }
