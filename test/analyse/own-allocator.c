// A program that defines malloc sees every call of it, those from the C library too.
// RUN: %verify
#include <stdio.h>
#include <string.h>

int calls;

void *__libc_malloc(size_t size);

void *malloc(size_t size) {
  calls++;
  return __libc_malloc(size);
}

// expected-remark@+1 {{the program defines its own malloc()}}
void copy(const char *text) { puts(strdup(text)); }
