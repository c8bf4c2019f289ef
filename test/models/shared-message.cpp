// Under libstdc++'s old ABI, an exception shares the characters of the string that it is given.
// RUN: %compare %s -std=c++20 -D_GLIBCXX_USE_CXX11_ABI=0
#include "../programs/Inputs/cases.h"

#include <stdexcept>
#include <string>

CASE complain() { throw std::runtime_error(std::string(hidden(SIZE), 'x')); }

NOINLINE static std::out_of_range complaint() {
  return std::out_of_range(std::string(hidden(SIZE), 'y'));
}

static void expect_message(const std::exception &error, char letter) {
  scribble();
  expect(holds(error.what(), SIZE, letter));
}

int main() {
  try {
    complain();
  } catch (const std::exception &error) {
    expect_message(error, 'x');
  }
  expect_message(complaint(), 'y');
}
