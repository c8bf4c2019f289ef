// Paths, patterns and buffers that the C library only borrows.
// RUN: %compare %s --max-left 1
#include "../programs/Inputs/cases.h"

#include <fcntl.h>
#include <iconv.h>
#include <libgen.h>
#include <pthread.h>
#include <sys/stat.h>

CASE paths(void) {
  char *path = strdup("/dev/null");
  struct stat status;
  expect(fstatat(AT_FDCWD, path, &status, 0) == 0);
  expect(strcmp(basename(path), "null") == 0);
  expect(strcmp(dirname(path), "/dev") == 0);
  free(path);
}

CASE conversion(iconv_t converter) {
  char *text = strdup("abc"), *wide = new_block(0), *from = text, *to = wide;
  size_t unread = strlen(text), room = SIZE;
  expect(iconv(converter, &from, &unread, &to, &room) == 0);
  expect(to - wide == 12 && !*from);
  free(text);
  free(wide);
}

CASE ordinary_mutex(void) {
  pthread_mutex_t *mutex = malloc(sizeof(pthread_mutex_t));
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(mutex, &attributes);
  expect(pthread_mutex_lock(mutex) == 0 && pthread_mutex_unlock(mutex) == 0);
  free(mutex);
}

int main(void) {
  iconv_t converter = iconv_open("WCHAR_T", "ASCII");
  for (int round = 0; round < 20 * ROUNDS; round++) {
    paths();
    conversion(converter);
    ordinary_mutex();
  }
  iconv_close(converter);
}
