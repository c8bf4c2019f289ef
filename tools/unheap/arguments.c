#include "arguments.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>

// Response files may name each other in a circle, which is for clang to report.
enum { MAX_RESPONSE_FILES = 256 };

static bool matches(const char *word, const char *patterns) {
  return fnmatch(patterns, word, FNM_EXTMATCH) == 0;
}

// Whether the next word is this option's value, which must not be taken for a flag or an input.
static bool takes_value(const char *word) {
  return matches(word, "-@(o|x|I|D|U|L|l|MF|MT|MQ|MJ|include|imacros|isystem|idirafter|iquote|"
                       "isysroot|target|mllvm|Xclang|Xlinker|Xassembler|Xpreprocessor)");
}

// Splits as clang does: at white space, except inside quotes or after a backslash.
static Words split_words(Pool *pool, char *text) {
  Words words = {};
  if (starts_with(text, "\xef\xbb\xbf"))
    text += 3;
  while (*(text += strspn(text, " \t\r\n"))) {
    char *end = text;
    push(pool, words, text);
    for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
      if (*text == '\\' && text[1])
        *end++ = *++text;
      else if (quote ? *text == quote : *text == '"' || *text == '\'')
        quote = quote ? 0 : *text;
      else
        *end++ = *text;
    }
    text += *text != 0;
    *end = 0;
  }
  return words;
}

static Words expand_response_files(Pool *pool, Words words) {
  Words expanded = {}, pending = {};
  for (int files = 0; words.count || pending.count;) {
    while (words.count)
      push(pool, pending, pop(words));
    const char *word = pop(pending);
    int file = *word == '@' && files++ < MAX_RESPONSE_FILES ? open(word + 1, O_RDONLY) : -1;
    if (file < 0)
      push(pool, expanded, word);
    else
      words = split_words(pool, read_all(pool, file, word + 1).bytes);
  }
  return expanded;
}

static void note_input(Arguments *arguments, const char *word) {
  arguments->reads_stdin |= strcmp(word, "-") == 0;
  arguments->has_source |= !matches(word, "*.@(o|a|so|so.[0-9]*)");
}

static void note_word(Pool *pool, Arguments *arguments, const char *word, const char *value) {
  if (*word != '-' || !word[1])
    note_input(arguments, word);
  else if (matches(word, "-@(E|M|MM|fsyntax-only)"))
    arguments->makes_no_code = arguments->stops_before_link = true;
  else if (matches(word, "-###"))
    arguments->makes_no_code = true;
  else if (matches(word, "-[cS]"))
    arguments->stops_before_link = true;
  else if (matches(word, "-f@(lto|lto=*|no-lto)"))
    arguments->lto = starts_with(word, "-flto");
  else if (matches(word, "-@(fuse-ld|-ld-path)=*"))
    arguments->other_linker = !matches(word, "*[=/.]lld?(-[0-9]*)");
  else if (matches(word, "-f@(save-optimization-record|optimization-record-)*"))
    arguments->keeps_records = true;
  else if (value && matches(word, "-@(isystem|idirafter)"))
    push(pool, arguments->libraries, value);
  else if (starts_with(word, "-isystem"))
    push(pool, arguments->libraries, word + strlen("-isystem"));
  else if (starts_with(word, "-idirafter"))
    push(pool, arguments->libraries, word + strlen("-idirafter"));
}

// Takes our own arguments out.
static void separate(Pool *pool, Arguments *arguments, char **words) {
  for (; *words && strcmp(*words, "--") != 0; words++) {
    if (strcmp(*words, "-m") == 0) {
      arguments->detail++;
    } else if (starts_with(*words, "-m=")) {
      if (!matches(*words, "-m=[012]"))
        fail("bad level in '%s': use -m, -m=2, or -m=0 for none", *words);
      arguments->detail = (*words)[strlen("-m=")] - '0';
    } else if (strcmp(*words, "--check") == 0) {
      arguments->checks = true;
      push(pool, arguments->options, "check");
    } else if (strcmp(*words, "--profile") == 0) {
      arguments->profiles = true;
      push(pool, arguments->options, "profile");
    } else if (starts_with(*words, "-unheap-")) {
      push(pool, arguments->options, *words);
    } else {
      push(pool, arguments->clang, *words);
      if (takes_value(*words) && words[1])
        push(pool, arguments->clang, *++words);
    }
  }
  for (; *words; words++) {
    push(pool, arguments->inputs, *words);
    note_input(arguments, *words);
  }
}

Arguments read_arguments(Pool *pool, char **words) {
  Arguments arguments = {};
  separate(pool, &arguments, words);
  Words all = expand_response_files(pool, arguments.clang);
  for (uint32_t i = 0; i < all.count; i++) {
    const char *word = all.at[i];
    note_word(pool, &arguments, word,
              takes_value(word) && i + 1 < all.count ? all.at[++i] : nullptr);
  }
  return arguments;
}
