// A union lays an array member over the pointer of a struct that has such an array elsewhere.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

typedef struct Header {
  unsigned char bytes[sizeof(char *)];
  int kind;
} Header;

typedef struct Message {
  char *body;
  Header header;
} Message;

typedef union View {
  Message message;
  Header raw;
} View;

typedef struct Envelope {
  View view;
} Envelope;

unsigned char saved[sizeof(char *)];

NOINLINE void fill(Message *message) {
  message->body = new_block(1);
  message->header.kind = 1;
}

NOINLINE void save_member(const Envelope *envelope, size_t i) {
  saved[i] = envelope->view.raw.bytes[i];
}

NOINLINE void save_pointee(const View *view, size_t i) { saved[i] = view->raw.bytes[i]; }

CASE as_a_member(void) {
  Envelope envelope;
  fill(&envelope.view.message);
  for (size_t i = 0; i < hidden(sizeof saved); i++)
    save_member(&envelope, i);
}

CASE through_a_pointer(void) {
  View view;
  fill(&view.message);
  for (size_t i = 0; i < hidden(sizeof saved); i++)
    save_pointee(&view, i);
}

static void expect_saved(void) {
  char *block;
  memcpy((void *)&block, saved, sizeof block);
  expect_alive(block, 1);
}

int main(void) {
  as_a_member();
  expect_saved();
#if __clang_major__ >= 22 // Clang 19 gives all pointers one type.
  through_a_pointer();
  expect_saved();
#endif
}
