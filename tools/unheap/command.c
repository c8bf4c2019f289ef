#include "command.h"

#include "shim/shim.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("unheap: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

// Pools take their memory from here.
void *shim_malloc(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory)
    fail("out of memory");
  return memory;
}

Text read_all(Pool *pool, int descriptor, const char *name) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    fail("cannot read %s: %s", name, strerror(errno));
  size_t capacity = (size_t)status.st_size + BUFSIZ;
  Text text = {pool_alloc(pool, capacity + 1), 0};
  for (ssize_t got; (got = read(descriptor, text.bytes + text.count, capacity - text.count));) {
    if (got < 0)
      fail("cannot read %s: %s", name, strerror(errno));
    text.count += (size_t)got;
    if (text.count == capacity) {
      capacity *= 2;
      text.bytes = memcpy(pool_alloc(pool, capacity + 1), text.bytes, text.count);
    }
  }
  close(descriptor);
  return text;
}

bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}
