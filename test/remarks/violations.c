// UNHEAP_NO_HEAP fails the build with the path, whether or not remarks are asked for.
// RUN: not %clang -O2 -g -I%lib/../include -fpass-plugin=%plugin -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: %clang -O0 -I%lib/../include -fpass-plugin=%plugin -c %s -o %t.o
#include <stdio.h>
#include <stdlib.h>
#include <unheap.h>

char *sink;

__attribute__((noinline)) static char *make(void) { return calloc(8, 1); }

UNHEAP_NO_HEAP void keeps_its_word(void) {
  char *text = make();
  puts(text);
  free(text);
}

// CHECK:      error: unheap: breaks_it() is marked UNHEAP_NO_HEAP, but allocates:
// CHECK-NEXT: violations.c:11:60: calloc(8) escapes to heap in breaks_it (via make): stored in
// CHECK-NEXT:   flow: {heap} ← &{storage for calloc(8)}:
// CHECK-NEXT:     from calloc(8) (spill) at
// CHECK-NEXT:     from make() (allocating call) at {{.*}}violations.c:[[#@LINE+2]]:
// CHECK-NEXT:     from sink = make() (assign) at {{.*}}violations.c:[[#@LINE+1]]:
UNHEAP_NO_HEAP void breaks_it(void) { sink = make(); }

void promises_nothing(void) { sink = make(); }
