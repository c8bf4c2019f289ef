// The subcommands, and what they share. Each returns the exit status.
#ifndef UNHEAP_COMMAND_H
#define UNHEAP_COMMAND_H

#include "support/pool.h"
#include "support/text.h"

#include <sys/types.h>

typedef Vec(const char *) Words;

int compile_command(Pool *pool, bool is_cxx, char **arguments);
int report_command(Pool *pool, char **arguments);
int profile_command(Pool *pool, char **arguments);

// Prints "unheap: MESSAGE" and exits.
[[gnu::format(printf, 1, 2), noreturn]] void fail(const char *format, ...);

typedef struct {
  char *bytes; // followed by a NUL
  size_t count;
} Text;

// Reads to the end, and closes the descriptor. `name` is for errors.
Text read_all(Pool *pool, int descriptor, const char *name);
// "a.c" becomes "./a.c".
const char *as_go_prints(Pool *pool, const char *file);
// Prints `before`, and then the text as a JSON string.
void print_json_string(const char *before, const char *text);
// A new temporary folder.
const char *make_folder(Pool *pool);
void remove_folder(const char *folder);
// Waits for a child, and returns its status as a shell would.
int exit_status(pid_t child);

static inline int compare_numbers(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

#endif
