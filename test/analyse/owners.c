// Which frame owns a block, and what the line that allocates it is told.
// RUN: %verify
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

char *sink;

void constant_size(char letter) {
  char *text = calloc(2, 8); // expected-remark {{calloc(16) does not escape}}
  *text = letter;
  puts(text);
  free(text);
}

void run_time_size(const char *name) {
  char *text = strdup(name); // expected-remark {{does not escape (on the stack up to 1024 bytes)}}
  puts(text);
  free(text);
}

NOINLINE static char *make(const char *name) {
  // expected-remark@+3 {{does not escape borrows (in its frame, via make)}}
  // expected-remark@+2 {{does not escape two_up (in its frame, via wrap)}}
  // expected-remark@+1 {{escapes to heap in keeps (via make): stored in global 'sink'}}
  return strdup(name);
}

NOINLINE static void drop(char *text) {
  puts(text);
  free(text);
}

NOINLINE static void wrap(char **out, const char *name) { *out = make(name); }

void borrows(const char *name) { drop(make(name)); }

void keeps(const char *name) { sink = make(name); }

void two_up(const char *name) {
  char *text;
  wrap(&text, name);
  drop(text);
}

void rarely_kept(const char *name) {
  char *text = strdup(name); // expected-remark {{escapes to heap: stored in global 'sink'}}
  if (puts(text) < 0)
    sink = text;
  else
    free(text);
}
