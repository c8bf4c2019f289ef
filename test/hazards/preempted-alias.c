// A program that is not position-independent gives a library's alias an address of its own.
// RUN: split-file %s %t
// RUN: %clang -O2 -fPIC -shared -fpass-plugin=%plugin -I%S %t/library.c -o %t/library.so
// RUN: %clang -O2 -fno-pic -no-pie %t/main.c %t/library.so -o %t/program
// RUN: %t/program

//--- library.c
#include "../programs/Inputs/cases.h"

static void drop(void *block) { free(block); }
void release(void *block) __attribute__((alias("drop")));

NOINLINE void use(char *block, void (*finish)(void *)) {
  expect(holds(block, SIZE, 1));
  finish(block);
}

void work(void) { use(new_block(1), release); }

//--- main.c
void release(void *block);
void work(void);

void (*volatile taken)(void *);

int main(void) {
  taken = release;
  work();
}
