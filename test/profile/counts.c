// Each allocator is counted, with its bytes, where its block ended up. Failures are not.
//
// RUN: %unheap cc --profile -O2 %s -o %t
// RUN: %unheap profile -- %t | FileCheck %s
// RUN: %unheap profile --json -o %t.json %t | count 0
// RUN: %python -m json.tool --compact %t.json | FileCheck %s --check-prefix=JSON
//
// Unoptimized, everything is on the heap.
// RUN: %unheap cc --profile %s -o %t
// RUN: %unheap profile %t | FileCheck %s --check-prefix=HEAP
//
// Without debug info, a site is known by its function.
// RUN: env UNHEAP_OPTIONS=profile %clang -O2 -fpass-plugin=%plugin %s -o %t
// RUN: %unheap profile %t | FileCheck %s --check-prefix=BARE

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static

void *volatile kept;
volatile size_t impossible = SIZE_MAX / 2;

// CHECK: heap bytes stack bytes site
APART void keep(int i, const char *text) {
  void *block;
  // CHECK-NEXT: 10 150 0 0 {{.*}}counts.c:[[@LINE+2]]:10: calloc(15) escapes to heap: stored in
  // BARE: 10 150 0 0 in keep(): calloc(15) escapes to heap
  kept = calloc(3, 5);
  free(kept);
  // CHECK-NEXT: 10 40 0 0 {{.*}}counts.c:[[@LINE+1]]:10: strdup({{.*}}) escapes to heap
  kept = strdup(text);
  free(kept);
  // CHECK-NEXT: 5 320 0 0 {{.*}}counts.c:[[@LINE+1]]:7: posix_memalign({{.*}}) escapes to heap
  if (posix_memalign(&block, i % 2 ? 32 : 33, 64) == 0)
    free(kept = block);
  kept = malloc(impossible);
}

typedef struct Node {
  struct Node *next;
  char text[8];
} Node;

APART size_t guarded(size_t size) {
  // CHECK-NEXT: 2 4000 8 160 {{.*}}counts.c:[[@LINE+3]]:16: malloc(size) does not escape (on the
  // JSON: "line":[[@LINE+2]],"function":"guarded","column":16,"heap":{"allocations":2,"bytes":4000}
  // JSON-SAME: "stack":{"allocations":8,"bytes":160},"verdicts":["malloc(size) does not escape
  char *text = malloc(size);
  snprintf(text, size, "%zu", size);
  size_t length = strlen(text);
  free(text);
  return length;
}

APART size_t list(int count) {
  Node *first = NULL;
  for (int i = 0; i < count; i++) {
    // CHECK-NEXT: 0 0 45 720 {{.*}}counts.c:[[@LINE+1]]:18: malloc(16) does not escape
    Node *node = malloc(sizeof *node);
    snprintf(node->text, sizeof node->text, "%d", i % 10);
    node->next = first;
    first = node;
  }
  size_t length = 0;
  for (Node *next; first; first = next) {
    next = first->next;
    length += strlen(first->text);
    free(first);
  }
  return length;
}

APART size_t slot(int number) {
  // CHECK-NEXT: 0 0 10 320 {{.*}}counts.c:[[@LINE+1]]:16: malloc(32) does not escape
  char *text = malloc(32);
  snprintf(text, 32, "%d", number);
  size_t length = strlen(text);
  free(text);
  return length;
}

// CHECK-NEXT: 27 4510 63 1200 in all
// JSON-SAME: "arenas":[{"file":"{{.*}}counts.c","line":58,"function":"list","size":4096,
// JSON-SAME: "totals":{"heap":{"allocations":27,"bytes":4510},"stack":{"allocations":63,
// HEAP: 90 5710 0 0 in all
int main(int count, char **arguments) {
  size_t sum = 0;
  for (int i = 0; i < 10; i++) {
    keep(i, count > 1 ? arguments[1] : "abc");
    sum += guarded(i < 8 ? 20 : 2000) + list(i) + slot(i);
  }
  return sum != 79;
}
