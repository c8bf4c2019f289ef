// The C++ library's owners, virtual calls and closures.
// RUN: %compare %s -std=c++17 --max-left 0.1
#include "Inputs/cases.h"

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

CASE vector() {
  std::vector<long> numbers;
  for (size_t i = hidden(30); i--;)
    numbers.push_back(static_cast<long>(i));
  expect(numbers.size() == 30 && numbers[hidden(1)] == 28);
}

NOINLINE static std::string greet(const std::string &name) { return "good morning, " + name; }

CASE string() {
  std::string text = greet(std::string(hidden(20), 'x'));
  text.append(hidden(40), 'y').insert(0, "well, ");
  expect(text.size() == 80 && text.find('y') == 40);
}

CASE list() {
  std::list<long> numbers(hidden(5), 1);
  numbers.push_front(2);
  numbers.reverse();
  expect(numbers.back() == 2);
}

template <class Map> CASE map() {
  Map squares;
  for (int i = static_cast<int>(hidden(10)); i--;)
    squares[i] = i * i;
  squares.erase(3);
  expect(squares.size() == 9 && squares.find(7)->second == 49);
}

struct Shape {
  virtual ~Shape() = default;
  virtual long area() const = 0;
};

struct Square : Shape {
  long side = 3;
  long area() const override { return side * side; }
};

struct Twice : Shape {
  std::unique_ptr<Shape> half = std::make_unique<Square>();
  long area() const override { return 2 * half->area(); }
};

NOINLINE static std::unique_ptr<Shape> make_shape(size_t kind) {
  if (kind)
    return std::make_unique<Twice>();
  return std::make_unique<Square>();
}

CASE virtual_calls() {
  expect(make_shape(hidden(0))->area() + make_shape(hidden(1))->area() == 27);
}

NOINLINE static long call(const std::function<long()> &function) { return function(); }

CASE closure() {
  long a = static_cast<long>(hidden(1)), b = a + 1, c = a + 2;
  expect(call([=] { return a + b + c; }) == 6);
}

NOINLINE static std::shared_ptr<long> share(const std::shared_ptr<long> &number) { return number; }

CASE shared() { expect(*share(std::make_shared<long>(hidden(4))) == 4); }

int main() {
  for (int round = 0; round < ROUNDS; round++) {
    vector();
    string();
    list();
    map<std::map<int, int>>();
#if __clang_major__ >= 22 // With clang 19 its nodes stay on the heap.
    map<std::unordered_map<int, int>>();
#endif
    virtual_calls();
    closure();
    shared();
  }
}
