// RUN: %build_show
// DEFINE: %{flags} = -I %lib/../include -O2 -Wall -Wextra -pedantic -Werror %s
// RUN: %clang %{flags} -c -emit-llvm -o %t.bc && %t.show %t.bc | FileCheck %s
// RUN: %clang %{flags} -c -flto=thin -o %t.bc && %t.show %t.bc | FileCheck %s
// RUN: %clang -x c++ %{flags} -c -emit-llvm -o %t.bc && %t.show %t.bc | FileCheck %s

// The linker's optimizer still sees them.
// RUN: %clang %{flags} -flto -fuse-ld=lld -shared -fPIC -Wl,--save-temps -o %t.so
// RUN: %t.show %t.so.0.5.precodegen.bc | FileCheck %s

// They leave no trace in an object file, beyond marking a function's address as significant.
// RUN: %clang %{flags} -fno-addrsig -c -o %t.o
// RUN: %clang %{flags} -fno-addrsig -c -o %t.plain.o -DPLAIN
// RUN: cmp %t.o %t.plain.o
// RUN: %clang %{flags} -U__clang__ -fsyntax-only

// RUN: %clang %{flags} -DMISTAKE -c -emit-llvm -o %t.bc
// RUN: not %t.show %t.bc 2>&1 | FileCheck --check-prefix=MISTAKE %s
#ifdef PLAIN
#define UNHEAP_OFF
#define UNHEAP_NO_HEAP
#else
#include <unheap.h>

// CHECK-DAG: release/1 is_users free pointer=%0
UNHEAP_MODEL("release(block): free(block)");
// CHECK-DAG: acquire/1 is_users allocate size=%0
UNHEAP_MODEL("unused()\n"
             "acquire(size): allocate(size)");
#endif

#ifdef MISTAKE
// MISTAKE: annotations.c:[[@LINE+1]]: 'fre' is not an effect
UNHEAP_MODEL("release(block): fre(block)");
#endif

#ifdef __cplusplus
extern "C" {
#endif

void *acquire(unsigned long size);
void release(void *block);

// CHECK: left_alone is off
UNHEAP_OFF void left_alone(void) { release(acquire(1)); }
// CHECK-NEXT: checked must not use the heap
UNHEAP_NO_HEAP void checked(void) { release(acquire(2)); }

#ifdef __cplusplus
}
#endif
