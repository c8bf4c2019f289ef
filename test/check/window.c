// The bound on the stack holds in checked mode too: deep frames are refused their buffers.
//
// RUN: %unheap cc --check --profile -O2 %s -o %t
// RUN: %unheap profile %t | FileCheck %s
// CHECK: {{^ +[1-9][0-9]* +[0-9]+ +[1-9][0-9]* +[0-9]+ .*}}window.c:13:16: malloc(100) does not

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static size_t descend(int depth) {
  size_t sum = 0;
  char *text = malloc(100);
  snprintf(text, 100, "%d", depth);
  if (depth)
    sum += descend(depth - 1);
  sum += strlen(text);
  free(text);
  return sum;
}

int main(void) { return descend(5000) != 18894; }
