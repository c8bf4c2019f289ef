#include "command.h"

#include "shim/shim.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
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

const char *as_go_prints(Pool *pool, const char *file) {
  if (!*file || *file == '/' || *file == '<' || starts_with(file, "./") || starts_with(file, "../"))
    return file;
  return pool_printf(pool, "./%s", file);
}

void print_json_string(const char *before, const char *text) {
  fputs(before, stdout);
  putchar('"');
  for (; *text; text++)
    if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
      printf("\\u%04x", (unsigned)*text);
    else
      putchar_unlocked(*text);
  putchar('"');
}

const char *make_folder(Pool *pool) {
  const char *parent = getenv("TMPDIR");
  char *folder = pool_printf(pool, "%s/unheap-XXXXXX", parent && *parent ? parent : "/tmp");
  if (!mkdtemp(folder))
    fail("cannot make the folder %s: %s", folder, strerror(errno));
  return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

void remove_folder(const char *folder) { nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS); }

int exit_status(pid_t child) {
  int status;
  if (waitpid(child, &status, 0) < 0)
    fail("cannot wait for a program: %s", strerror(errno));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
