// The subcommands, and what they share. Each returns the exit status.
#ifndef UNHEAP_COMMAND_H
#define UNHEAP_COMMAND_H

#include "support/pool.h"

typedef Vec(const char *) Words;

int compile_command(Pool *pool, bool is_cxx, char **arguments);
int report_command(Pool *pool, char **arguments);

// Prints "unheap: MESSAGE" and exits.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef struct {
  char *bytes; // followed by a NUL
  size_t count;
} Text;

// Reads to the end, and closes the descriptor. `name` is for errors.
Text read_all(Pool *pool, int descriptor, const char *name);
bool starts_with(const char *text, const char *start);

#endif
