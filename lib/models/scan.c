#include "models/scan.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_NUMBER = 1 << 30 };

static bool is_space(char c) { return c == ' ' || c == '\t'; }

static bool is_digit(int c) { return c >= '0' && c <= '9'; }

static const char *line_end(const char *at, const char *end) {
  const char *newline = memchr(at, '\n', (size_t)(end - at));
  return newline ? newline : end;
}

Passage passage_of(Pool *pool, const char *file, int line, const char *text, size_t length) {
  char *copy = pool_alloc(pool, length), *end = copy;
  bool has_mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
  for (size_t i = has_mark ? 3 : 0; i < length; i++) {
    if (text[i] != '\r')
      *end++ = text[i];
    else if (i + 1 == length || text[i + 1] != '\n')
      *end++ = '\n';
  }
  return (Passage){copy, end, file, line};
}

bool next_entry(Passage *text, Passage *entry) {
  ptrdiff_t margin = -1;
  for (; text->begin < text->end; text->line++) {
    const char *first = text->begin, *end = line_end(first, text->end);
    while (first < end && is_space(*first))
      first++;
    if (first < end && *first != '#') {
      if (first - text->begin <= margin)
        break;
      if (margin < 0) {
        margin = first - text->begin;
        *entry = *text;
      }
      entry->end = end;
    }
    text->begin = end < text->end ? end + 1 : end;
  }
  return margin >= 0;
}

int scan_peek(Scanner *scanner) {
  Passage *rest = &scanner->rest;
  while (rest->begin < rest->end) {
    char next = *rest->begin;
    if (next == '#') {
      rest->begin = line_end(rest->begin, rest->end);
    } else if (is_space(next) || (next == '\n' && scanner->spans_lines)) {
      rest->line += next == '\n';
      rest->begin++;
    } else {
      return (unsigned char)next;
    }
  }
  return EOF;
}

bool scan_accept(Scanner *scanner, const char *punctuation) {
  Passage *rest = &scanner->rest;
  if (scan_peek(scanner) != *punctuation)
    return false;
  size_t length = strlen(punctuation);
  if ((size_t)(rest->end - rest->begin) < length || memcmp(rest->begin, punctuation, length) != 0)
    return false;
  rest->begin += length;
  rest->line += *punctuation == '\n';
  return true;
}

void scan_expect(Scanner *scanner, const char *punctuation) {
  if (!scan_accept(scanner, punctuation))
    scan_fail_expecting(scanner, pool_printf(scanner->pool, "'%s'", punctuation));
}

bool scan_is_number(Scanner *scanner) { return is_digit(scan_peek(scanner)); }

int64_t scan_number(Scanner *scanner) {
  Passage *rest = &scanner->rest;
  if (!scan_is_number(scanner))
    scan_fail_expecting(scanner, "a number");
  int64_t number = 0;
  while (rest->begin < rest->end && is_digit(*rest->begin)) {
    number = 10 * number + (*rest->begin++ - '0');
    if (number > LARGEST_NUMBER)
      scan_fail(scanner, "the number is too large");
  }
  return number;
}

static int word_length(const Passage *rest) {
  const char *end = rest->begin;
  while (end < rest->end && is_word_character(*end))
    end++;
  return (int)(end - rest->begin);
}

const char *scan_word(Scanner *scanner, const char *what) {
  Passage *rest = &scanner->rest;
  int length = scan_is_number(scanner) ? 0 : word_length(rest);
  if (!length) {
    scan_fail_expecting(scanner, what);
    return "";
  }
  char *word = memcpy(pool_alloc(scanner->pool, (size_t)length + 1), rest->begin, (size_t)length);
  rest->begin += length;
  return word;
}

void scan_fail(Scanner *scanner, const char *message) {
  Passage *rest = &scanner->rest;
  if (!scanner->error)
    scanner->error = pool_printf(scanner->pool, "%s:%d: %s", rest->file, rest->line, message);
  rest->begin = rest->end;
}

void scan_fail_expecting(Scanner *scanner, const char *what) {
  int next = scan_peek(scanner), length = word_length(&scanner->rest);
  if (next == EOF || next == '\n')
    scan_failf(scanner, "expected %s at the end of the line", what);
  else if (next < ' ' || next > '~')
    scan_failf(scanner, "expected %s, found the byte 0x%02x, which is not ASCII text", what, next);
  else
    scan_failf(scanner, "expected %s, found '%.*s'", what, length ? length : 1,
               scanner->rest.begin);
}
