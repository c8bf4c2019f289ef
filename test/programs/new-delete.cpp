// Every form of new and delete, and blocks that an exception passes by.
// RUN: %compare %s -std=c++17 -fsized-deallocation --max-left 1
#include "Inputs/cases.h"

#include <new>

struct Plain {
  char bytes[SIZE];
};

struct alignas(128) Wide {
  char bytes[SIZE];
};

static int destroyed;

struct Counted {
  char bytes[SIZE];
  ~Counted() { destroyed++; }
};

template <class T> static T *used(T *object) {
  expect(is_aligned(object, alignof(T)) && holds(filled(object->bytes, SIZE, 1), SIZE, 1));
  return object;
}

template <class T> CASE every_form() {
  delete used(new T);
  delete used(new (std::nothrow) T);
  delete[] used(new T[2]);
  delete[] used(new (std::nothrow) T[hidden(2)]);
}

NOINLINE static void fail_in(int round) {
  if (round == 7)
    throw round;
}

struct Holder {
  Plain *part = used(new Plain);
  ~Holder() { delete part; }
};

struct Fragile {
  Holder holder;
  NOINLINE explicit Fragile(int round) { fail_in(round); }
};

CASE unwinds(int round) {
  Holder holder;
  delete new Fragile(round);
  expect(holds(holder.part, SIZE, 1));
}

int main() {
  int caught = 0;
  for (int round = 0; round < ROUNDS; round++) {
    every_form<Plain>();
    every_form<Wide>();
    every_form<Counted>();
    try {
      unwinds(round);
    } catch (int) {
      caught++;
    }
  }
  expect(caught == 1 && destroyed == 6 * ROUNDS);
}
