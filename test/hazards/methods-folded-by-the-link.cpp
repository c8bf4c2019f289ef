// Two methods with the same code get one address, and only one of them makes a block that escapes.
// DEFINE: %{build} = %clangxx -O2 -fpass-plugin=%plugin -ffunction-sections -fuse-ld=lld %s -o %t
// RUN: %{build} -Wl,--icf=safe && %t
// RUN: %{build} -Wl,--icf=all && %t
#include "../programs/Inputs/cases.h"

#include <vector>

struct Job {
  virtual void fill(size_t count) = 0;
};

template <class Number> struct Fill : Job {
  std::vector<Number> numbers;
  void fill(size_t count) override { numbers.assign(count, 7); }
};

std::vector<unsigned> kept;

CASE fill_all(Job **jobs, size_t count) {
  for (size_t i = 0; i < count; i++)
    jobs[i]->fill(4 * count);
}

CASE make() {
  Fill<int> local;
  Fill<unsigned> lasting;
  Job *jobs[] = {&local, &lasting};
  fill_all(jobs, hidden(2));
  expect(local.numbers[1] == 7);
  kept = std::move(lasting.numbers);
}

int main() {
  make();
  scribble();
  expect(kept[1] == 7);
}
