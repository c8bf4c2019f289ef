// A copy that starts where a small buffer does may go on to the members behind it.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

#include <stddef.h>

typedef struct Record {
  char *data;
  size_t length;
  char local[16];
  char *block;
} Record;

Record saved;

NOINLINE void start(Record *record) {
  record->data = record->local;
  record->length = 0;
}

NOINLINE void copy(void *to, const void *from, size_t size) { memcpy(to, from, size); }

NOINLINE void save(const Record *record) {
  size_t rest = offsetof(Record, local);
  saved.length = record->length;
  copy((char *)&saved + rest, (const char *)record + rest, sizeof *record - rest);
}

CASE make(void) {
  Record record;
  start(&record);
  record.block = new_block(1);
  save(&record);
}

int main(void) {
  make();
  expect_alive(saved.block, 1);
}
