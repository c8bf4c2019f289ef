// `flatten` must not put a buffer in each level's frame, even if its owner takes a struct by value.
// RUN: %clang -O2 -flto -fpass-plugin=%plugin -Rpass=unheap -DLEAF -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// RUN: %clang -O2 -flto -fuse-ld=lld %s %t.o -o %t && %t
// CHECK: does not escape
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  long x, y, z;
} Point;

size_t digits(Point point);

#ifdef LEAF
size_t digits(Point point) {
  char *text = malloc(4000);
  snprintf(text, 4000, "%ld", point.x);
  size_t length = strlen(text);
  free(text);
  return length;
}
#else
static volatile size_t deeper;

__attribute__((flatten)) size_t descend(int left) {
  size_t length = digits((Point){left});
  if (left)
    deeper = descend(left - 1);
  return length;
}

int main(void) { return descend(50000) != 5; }
#endif
