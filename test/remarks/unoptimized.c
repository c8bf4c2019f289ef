// IR from a bare `clang -emit-llvm` is optnone. The remark names the remedy, and it works.
// RUN: %clang -g -S -emit-llvm %s -o - | %opt -passes=unheap -pass-remarks-missed=unheap \
// RUN:   -disable-output 2>&1 | FileCheck %s
// RUN: %clang -g -S -emit-llvm -Xclang -disable-O0-optnone %s -o - | %opt -passes=unheap \
// RUN:   -pass-remarks=unheap -disable-output 2>&1 | grep 'calloc(8) does not escape'
#include <stdio.h>
#include <stdlib.h>

void empty_line(void) {
  // CHECK: unoptimized.c:[[#@LINE+3]]:16: calloc(8) escapes to heap: optimization is off in
  // CHECK-SAME: empty_line(): build with -O1 or higher, or with -Xclang -disable-O0-optnone
  // CHECK: unoptimized.c:[[#@LINE+1]]:9: moved to heap: text
  char *text = calloc(8, 1);
  puts(text);
  free(text);
}
