// A library's function allocates for several of the user's lines, and each gets its own count. That
// holds for the members of std::string too, which are otherwise in libstdc++.so.
//
// RUN: %unheap c++ --profile -O2 -std=c++17 %s -o %t
// RUN: %unheap profile %t | FileCheck %s
// RUN: %unheap c++ --profile -O2 -std=c++17 -flto %s -o %t
// RUN: %unheap profile %t | FileCheck %s
// RUN: %unheap c++ --profile -std=c++17 %s -o %t
// RUN: %unheap profile %t | FileCheck %s

#include <string>
#include <vector>

std::vector<int> many, few;
std::string text;
void *volatile seen;

int main() {
  for (int i = 0; i < 1000; i++)
    // CHECK: {{^ *}}11 8188 0 0 {{.*}}library-lines.cpp:[[@LINE+1]]:10: {{.*}} escapes to heap
    many.push_back(i);
  for (int i = 0; i < 4; i++)
    // CHECK: {{^ *}}3 28 0 0 {{.*}}library-lines.cpp:[[@LINE+1]]:9: {{.*}} escapes to heap
    few.push_back(i);
  // CHECK: {{^ *}}1 101 0 0 {{.*}}library-lines.cpp:[[@LINE+1]]:8: {{.*}} escapes to heap
  text.append(100, 'x');
  // CHECK: 15 8317 0 0 in all
  seen = many.data(), seen = few.data(), seen = text.data();
}
