// Each reason names its cause, its place and its remedy.
// RUN: %remarks -g -I%lib/../include %s 2>&1 | FileCheck %s
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unheap.h>

// clang-format off
void *sink, **somewhere(void), (*hook)(void *), parse(void *);
__attribute__((weak)) void fallback(void *p) {}
jmp_buf state;

// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: stored in global 'sink' at {{.*}}reasons.c:[[#@LINE+1]] [
void global(void) { sink = malloc(1); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: stored in memory that other code can reach at
void unknown(void) { *somewhere() = malloc(1); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: no body for parse(): build with -flto or give it a model [
void no_body(void) { parse(malloc(1)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: the linker may replace fallback(): make it static
void weak(void) { fallback(malloc(1)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: kept by putenv() at
void kept(void) { putenv(calloc(1, 8)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: passed to a function pointer with unknown targets at
void indirect(void) { hook(malloc(1)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: given to inline assembly at
void assembly(void) { __asm__ volatile("" : : "r"(malloc(1))); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: returned from returned()
void *returned(void) { return malloc(1); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: returned from in_structure()
struct three { void *at[3]; } in_structure(void) { return (struct three){{malloc(1)}}; }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: stored through parameter 'out'
void handed_back(void **out) { *out = malloc(1); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} calloc(1048576) escapes to heap: too large for stack (over 4096 bytes)
void large(void) { puts(calloc(1 << 20, 1)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: setjmp or the like is called in jumps(): move the
void jumps(void) { if (!setjmp(state)) puts(calloc(1, 1)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: an annotation turns unheap off in off()
UNHEAP_OFF void off(void) { puts(calloc(1, 1)); }
// CHECK-DAG: :[[#@LINE+1]]:{{.*}} heap: the call may not be replaced: drop -fno-builtin
__attribute__((no_builtin)) void no_builtin(void) { puts(calloc(1, 1)); }
