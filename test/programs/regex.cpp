// A match keeps its results, its stack and its counters in the caller's frame.
// REQUIRES: llvm-22
// RUN: %compare %s -std=c++20 --max-left 5
#include "Inputs/cases.h"

#include <regex>

NOINLINE static size_t digits_in(const std::regex &pattern, const char *text) {
  std::cmatch match;
  return std::regex_match(text, match, pattern) ? match.length(1) : 0;
}

int main() {
  const std::regex pattern("id=([0-9]+)");
  for (int round = 0; round < 10 * ROUNDS; round++)
    expect(digits_in(pattern, "id=123") == 3 && digits_in(pattern, "id=x") == 0);
}
