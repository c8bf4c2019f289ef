// assert, whatever NDEBUG says.
#ifndef UNHEAP_TEST_EXPECT_H
#define UNHEAP_TEST_EXPECT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define expect(condition) expect_at((condition), #condition, __FILE__, __LINE__)

static inline void expect_at(bool holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    abort();
  }
}

#endif
