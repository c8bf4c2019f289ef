// A large owner that may be called back has one body, with an arena or with the empty one. A level
// of the recursion may add the arena's address, and no more. With slots alone, it adds nothing.
// RUN: %clang -O2 %s -o %t.plain && %clang -O2 -fpass-plugin=%plugin %s -o %t.unheap
// RUN: llvm-nm %t.unheap | FileCheck %s
// RUN: %python %S/../robustness/Inputs/added_stack.py %t.plain %t.unheap \
// RUN:   --stack-kib 32768 --depth 20000 --most 385536 --least 16384
// RUN: %clang -O2 -fpass-plugin=%plugin -fPIC -flto -fuse-ld=lld %s -o %t.linked \
// RUN:   -Wl,--load-pass-plugin=%plugin && %t.linked 32768 20000
// RUN: %clang -O2 -DSLOT %s -o %t.plain && %clang -O2 -DSLOT -fpass-plugin=%plugin %s -o %t.unheap
// RUN: %python %S/../robustness/Inputs/added_stack.py %t.plain %t.unheap \
// RUN:   --stack-kib 32768 --depth 20000 --most 65536 --least 1024
// RUN: llvm-nm %t.unheap | FileCheck %s --check-prefix=SLOT
// CHECK: report.unheap.body
// SLOT: report.unheap.heap
#include "Inputs/peak.h"

typedef struct {
  size_t words[4];
} Result;

#define TEN(step) step step step step step step step step step step

#ifndef SLOT
NOINLINE
#endif
static char *make(int value) { return filled(malloc(hidden(SIZE)), SIZE, value); }

// A result in memory, and arguments on the stack, would each keep a plain call from being a jump.
Result report(size_t left, size_t a, size_t b, size_t c, size_t d, size_t e, size_t f) {
  static __typeof__(report) *volatile again = report;
  char *block = make((int)left);
  TEN(TEN(hidden(a);))
  Result result = {{a + b + c, d + e + f}};
  if (left)
    result = again(left - 1, a, b, c, d, e, f);
  else
    mark_peak();
  expect(holds(block, SIZE, (int)left));
  free(block);
  return result;
}

static void descend(void) {
  Result result = report(depth, 1, 2, 3, 4, 5, 6);
  expect(result.words[0] == 6 && result.words[1] == 15);
}
