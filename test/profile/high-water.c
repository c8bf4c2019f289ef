// The high-water mark is of what is alive at once, however much passes through the arena.
//
// RUN: %unheap cc --profile -O2 %s -o %t
// RUN: %unheap profile %t | FileCheck %s
// CHECK: 0 0 2000 192000 in all
// The header, and two blocks of 96 bytes.
// CHECK: 0 0 1 464 4096 {{.*}}: main

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static char *spell(int number) {
  char *text = malloc(96);
  snprintf(text, 96, "%d", number);
  return text;
}

int main(void) {
  int equal = 0;
  for (int i = 0; i < 1000; i++) {
    char *first = spell(i), *second = spell(i % 7);
    equal += strcmp(first, second) == 0;
    free(first);
    free(second);
  }
  return equal != 7;
}
