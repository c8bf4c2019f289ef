// Optimization records have stable names and keys, and link to the escape.
// RUN: %clang -O2 -g -fpass-plugin=%plugin -c %s -o %t.o -foptimization-record-file=%t.yaml \
// RUN:   -foptimization-record-passes=unheap
// RUN: FileCheck %s --input-file=%t.yaml
#include <stdlib.h>

void *sink;

void keep(void) {
  void *block = malloc(4);
  sink = block;
}

// CHECK:      --- !Missed
// CHECK-NEXT: Pass: unheap
// CHECK-NEXT: Name: StoredInGlobal
// CHECK:      Line: 10,
// CHECK:      Function: keep
// CHECK-NEXT: Args:
// CHECK-NEXT:   - Callee: 'malloc(4)'
// CHECK-NEXT:   - String: ' escapes to heap: '
// CHECK-NEXT:   - Reason: stored in global
// CHECK:        - Global: sink
// CHECK:        - Place: '{{.*}}record.c:11'
// CHECK-NEXT:     DebugLoc:
// CHECK:          Line: 11,
// CHECK:      Name: MovedToHeap
// CHECK:        - Variable: block
