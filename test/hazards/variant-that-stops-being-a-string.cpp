// A function uses a variant as a string, and then copies a list to where the small buffer was.
// RUN: %compare %s -std=c++17
#include "../programs/Inputs/cases.h"

#include <string>
#include <variant>

struct Item {
  char *block;
  long weight;
};

struct List {
  char name[16];
  Item items[4];
  long count;

  List(const Item *from, long length) noexcept {
    name[0] = 0;
    std::copy(from, from + length, items);
    count = length;
  }
};

using Either = std::variant<std::string, List>;

char *kept;
size_t total;

NOINLINE void turn_into_list(Either &either, const Item *from, long length) {
  total += std::get<std::string>(either).size();
  either.emplace<List>(from, length);
}

NOINLINE void keep_third(Either &either) { kept = std::get_if<List>(&either)->items[2].block; }

// Shows that a string points to its own buffer.
NOINLINE void start(std::string *text) { new (text) std::string; }

CASE make() {
  Item items[3] = {{}, {}, {new_block(1), 1}};
  Either either;
  turn_into_list(either, items, hidden(3));
  keep_third(either);
}

int main() {
  make();
  expect_alive(kept, 1);
}
