// UNHEAP_NO_HEAP fails the build with the path, whether or not remarks are asked for.
// RUN: not %clang -O2 -g -I%lib/../include -fpass-plugin=%plugin -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: %clang -O0 -I%lib/../include -fpass-plugin=%plugin -c %s -o %t.o
//
// An allocation in a library's header is reported at the line that led to it.
// RUN: mkdir -p %t.library
// RUN: echo 'static void lend(void) { sink = malloc(1); }' > %t.library/lend.h
// RUN: not env UNHEAP_OPTIONS=library=%t.library %clang -O2 -g -I%lib/../include -I%t.library \
// RUN:   -fpass-plugin=%plugin -c %s -o %t.o -DLENDS 2>&1 | FileCheck %s --check-prefix=LIBRARY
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
// CHECK-NEXT: violations.c:17:60: calloc(8) escapes to heap in breaks_it (via make): stored in
// CHECK-NEXT:   flow: {heap} ← &{storage for calloc(8)}:
// CHECK-NEXT:     from calloc(8) (spill) at
// CHECK-NEXT:     from make() (allocating call) at {{.*}}violations.c:[[#@LINE+2]]:
// CHECK-NEXT:     from sink = make() (assign) at {{.*}}violations.c:[[#@LINE+1]]:
UNHEAP_NO_HEAP void breaks_it(void) { sink = make(); }

void promises_nothing(void) { sink = make(); }

#ifdef LENDS
#include "lend.h"

// LIBRARY:      borrows() is marked UNHEAP_NO_HEAP
// LIBRARY-NEXT: violations.c:[[#@LINE+1]]:{{.*}} escapes to heap
UNHEAP_NO_HEAP void borrows(void) { lend(); }
#endif
