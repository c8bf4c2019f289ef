#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *volatile published;

size_t measure(const char *text) {
  char *copy = malloc(40);
  snprintf(copy, 40, "<%s>", text);
  size_t length = strlen(copy);
  free(copy);
  return length;
}

__attribute__((noinline)) void churn(void) {
  void *block = malloc(7);
  published = block;
  free(block);
}
