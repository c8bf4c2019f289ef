// The linker picks another unit's vtable, which holds the same code at other addresses.
// RUN: %clangxx -O0 -DMAIN -fvisibility-inlines-hidden -c %s -o %t.o
// RUN: %compare %t.o %s --max-left 50
// RUN: %clangxx -O2 -fvisibility-inlines-hidden -fPIC -shared -fpass-plugin=%plugin %s -o %t.so
// RUN: %clangxx %t.o %t.so -o %t && %t
#include "Inputs/cases.h"

#include <new>

struct Base {
  char *block = static_cast<char *>(malloc(SIZE));
  NOINLINE virtual ~Base() { free(block); }
};

struct Derived : Base {};

void work();

#ifdef MAIN
int main() {
  delete static_cast<Base *>(new Derived);
  for (int round = 0; round < ROUNDS; round++)
    work();
}
#else
NOINLINE static void use(Base *object) {
  expect(holds(filled(object->block, SIZE, 1), SIZE, 1));
  object->~Base();
}

void work() {
  alignas(Derived) char storage[sizeof(Derived)];
  use(new (storage) Derived);
}
#endif
