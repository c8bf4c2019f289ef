// An allocation inside the C++ library is judged on the user's line.
// RUN: %clangxx -O2 -std=c++17 -fpass-plugin=%plugin -Rpass=unheap -Rpass-missed=unheap \
// RUN:   -Xclang -verify -Xclang -verify-ignore-unexpected=remark -c -o /dev/null %s
#include <cstdio>
#include <memory>
#include <vector>

char *sink;

void unique(char letter) {
  auto text = std::make_unique<char[]>(8); // expected-remark {{does not escape}}
  text[0] = letter;
  puts(text.get());
}

void released() {
  auto text = std::make_unique<char[]>(8); // expected-remark {{stored in global 'sink'}}
  sink = text.release();
}

void scratch(size_t size) {
  std::vector<char> text(size + 1); // expected-remark {{does not escape}}
  puts(text.data());
}

std::vector<char> returned(size_t size) {
  return std::vector<char>(size); // expected-remark {{returned from}}
}

void thrown() {
  throw new int(1); // expected-remark {{stored in an exception}}
}
