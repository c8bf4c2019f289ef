// A clone has one caller where its original has two, so a link would inline it, and its local array
// would then lie in every level of the recursion.
// RUN: %clang -O2 -flto -fuse-ld=lld %s -o %t.plain
// RUN: %clang -O2 -flto -fuse-ld=lld -fpass-plugin=%plugin %s -o %t.unheap
// RUN: %python %S/../robustness/Inputs/added_stack.py %t.plain %t.unheap \
// RUN:   --stack-kib 32768 --depth 2000 --most 65536 --least 2048
#include "Inputs/peak.h"

#define TEN(step) step step step step step step step step step step

typedef struct Node {
  struct Node *next;
  char *text;
} Node;

static volatile int sink;

char *spell(int number) {
  char digits[1000];
  snprintf(digits, sizeof digits, "%d", number);
  TEN(TEN(sink = number;))
  return strdup(digits);
}

char *(*volatile second_caller)(int) = spell;

Node *build(size_t left) {
  if (!left) {
    mark_peak();
    return NULL;
  }
  Node *node = malloc(sizeof *node);
  node->text = spell((int)left);
  node->next = build(left - 1);
  sink = 0;
  return node;
}

static void descend(void) {
  free(second_caller(0));
  for (Node *node = build(depth), *next; node; node = next) {
    next = node->next;
    sink = (unsigned char)node->text[0];
    free(node->text);
    free(node);
  }
}
