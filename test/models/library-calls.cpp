// Everything that this code calls in libstdc++ has a model, and fits it.
// REQUIRES: x86_64
// RUN: %build_show && %clangxx -std=c++17 -O1 -S -emit-llvm %s -o %t.ll
// RUN: %t.show %t.ll > %t.shown && FileCheck %s < %t.shown
// RUN: sed -n 's/^declare[^@]*@\(_Z[^(]*\|__cxa[^(]*\)(.*/\1 has no model/p' %t.ll > %t.unwanted
// RUN: not grep -Fx -f %t.unwanted %t.shown
#include <charconv>
#include <chrono>
#include <istream>
#include <list>
#include <locale>
#include <map>
#include <ostream>
#include <stdexcept>
#include <string_view>
#include <unordered_set>

// CHECK-DAG: _Rb_tree_insert_and_rebalance{{.*}}/4;
// CHECK-DAG: _M_transfer{{.*}}/3;
// CHECK-DAG: _Hash_bytes{{.*}}/3; read %0 size=%1
int containers(std::map<int, int> &map, std::list<int> &list,
               std::unordered_set<std::string_view> &set) {
  map[1] = 2;
  map.erase(3);
  list.push_back(4);
  list.sort();
  list.reverse();
  list.pop_front();
  set.insert("five");
  return map.at(6);
}

// CHECK-DAG: __ostream_insert{{.*}}/3 reenters; read %1 size=%2; escape %0
void streams(std::istream &in, std::ostream &out, char *text, long size) {
  double number = 0;
  in.read(text, size) >> number >> size;
  out.write(text, size) << text << number << size << 1 << true;
  out.put('a').flush();
}

// CHECK-DAG: _ZSt8to_charsPcS_d/3 sets_result;
const char *numbers(char *first, char *last, double number) {
  std::from_chars(first, last, number);
  std::locale locale;
  locale = std::locale::classic();
  *first = std::use_facet<std::ctype<char>>(locale).widen('a');
  std::chrono::steady_clock::now();
  return std::to_chars(first, last, number).ptr;
}

// CHECK-DAG: __cxa_end_catch/0 reenters
int exceptions(const std::string &message, void (*function)()) {
  try {
    function();
  } catch (const std::runtime_error &error) {
    throw std::runtime_error(error);
  }
  throw std::out_of_range(message);
}
