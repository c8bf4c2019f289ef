// A value has an array just where its other alternative has a small buffer, or a tree's header.
// RUN: %compare %s -std=c++17
#include "../programs/Inputs/cases.h"

#include <set>
#include <string>
#include <variant>

char *kept;

struct Wide {
  long count, flags;
  char *items[8];
};

NOINLINE void start(std::string *text, const char *from) { new (text) std::string(from); }

NOINLINE void copy_out(std::variant<Wide, std::string> &value, void *to, size_t size) {
  const void *bytes = nullptr;
  if (value.index() == 0) {
    bytes = std::get<Wide>(value).items;
  } else {
    if (std::get<std::string>(value).empty())
      puts("empty");
    bytes = std::get<std::string>(value).data();
  }
  memcpy(to, bytes, size);
}

CASE bytes_of_either() {
  Wide wide{};
  wide.items[5] = new_block(1);
  std::variant<Wide, std::string> value = wide;
  char *copy[8];
  copy_out(value, static_cast<void *>(copy), hidden(sizeof copy));
  kept = copy[5];
}

struct Array {
  long count;
  char *items[8];
};

using Set = std::set<char *>;
using Cursor = std::variant<char **, Set::iterator>;

NOINLINE void add(Set &set, char *item) { set.insert(item); }

static Cursor first(std::variant<Array, Set> &value) {
  if (value.index() == 0)
    return std::get<Array>(value).items;
  if (std::get<Set>(value).empty())
    puts("empty");
  return std::get<Set>(value).begin();
}

NOINLINE char *item_at(Cursor cursor) {
  if (auto *place = std::get_if<Set::iterator>(&cursor))
    return **place;
  return (*std::get_if<char **>(&cursor))[5];
}

NOINLINE char *sixth(std::variant<Array, Set> &value) { return item_at(first(value)); }

CASE cursor_of_either() {
  Array array{};
  array.items[5] = new_block(2);
  std::variant<Array, Set> value = array;
  kept = sixth(value);
}

int main() {
  bytes_of_either();
  expect_alive(kept, 1);
  cursor_of_either();
  expect_alive(kept, 2);
}
