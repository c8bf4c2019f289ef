// `flatten` beats `noinline` at link time, and must still not put a buffer in each level's frame.
// RUN: %clang -O2 -flto -fpass-plugin=%plugin -Rpass=unheap -DLEAF -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// RUN: %clang -O2 -flto -fuse-ld=lld %s %t.o -o %t && %t
// CHECK: does not escape
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t digits(int number);

#ifdef LEAF
size_t digits(int number) {
  char *text = malloc(4000);
  snprintf(text, 4000, "%d", number);
  size_t length = strlen(text);
  free(text);
  return length;
}
#else
static volatile size_t deeper;

__attribute__((flatten)) size_t descend(int left) {
  size_t length = digits(left);
  if (left)
    deeper = descend(left - 1);
  return length;
}

int main(void) { return descend(50000) != 5; }
#endif
