// Everyday uses of the C++ library, in which nothing stays on the heap.
// RUN: %clangxx -O2 -std=c++17 -fpass-plugin=%plugin -Rpass-missed=unheap -Xclang -verify \
// RUN:   -c -o /dev/null %s
// expected-no-diagnostics
#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

static size_t checksum(std::string_view text) {
  size_t sum = 0;
  for (char letter : text)
    sum = sum * 31 + letter;
  return sum;
}

size_t views_into_a_string(const char *start, size_t count) {
  std::string text = start;
  std::vector<std::string_view> views;
  for (size_t i = 0; i < count; i++)
    views.emplace_back(text.data() + i, i);
  std::string_view view = views[count / 2];
  return checksum(view);
}

size_t appended_range(const char *start) {
  std::string text = start;
  std::vector<uint8_t> bytes(text.size() / 2);
  bytes.insert(bytes.begin() + start[0], text.begin(), text.end());
  return bytes[start[1]];
}

struct Request {
  std::string method, path;
  std::vector<std::string> words;
};

size_t zeroed_strings(const char *start) {
  auto request = std::make_unique<Request>();
  request->path = start;
  request->words.emplace_back(start);
  return checksum(request->path) + checksum(request->words[0]);
}

size_t copied_vector(const char *start, size_t count) {
  std::vector<std::string> words(count), copy = words;
  copy.emplace_back(start);
  return checksum(copy[count / 2]);
}

#if __clang_major__ >= 22 // Clang 19 gives a map's links the type of any pointer.
struct Query {
  std::map<std::string, std::string> parameters;
  std::string body;
};

__attribute__((noinline)) static void parse(Query &query, const char *start) {
  query.parameters[start] = start + 1;
  query.body = start;
}

size_t string_behind_a_map(const char *start) {
  Query query;
  parse(query, start);
  return checksum(query.body);
}
#endif
