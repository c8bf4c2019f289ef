// A C++ clone's symbol still demangles, as profilers and backtraces need.
// RUN: %clangxx -O2 -g -fpass-plugin=%plugin -c %s -o %t.o
// RUN: llvm-dwarfdump --verify --quiet %t.o
// RUN: llvm-nm --demangle %t.o | FileCheck %s
// CHECK: t shapes::make(int) (.unheap{{.*}})
#include <cstdio>

namespace shapes {
__attribute__((noinline)) char *make(int size) { return new char[size](); }
} // namespace shapes

void handle(int size) {
  char *text = shapes::make(size);
  puts(text);
  delete[] text;
}
