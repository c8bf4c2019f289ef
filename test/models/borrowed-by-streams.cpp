// A stream does not keep the string that it is made from.
// RUN: %compare %s -std=c++17 --with='-Rpass=unheap -Rpass-missed=unheap' 2>&1 | FileCheck %s
#include "../programs/Inputs/cases.h"

#include <fstream>
#include <sstream>

CASE open_file() {
  // CHECK-DAG: streams.cpp:[[@LINE+1]]:{{.*}} does not escape
  std::string path(hidden(SIZE), '/');
  expect(std::ifstream(path).is_open());
}

CASE read_text() {
  // CHECK-DAG: streams.cpp:[[@LINE+1]]:{{.*}} does not escape
  std::string text(hidden(SIZE), '1');
  expect(std::istringstream(text).get() == '1');
}

int main() {
  open_file();
  read_text();
}
