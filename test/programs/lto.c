// One block stays in this unit, and nine pass through another.
// RUN: %compare %s %S/Inputs/library.c | FileCheck %s --check-prefix=UNIT
// RUN: %compare %s %S/Inputs/library.c -flto -DKEEP=NOINLINE --max-left 0
// RUN: %compare %s %S/Inputs/library.c -flto=thin -Wl,--thinlto-jobs=2 --max-left 0
//
// With no plugin in the linker, each unit is still demoted by itself.
// RUN: %clang -O2 -shared -fPIC %S/../support/Inputs/count-allocations.c -o %t.so
// DEFINE: %{count} = %clang -O2 -fuse-ld=lld -fpass-plugin=%plugin %s %S/Inputs/library.c \
// DEFINE:   -DKEEP=NOINLINE -o %t
// RUN: %{count} -flto && env LD_PRELOAD=%t.so UNHEAP_COUNTS=%t.full %t
// RUN: %{count} -flto=thin && env LD_PRELOAD=%t.so UNHEAP_COUNTS=%t.thin %t
// RUN: cat %t.full %t.thin | FileCheck %s --check-prefix=UNLINKED
// UNIT: allocations: 10 -> 9
// UNLINKED-COUNT-2: {{^}}9 0
#include "Inputs/cases.h"

char *library_make(size_t size);
void library_drop(char *block);

CASE alone(void) { free(filled(malloc(hidden(SIZE)), SIZE, 1)); }

CASE across(void) {
  char *block = library_make(hidden(SIZE));
  expect(holds(filled(block, SIZE, 1), SIZE, 1));
  library_drop(block);
}

int main(void) {
  alone();
  for (int i = 0; i < 9; i++)
    across();
}
