// A copy that starts at a small buffer may go on into the struct around the buffer's own.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

#include <stddef.h>

typedef struct Text {
  char *data;
  size_t length;
  char local[16];
} Text;

typedef struct Record {
  Text text;
  char *block;
} Record;

Record saved;

NOINLINE void start(Text *text) {
  text->data = text->local;
  text->length = 0;
}

NOINLINE void copy(void *to, const void *from, size_t size) { memcpy(to, from, size); }

NOINLINE void save(const Text *text, size_t size) {
  size_t rest = offsetof(Text, local);
  saved.text.length = text->length;
  copy((char *)&saved + rest, (const char *)text + rest, size - rest);
}

CASE make(void) {
  Record record;
  start(&record.text);
  record.block = new_block(1);
  save(&record.text, sizeof record);
}

int main(void) {
  make();
  expect_alive(saved.block, 1);
}
