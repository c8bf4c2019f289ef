// What the allocators promise at their edges holds for demoted blocks too.
// RUN: %compare %s --max-left 70
// RUN: %compare %s -O1 -flto=thin --max-left 70
#include "Inputs/cases.h"

#include <errno.h>

NOINLINE static int is_null(const void *block) { return block == NULL; }
NOINLINE static int are_same(const void *a, const void *b) { return a == b; }

NOINLINE static void *make(size_t size) { return malloc(size); }
NOINLINE static void *make_zeroed(size_t count, size_t size) { return calloc(count, size); }
NOINLINE static void *resize(void *block, size_t size) { return realloc(block, size); }

NOINLINE static int make_aligned(void **block, size_t alignment) {
  return posix_memalign(block, alignment, SIZE);
}

CASE of_size(size_t size) {
  char neighbour[SIZE];
  filled(neighbour, SIZE, 1);
  char *a = filled(malloc(size), size, 2), *b = filled(malloc(size), size, 3);
  expect(!are_same(a, b) && holds(a, size, 2) && holds(b, size, 3) && holds(neighbour, SIZE, 1));
  free(a);
  free(b);
}

CASE of_size_in_arena(size_t size) {
  char *a = filled(make(size), size, 2), *b = filled(make(size), size, 3);
  expect(!are_same(a, b) && holds(a, size, 2) && holds(b, size, 3));
  free(a);
  free(b);
}

CASE empty(void) {
  void *a = malloc(0), *b = malloc(0);
  expect(!are_same(a, b));
  free(a);
  free(b);
}

CASE impossible(void) { expect(is_null(malloc(hidden(SIZE_MAX - 7)))); }
CASE overflowing(void) { expect(is_null(calloc(hidden(SIZE_MAX / 4 + 2), 4))); }
CASE overflowing_in_arena(void) { expect(is_null(make_zeroed(hidden(SIZE_MAX / 4 + 2), 4))); }

CASE zeroed_again(void) {
  for (size_t i = hidden(3); i--;) {
    char *block = calloc(SIZE, 1);
    expect(holds(block, SIZE, 0));
    free(filled(block, SIZE, 1));
  }
}

CASE zeroed_again_in_arena(void) {
  for (size_t i = hidden(3); i--;) {
    char *block = make_zeroed(SIZE, hidden(1));
    expect(holds(block, SIZE, 0));
    free(filled(block, SIZE, 1));
  }
}

CASE copied(const char *text, size_t most) {
  char *copy = strndup(text, most);
  expect(strlen(copy) == most && holds(copy, most, 'a'));
  free(copy);
}

CASE aligned_to(size_t alignment, int error) {
  void *block = NULL;
  expect(posix_memalign(&block, alignment, SIZE) == error);
  expect(error ? is_null(block) : is_aligned(block, alignment));
  free(block);
}

CASE aligned_in_arena(size_t alignment, int error) {
  void *block = NULL;
  expect(make_aligned(&block, alignment) == error);
  expect(error ? is_null(block) : is_aligned(block, alignment));
  free(block);
}

CASE resized(void) {
  char *block = filled(resize(NULL, SIZE), SIZE, 1);
  expect(is_null(resize(block, hidden(SIZE_MAX / 2))) && holds(block, SIZE, 1));
  block = resize(block, SIZE / 2);
  block = resize(block, HUGE_SIZE);
  expect(holds(block, SIZE / 2, 1));
  block = resize(filled(block, HUGE_SIZE, 2), SIZE);
  expect(holds(block, SIZE, 2));
  free(block);
  expect(is_null(resize(make(SIZE), hidden(0))));
}

int main(void) {
  static const size_t sizes[] = {0, 1, 17, 1023, 1024, 1025, 2040, 4096, HUGE_SIZE};
  static char letters[HUGE_SIZE + 1];
  memset(letters, 'a', HUGE_SIZE);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    of_size(hidden(sizes[i]));
    of_size_in_arena(hidden(sizes[i]));
    scribble();
    copied(letters, hidden(sizes[i]));
  }
  for (size_t alignment = 4; alignment <= 4096; alignment *= 2) {
    aligned_to(hidden(alignment), alignment < sizeof(void *) ? EINVAL : 0);
    aligned_in_arena(hidden(alignment), alignment < sizeof(void *) ? EINVAL : 0);
  }
  aligned_to(hidden(24), EINVAL);
  aligned_in_arena(hidden(24), EINVAL);
  empty();
  impossible();
  overflowing();
  overflowing_in_arena();
  zeroed_again();
  zeroed_again_in_arena();
  resized();
}
