// Each case gets a block's address out by another route. Its caller then uses the block.
// RUN: %compare %s --unchanged
// RUN: %compare %s -O3 -fno-strict-aliasing --unchanged
// RUN: %compare %s -O1 -flto --unchanged
#include "Inputs/cases.h"

#include <search.h>
#include <stdarg.h>
#include <unistd.h>

// Each route ends here, so that none is optimized away.
static char *volatile kept;
static _Thread_local char *kept_by_thread;
static char text[32];
static uintptr_t word;

CASE on_a_rare_path(void) {
  char *block = new_block(1);
  if (hidden(1))
    kept = block;
  else
    free(block);
}

CASE thread_local_variable(void) { kept_by_thread = new_block(1); }
CASE interior_pointer(void) { kept = new_block(1) + hidden(9); }
CASE scrambled(void) { word = (uintptr_t)new_block(1) ^ 0x5555555555; }
CASE distance(void) { word = (uintptr_t)new_block(1) - (uintptr_t)text; }
CASE printed(void) { snprintf(text, sizeof text, "%p", (void *)new_block(1)); }

CASE hex_digits(void) {
  char *block = new_block(1);
  const unsigned char *bytes = (const unsigned char *)&block;
  for (size_t i = hidden(2 * sizeof block); i--;)
    text[15 - i] = "0123456789abcdef"[bytes[i / 2] >> i % 2 * 4 & 15];
  text[16] = 0;
}

NOINLINE static void copy_bytes(volatile char *to, const char *from, size_t size) {
  while (size--)
    *to++ = *from++;
}

CASE byte_by_byte(void) {
  char *block = new_block(1);
  copy_bytes((volatile char *)&kept, (const char *)&block, hidden(sizeof block));
}

typedef union {
  char *pointer;
  double number;
} Value;

NOINLINE static double number_of(const Value *value) { return value->number; }

NOINLINE static double as_double(void) { return number_of(&(Value){new_block(1)}); }

CASE through_pipe(int end) {
  char *block = new_block(1);
  expect(write(end, (void *)&block, sizeof block) == sizeof block);
}

NOINLINE static void keep_last(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--)
    kept = va_arg(list, char *);
  va_end(list);
}

CASE variadic(void) { keep_last(2, text, new_block(1)); }

CASE assembly(void) {
  char *copy;
  __asm__("" : "=r"(copy) : "0"(new_block(1)));
  kept = copy;
}

NOINLINE static void shift_down(char **blocks, size_t count) {
  memmove((void *)blocks, (void *)(blocks + 1), (count - 1) * sizeof *blocks);
}

CASE moved_along_array(void) {
  char *blocks[20] = {[19] = new_block(1)};
  for (size_t i = hidden(19); i--;)
    shift_down(blocks, 20);
  kept = blocks[0];
}

static int null_last(const void *a, const void *b) { return !*(char **)a - !*(char **)b; }

CASE moved_by_qsort(void) {
  char *blocks[3] = {NULL, NULL, new_block(1)};
  qsort((void *)blocks, 3, sizeof *blocks, null_last);
  kept = blocks[0];
}

typedef struct Link {
  struct Link *next;
  char *block;
} Link;

NOINLINE static void keep_at_end(const Link *link) {
  while (link->next)
    link = link->next;
  kept = link->block;
}

CASE end_of_list(void) {
  Link third = {NULL, new_block(1)}, second = {&third, NULL}, first = {&second, NULL};
  keep_at_end(&first);
}

static void *tree;

static int compare(const void *a, const void *b) { return memcmp(a, b, SIZE); }

CASE kept_by_library(void) { tsearch(new_block(1), &tree, compare); }

int main(void) {
  void (*const into_kept[])(void) = {on_a_rare_path,    byte_by_byte,   variadic,   assembly,
                                     moved_along_array, moved_by_qsort, end_of_list};
  for (size_t i = 0; i < sizeof into_kept / sizeof *into_kept; i++) {
    into_kept[i]();
    expect_alive(kept, 1);
  }
  thread_local_variable();
  expect_alive(kept_by_thread, 1);
  interior_pointer();
  expect_alive(kept - 9, 1);
  scrambled();
  expect_alive((void *)(word ^ 0x5555555555), 1);
  distance();
  expect_alive((void *)(word + (uintptr_t)text), 1);
  printed();
  expect_alive((void *)strtoul(text, NULL, 16), 1);
  hex_digits();
  expect_alive((void *)strtoul(text, NULL, 16), 1);
  expect_alive((Value){.number = as_double()}.pointer, 1);
  kept_by_library();
  expect_alive(*(void **)tree, 1);

  int ends[2];
  char *received;
  expect(pipe(ends) == 0);
  through_pipe(ends[1]);
  expect(read(ends[0], (void *)&received, sizeof received) == sizeof received);
  expect_alive(received, 1);
}
