// Blocks that the C++ library or runtime carries out of a frame.
// RUN: %compare %s -std=c++17
#include "Inputs/cases.h"

#include <list>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <vector>

CASE moved_out(std::vector<char> &out) {
  std::vector<char> local(hidden(SIZE), 1);
  out = std::move(local);
}

CASE swapped_out(std::string &out) { std::string(hidden(SIZE), 1).swap(out); }

CASE spliced_out(std::list<long> &out) {
  std::list<long> local(hidden(3), 1);
  out.splice(out.end(), local, local.begin());
}

CASE extracted(std::map<int, long> &out) {
  std::map<int, long> local{{1, 1}, {2, 2}};
  out.insert(local.extract(1));
}

CASE watched(std::weak_ptr<long> &out) { out = std::make_shared<long>(1); }

CASE thrown() { throw new_block(1); }

struct Everything {
  std::vector<char> vector;
  std::string string;
  std::list<long> list;
  std::map<int, long> map;
  std::weak_ptr<long> weak;
};

static Everything *volatile kept;

static void fill_and_check(Everything &all) {
  moved_out(all.vector);
  swapped_out(all.string);
  spliced_out(all.list);
  extracted(all.map);
  watched(all.weak);
  scribble();
  expect(holds(all.vector.data(), SIZE, 1) && holds(all.string.data(), SIZE, 1));
  expect(all.list.front() == 1 && all.map[1] == 1 && all.weak.expired());
}

struct Pooled {
  static inline int alive;
  char bytes[SIZE];
  static void *operator new(size_t size) { return alive++, malloc(size); }
  static void operator delete(void *block) { alive--, free(block); }
};

CASE own_operator_new() {
  std::unique_ptr<Pooled> object(new Pooled);
  filled(object->bytes, SIZE, 1);
  expect(Pooled::alive == 1);
}

CASE impossible() { delete[] filled(new char[hidden(SIZE_MAX / 4)], 1, 1); }

// Most of the blocks are past the arena's end, so unwinding must free them.
CASE unwound() {
  std::list<long> numbers(hidden(1000), 1);
  throw numbers.back();
}

template <class Thrown> static bool throws(void (*function)()) {
  try {
    function();
  } catch (const Thrown &) {
    return true;
  }
  return false;
}

int main() {
  Everything local;
  fill_and_check(local);
  kept = new Everything;
  fill_and_check(*kept);
  delete kept;
  own_operator_new();
  expect(throws<std::bad_alloc>(impossible) && throws<long>(unwound));
  try {
    thrown();
  } catch (char *block) {
    expect_alive(block, 1);
  }
}
