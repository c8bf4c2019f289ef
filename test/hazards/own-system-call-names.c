// ISO C leaves these names to the program.
// RUN: %clang -std=c17 -O2 -fpass-plugin=%plugin -Rpass=unheap %s -o %t 2>&1 | FileCheck %s
// RUN: %t
// CHECK: does not escape
#include "../programs/Inputs/cases.h"

int syscall, getpid, getrlimit, getauxval;

static void nothing(void) {}
void (*volatile callback)(void) = nothing;

int main(void) {
  char *block = filled(malloc(hidden(SIZE)), SIZE, 1);
  callback();
  expect(holds(block, SIZE, 1));
  free(block);
}
