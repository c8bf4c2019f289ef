// A correct program runs clean and still has its blocks on the stack: in recursion, where the entry
// check must not be misled by the sanitizer's fake stack, on threads, and past exceptions.
//
// RUN: %unheap c++ --check --profile -O2 -pthread %s -o %t
// RUN: %unheap profile %t | FileCheck %s

#include <cstdio>
#include <stdexcept>
#include <thread>
#include <vector>

__attribute__((noinline)) static long descend(int depth, bool throws) {
  std::vector<long> numbers(depth + 2, 1);
  if (depth == 0 && throws)
    throw std::runtime_error("bottom");
  for (int i = 1; i < depth + 2; i++)
    numbers[i] += numbers[i - 1];
  long below = depth ? descend(depth - 1, throws) : 0;
  return below + numbers[below % (depth + 2)];
}

static long work() {
  long sum = 0;
  for (int round = 0; round < 100; round++) {
    try {
      sum += descend(3, round % 2);
    } catch (const std::runtime_error &) {
      sum += 1000;
    }
  }
  return sum;
}

int main() {
  long other = 0;
  std::thread thread([&] { other = work(); });
  long own = work();
  thread.join();
  // CHECK: 50500 50500
  std::printf("%ld %ld\n", own, other);
  // CHECK: {{^ +0 +0 +800 +22400 .*}}correct.cpp:13:21: {{.*}} does not escape
}
