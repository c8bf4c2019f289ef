// A struct lies in the last member of one that TBAA describes alike, and leaves byte by byte.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

typedef struct {
  char *block;
  size_t size;
  char payload[8];
} Small;

typedef struct {
  char *block;
  size_t size;
  char payload[256];
} Large;

enum { KEY = 0x5a };

char wire[256];

NOINLINE void send_payload(const Large *message) {
  for (size_t i = 0; i < message->size; i++)
    wire[i] = message->payload[i] ^ KEY;
}

NOINLINE void fill(Small *message, char *block) {
  message->block = block;
  message->size = 0;
}

CASE make(void) {
  Large *outer = malloc(sizeof *outer);
  outer->size = 16;
  fill((Small *)outer->payload, new_block(1));
  send_payload(outer);
  free(outer);
}

int main(void) {
  make();
  char *block;
  for (size_t i = 0; i < sizeof block; i++)
    ((char *)&block)[i] = wire[i] ^ KEY;
  expect_alive(block, 1);
}
