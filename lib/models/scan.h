// Cuts model text into entries, and reads an entry's words.
#ifndef UNHEAP_MODELS_SCAN_H
#define UNHEAP_MODELS_SCAN_H

#include "support/pool.h"

// Text whose lines end in '\n' alone, and where it starts.
typedef struct {
  const char *begin, *end;
  const char *file;
  int line;
} Passage;

// After the first mistake a Scanner is at its end, so callers need not check at every step.
typedef struct {
  Pool *pool;
  Passage rest;
  bool spans_lines; // whether a line end counts as a space
  const char *error;
} Scanner;

// A copy of a user's text, without its byte order mark and with plain line ends.
Passage passage_of(Pool *pool, const char *file, int line, const char *text, size_t length);
// Takes the next entry off `text`: a line, and the more deeply indented ones that follow it.
bool next_entry(Passage *text, Passage *entry);

static inline bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// Each of these first skips spaces and comments. `scan_peek` gives EOF at the end.
int scan_peek(Scanner *scanner);
bool scan_accept(Scanner *scanner, const char *punctuation);
void scan_expect(Scanner *scanner, const char *punctuation);
bool scan_is_number(Scanner *scanner);
int64_t scan_number(Scanner *scanner);
// If no word follows, fails with "expected WHAT" and returns "".
const char *scan_word(Scanner *scanner, const char *what);

void scan_fail(Scanner *scanner, const char *message);
void scan_fail_expecting(Scanner *scanner, const char *what);
#define scan_failf(scanner, ...) scan_fail(scanner, pool_printf((scanner)->pool, __VA_ARGS__))

#endif
