// The comparison notices each kind of difference. Every block escapes, so macros make them all.
// RUN: %compare %s --unchanged | FileCheck %s --check-prefix=SAME
// RUN: %compare %s --with=-DBLOCKS=10 --max-left 10 | FileCheck %s --check-prefix=FEWER
// RUN: not %compare %s --with=-DBLOCKS=11 --max-left 10 2>&1 | FileCheck %s --check-prefix=LEFT
// RUN: not %compare %s --with=-DBLOCKS=10 --unchanged 2>&1 | FileCheck %s --check-prefix=CHANGED
// RUN: not %compare %s --with=-DLEAK 2>&1 | FileCheck %s --check-prefix=LEAK
// RUN: not %compare %s --with=-DPRINT 2>&1 | FileCheck %s --check-prefix=PRINT
// RUN: not %compare %s --with=-DFAIL 2>&1 | FileCheck %s --check-prefix=FAIL
// RUN: not %compare %s -DCRASH 2>&1 | FileCheck %s --check-prefix=CRASH
// SAME: allocations: 100 -> 100
// FEWER: allocations: 100 -> 10
// LEFT: more than 10% of the allocations are left
// CHANGED: the number of allocations changed
// LEAK: leaked blocks rose from 0 to 1
// PRINT: +stderr: b'surprise'
// FAIL: +exit status: 1
// CRASH: the plain build did not exit normally
#include <stdio.h>
#include <stdlib.h>

#ifndef BLOCKS
#define BLOCKS 100
#endif

void *volatile sink;

int main(void) {
  for (int i = 0; i < BLOCKS; i++) {
    sink = malloc(8);
    free(sink);
  }
#if defined(LEAK)
  sink = malloc(8);
#elif defined(PRINT)
  fputs("surprise", stderr);
#elif defined(FAIL)
  return 1;
#elif defined(CRASH)
  abort();
#endif
}
