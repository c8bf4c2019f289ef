// An allocation is written as its author wrote it, as far as the IR allows.
// RUN: %remarks -g %s 2>&1 | FileCheck %s
// RUN: %remarks %s 2>&1 | FileCheck %s --check-prefix=NAMELESS
#include <stdlib.h>
#include <string.h>

struct buffer {
  char *text;
  size_t length;
};

void *volatile sink;

// CHECK-DAG: spelling.c:[[#@LINE+3]]:24: remark: n does not escape
// CHECK-DAG: spelling.c:[[#@LINE+2]]:48: remark: b does not escape
// NAMELESS-DAG: spelling.c:[[#@LINE+1]]:1: remark: #2 does not escape
void all(const size_t *n, const struct buffer *b, size_t count, const char *name) {
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: malloc(16) escapes
  sink = malloc(4 * sizeof(int));
  // CHECK-DAG: spelling.c:[[#@LINE+2]]:10: remark: malloc(count * 8) escapes
  // NAMELESS-DAG: spelling.c:[[#@LINE+1]]:10: remark: malloc(n) escapes
  sink = malloc(count * sizeof(double));
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: malloc(*n - 1) escapes
  sink = malloc(*n - 1);
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: malloc(strlen(name) + 1) escapes
  sink = malloc(strlen(name) + 1);
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: realloc(b->length) escapes
  sink = realloc(sink, b->length);
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: calloc(120) escapes
  sink = calloc(10, 12);
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: calloc(count, 12) escapes
  sink = calloc(count, 12);
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: strdup(name) escapes
  sink = strdup(name);
  // CHECK-DAG: spelling.c:[[#@LINE+1]]:10: remark: aligned_alloc(128) escapes
  sink = aligned_alloc(64, 128);
}
