// Clones and split frames keep their source names, lines and variables.
// RUN: %clang -O2 -g -fpass-plugin=%plugin %s -o %t
// RUN: llvm-dwarfdump --verify --quiet %t
// RUN: llvm-dwarfdump --name=text %t | FileCheck %s --check-prefix=VARIABLE
// RUN: llvm-nm %t | awk '/(make|drop)\.unheap|handle\.unheap\.frame/ { print $3, "0x" $1 }' \
// RUN:   | sort | cut -d' ' -f2 | llvm-symbolizer --obj=%t --functions=short | FileCheck %s
// VARIABLE: DW_AT_location
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

void (*volatile hook)(void);

// CHECK-DAG: {{^}}make{{$}}
// CHECK-DAG: debug-info.c:[[#@LINE+1]]:
NOINLINE static char *make(const char *name) { return strdup(name); }

// CHECK-DAG: {{^}}drop{{$}}
// CHECK-DAG: debug-info.c:[[#@LINE+1]]:
NOINLINE static void drop(char *text) {
  puts(text);
  free(text);
}

// CHECK-DAG: {{^}}handle{{$}}
// CHECK-DAG: debug-info.c:[[#@LINE+1]]:
NOINLINE void handle(const char *name) {
  drop(make(name));
  if (hook)
    hook();
}

int main(int count, char **arguments) { handle(arguments[count - 1]); }
