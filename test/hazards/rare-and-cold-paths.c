// A block stays on the heap when moving it would cost the usual path more than it saves.
// RUN: %clang -O2 -fpass-plugin=%plugin -Rpass=unheap -Rpass-missed=unheap -Xclang -verify \
// RUN:   -c -o /dev/null %s
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))
#define TIMES_5(code) code code code code code
#define TIMES_125(code) TIMES_5(TIMES_5(TIMES_5(code)))

// May call back, so that its callers must check the stack.
void unknown(void);

static inline void say(char *text, int number) {
  snprintf(text, 2000, "%d", number);
  puts(text);
  free(text);
}

void large_and_seldom(int number) {
  TIMES_125(unknown();)
  if (__builtin_expect(number, 0))
    say(malloc(2000), number); // expected-remark {{allocated too seldom}}
}

void large_and_always(int number) {
  TIMES_125(unknown();)
  say(malloc(2000), number); // expected-remark {{does not escape}}
}

void small_and_seldom(int number) {
  unknown();
  if (__builtin_expect(number, 0))
    say(malloc(2000), number); // expected-remark {{does not escape}}
}

NOINLINE static void last_words(int number) {
  say(malloc(2000), number); // expected-remark {{on the way to an exception or an abort}}
}

NOINLINE static void any_words(int number) {
  say(malloc(2000), -number); // expected-remark {{does not escape}}
}

void check(int number) {
  any_words(number);
  if (number < 0) {
    any_words(number + 1);
    last_words(number);
    abort();
  }
}
