// The library's code is inlined beside the program's, so the two must not have rival string types.
// REQUIRES: llvm-22
// RUN: %clangxx -O2 -std=c++17 -fno-pointer-tbaa -fpass-plugin=%plugin -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
// CHECK: .unheap
// CHECK: !"_ZTSNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
// CHECK-NOT: !"_ZTSNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
#include <string>

size_t padded(const char *text, size_t width) {
  std::string line = text;
  line.append(width, ' ');
  return line.size() + line[0];
}
