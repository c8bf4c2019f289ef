// What the test programs share. Each checks itself, so that it can also run with no comparison.
#ifndef UNHEAP_TEST_CASES_H
#define UNHEAP_TEST_CASES_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define CASE NOINLINE static void
#define expect(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

enum { SIZE = 64, ROUNDS = 500, HUGE_SIZE = 100000 };

NOINLINE __attribute__((noreturn)) static void fail(const char *file, int line, const char *text) {
  fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
  abort();
}

// The same number, where the optimizer cannot see it.
static inline size_t hidden(size_t number) {
  volatile size_t copy = number;
  return copy;
}

NOINLINE static void write_bytes(volatile char *block, size_t size, int value) {
  for (size_t i = 0; i < size; i++)
    block[i] = (char)value;
}

static inline char *filled(void *block, size_t size, int value) {
  expect(block);
  write_bytes((char *)block, size, value);
  return (char *)block;
}

NOINLINE static int holds(const void *block, size_t size, int value) {
  int differences = 0;
  for (size_t i = 0; i < size; i++)
    differences += ((const volatile char *)block)[i] != (char)value;
  return differences == 0;
}

NOINLINE static int is_aligned(const void *block, size_t alignment) {
  return ((uintptr_t)block & 4095 & (alignment - 1)) == 0;
}

// Overwrites the frames that have returned.
NOINLINE static void scribble(void) {
  char junk[16384];
  write_bytes(junk, hidden(sizeof junk), 0x5a);
}

static inline char *new_block(int value) { return filled(malloc(SIZE), SIZE, value); }

// For a block from new_block() that has outlived the function that made it.
static inline void expect_alive(void *block, int value) {
  scribble();
  expect(holds(block, SIZE, value));
  free(block);
}

#endif
