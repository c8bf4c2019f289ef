// The source copies bytes to change their type. The optimizer erases the copy, and one object is
// then written as pointers and read as numbers, or the other way round.
// RUN: %compare %s -std=c++20
#include "../programs/Inputs/cases.h"

#include <bit>
#include <initializer_list>

struct Text {
  char *data;
  size_t length, room;
};

struct Words {
  uintptr_t word[3];
};

uintptr_t kept;
char *pointer;

NOINLINE Text make_text(int value) { return {new_block(value), 1, SIZE}; }
NOINLINE void post(const Words &words) { kept = words.word[0]; }
NOINLINE void post_copy(Words words) { kept = words.word[0]; }
NOINLINE void post_any(const Words &words) { kept = words.word[(long)hidden(0)]; }
NOINLINE void send(const Text &text) { post_copy(std::bit_cast<Words>(text)); }

CASE result_in_place() { post(std::bit_cast<Words>(make_text(1))); }
CASE argument_in_place() { send(make_text(2)); }
CASE read_by_subscript() { post_any(std::bit_cast<Words>(make_text(3))); }

// Its subscripts have a member hint, which says nothing of another struct's pointers.
struct Packet {
  uintptr_t kind, word[2];
};

struct Message {
  uintptr_t kind;
  char *data, *end;
};

NOINLINE Message make_message() { return {1, new_block(6), nullptr}; }
NOINLINE void post_packet(const Packet &packet) { kept = packet.word[packet.kind - 1]; }

CASE read_from_a_last_member() { post_packet(std::bit_cast<Packet>(make_message())); }

NOINLINE void set(void *cell) { *(char **)cell = new_block(4); }
NOINLINE void post_cell(void *cell) { kept = *(uintptr_t *)cell; }

NOINLINE void retype(void *cell) {
  uintptr_t number;
  memcpy(&number, cell, sizeof number);
  *(uintptr_t *)cell = number;
}

CASE store_that_changes_no_byte() {
  void *cell = malloc(sizeof(char *));
  set(cell);
  retype(cell);
  post_cell(cell);
  free(cell);
}

NOINLINE Words receive() { return {{hidden((uintptr_t)&pointer), 0, 0}}; }
NOINLINE void fill(const Text &text) { *(char **)text.data = new_block(5); }

CASE numbers_to_pointers() { fill(std::bit_cast<Text>(receive())); }

int main() {
  int value = 0;
  for (auto make :
       {result_in_place, argument_in_place, read_by_subscript, store_that_changes_no_byte}) {
    make();
    expect_alive((char *)kept, ++value);
  }
  numbers_to_pointers();
  expect_alive(pointer, 5);
  read_from_a_last_member();
  expect_alive((char *)kept, 6);
}
