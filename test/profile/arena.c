// An arena's frames, high-water mark and spills, whichever way its owner comes by it.
//
// RUN: %unheap cc --profile -O2 %s -o %t
// RUN: %unheap profile %t 3 | FileCheck %s --check-prefix=ROOMY
// RUN: %unheap profile %t 10 | FileCheck %s --check-prefix=FULL
// RUN: %unheap cc --profile -O2 %s -o %t -DCALLS_UNKNOWN
// RUN: %unheap profile %t 3 | FileCheck %s --check-prefix=ROOMY
// RUN: %unheap profile %t 10 | FileCheck %s --check-prefix=FULL
//
// ROOMY: 0 0 6 6144 in all
// ROOMY: spills bytes frames high water size arena
// ROOMY-NEXT: 0 0 2 3{{[1-4][0-9][0-9]}} 4096 {{.*}}arena.c:26: chain
// FULL: 14 14336 6 6144 in all
// FULL: 14 14336 2 3{{[1-4][0-9][0-9]}} 4096 {{.*}}arena.c:26: chain

#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
  struct Node *next;
  char text[1016];
} Node;

void (*volatile unknown)(void);

__attribute__((noinline)) static int chain(int count) {
  Node *first = NULL;
#ifdef CALLS_UNKNOWN
  if (unknown)
    unknown();
#endif
  for (int i = 0; i < count; i++) {
    Node *node = malloc(sizeof *node);
    snprintf(node->text, sizeof node->text, "%d", i);
    node->next = first;
    first = node;
  }
  int sum = 0;
  for (Node *next; first; first = next) {
    next = first->next;
    sum += first->text[0];
    free(first);
  }
  return sum;
}

int main(int count, char **arguments) {
  int length = (int)strtol(arguments[count - 1], NULL, 10);
  int first = chain(length);
  puts("between");
  return first != chain(length);
}
