#include "models/names.h"

#include <string.h>

enum { MOST_PARTS = 32, MOST_CHOICES = 256, MOST_NAMES = 1024 };

typedef struct {
  const char *text;
  size_t length;
} Choice;

// A name is a row of parts, and each part is a range of choices. Plain text has one choice.
typedef struct {
  Choice choices[MOST_CHOICES];
  int first_choice[MOST_PARTS + 1];
  int part_count, choice_count, name_count;
} Pattern;

static bool is_symbol_character(char c) { return is_word_character(c) || c == '.' || c == '$'; }

static void add_choice(Scanner *scanner, Pattern *pattern) {
  scan_peek(scanner);
  Passage *rest = &scanner->rest;
  const char *text = rest->begin;
  while (rest->begin < rest->end && is_symbol_character(*rest->begin))
    rest->begin++;
  if (pattern->choice_count == MOST_CHOICES)
    scan_fail(scanner, "the name has too many choices");
  else
    pattern->choices[pattern->choice_count++] = (Choice){text, (size_t)(rest->begin - text)};
}

static void add_part(Scanner *scanner, Pattern *pattern) {
  bool braced = scan_accept(scanner, "{");
  do
    add_choice(scanner, pattern);
  while (braced && scan_accept(scanner, ","));
  if (braced)
    scan_expect(scanner, "}");
  pattern->name_count *= pattern->choice_count - pattern->first_choice[pattern->part_count];
  if (pattern->part_count + 1 == MOST_PARTS || pattern->name_count > MOST_NAMES)
    scan_fail(scanner, "the name has too many choices");
  pattern->first_choice[++pattern->part_count] = pattern->choice_count;
}

// The digits of `number` pick a choice from each part.
static const char *spell(Pool *pool, const Pattern *pattern, int number) {
  const Choice *picked[MOST_PARTS];
  size_t length = 0;
  for (int part = 0; part < pattern->part_count; part++) {
    int first = pattern->first_choice[part], count = pattern->first_choice[part + 1] - first;
    picked[part] = &pattern->choices[first + number % count];
    length += picked[part]->length;
    number /= count;
  }
  char *name = pool_alloc(pool, length + 1), *end = name;
  for (int part = 0; part < pattern->part_count; part++) {
    memcpy(end, picked[part]->text, picked[part]->length);
    end += picked[part]->length;
  }
  return name;
}

static bool starts_part(const Passage *rest) {
  return rest->begin < rest->end && (*rest->begin == '{' || is_symbol_character(*rest->begin));
}

void parse_names(Scanner *scanner, Names *names) {
  Pattern pattern;
  do {
    pattern.part_count = pattern.choice_count = pattern.first_choice[0] = 0;
    pattern.name_count = 1;
    scan_peek(scanner);
    if (!starts_part(&scanner->rest))
      scan_fail_expecting(scanner, "a function's name");
    while (starts_part(&scanner->rest))
      add_part(scanner, &pattern);
    for (int number = 0; number < pattern.name_count && !scanner->error; number++) {
      const char *name = spell(scanner->pool, &pattern, number);
      if (!*name)
        scan_fail(scanner, "the braces spell an empty name");
      push(scanner->pool, *names, name);
    }
  } while (scan_accept(scanner, ","));
}
