#include <stdio.h>

static int calls;

void *__real_malloc(size_t bytes);

void *__wrap_malloc(size_t bytes) {
  calls++;
  return __real_malloc(bytes);
}

__attribute__((destructor)) static void print_calls(void) { printf("%d allocations\n", calls); }
