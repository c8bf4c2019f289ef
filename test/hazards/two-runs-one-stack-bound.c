// Owners found at compile time and at link time share one 64 KiB of the stack.
// RUN: %clang -O2 %s %S/../programs/Inputs/library.c -o %t.plain
// DEFINE: %{link} = %clang -O2 -fuse-ld=lld -fpass-plugin=%plugin -Wl,--load-pass-plugin=%plugin \
// DEFINE:   %s %S/../programs/Inputs/library.c -o %t.unheap
// DEFINE: %{bound} = %python %S/../robustness/Inputs/added_stack.py %t.plain %t.unheap \
// DEFINE:   --stack-kib 8192 --depth 100 --most 65536 --least 16384
// RUN: %{link} -flto && %{bound}
// RUN: %{link} -flto=thin && %{bound}
#include "Inputs/peak.h"

enum { BYTES = 4000 };

char *library_make(size_t size);
void library_drop(char *block);

CASE found_at_link_time(size_t left) {
  char *block = filled(library_make(BYTES), BYTES, 2);
  if (left)
    found_at_link_time(left - 1);
  else
    mark_peak();
  expect(holds(block, BYTES, 2));
  library_drop(block);
}

CASE found_at_compile_time(size_t left) {
  char *block = filled(malloc(BYTES), BYTES, 1);
  if (left)
    found_at_compile_time(left - 1);
  else
    found_at_link_time(depth);
  expect(holds(block, BYTES, 1));
  free(block);
}

static void descend(void) { found_at_compile_time(depth); }
