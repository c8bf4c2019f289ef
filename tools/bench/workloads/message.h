// A request handler that builds a message from fields, for workloads that differ in how they call
// it.
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct field {
  struct field *next;
  size_t length;
  char text[];
};

static struct field *add_field(struct field *next, size_t length, char fill) {
  struct field *field = malloc(sizeof *field + length);
  if (!field)
    abort();
  field->next = next;
  field->length = length;
  memset(field->text, fill, length);
  return field;
}

__attribute__((noinline)) uint64_t handle_request(long id, int fields) {
  struct field *message = NULL;
  for (int i = 0; i < fields; i++)
    message = add_field(message, 8 + (id + i) % 40, 'a' + i % 26);
  uint64_t checksum = 0;
  while (message) {
    struct field *next = message->next;
    checksum = checksum * 131 + message->length + message->text[message->length / 2];
    free(message);
    message = next;
  }
  return checksum;
}
