// A variant's other alternative keeps pointers where the string has its small buffer, and beyond.
// RUN: %compare %s -std=c++17
#include "../programs/Inputs/cases.h"

#include <string>
#include <variant>

struct Item {
  char *block;
  long weight;
};

struct List {
  long count, room;
  Item items[4];
};

Item copied[4];
size_t total;

NOINLINE void visit(std::variant<std::string, List> &either) {
  if (auto *text = std::get_if<std::string>(&either)) {
    total += text->capacity() + text->size();
  } else {
    List &list = std::get<List>(either);
    std::copy(list.items, list.items + list.count, copied);
  }
}

// Shows that a string points to its own buffer.
NOINLINE void start(std::string *text) { new (text) std::string; }

CASE make() {
  List list{};
  list.count = 3;
  list.items[2] = {new_block(1), 1};
  std::variant<std::string, List> either = list;
  visit(either);
}

int main() {
  make();
  expect_alive(copied[2].block, 1);
}
