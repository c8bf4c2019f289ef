// RUN: %clang -O2 %s %runtime -o %t && %t
// RUN: %clang -O2 -DFIBERS %s %runtime -o %t && not %t
#include "runtime/runtime.h"

#ifdef FIBERS
__attribute__((weak)) const char mark __asm__(UNHEAP_FIBER_MARK) = 0;
#endif

int main(void) { return __unheap_may_enter(SMALLEST_ARENA) ? 0 : 1; }
