// Preloaded into a program to count what reaches glibc's allocator. At exit it writes the number of
// calls, and of blocks never freed, to the file that UNHEAP_COUNTS names.
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static atomic_long requests, granted, returned;

static void *tally(void *block) {
  requests++;
  if (block)
    granted++;
  return block;
}

void *malloc(size_t size) { return tally(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return tally(__libc_calloc(count, size)); }
void *memalign(size_t alignment, size_t size) { return tally(__libc_memalign(alignment, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
    return EINVAL;
  void *block = memalign(alignment, size);
  if (!block)
    return ENOMEM;
  *result = block;
  return 0;
}

void *realloc(void *block, size_t size) {
  void *resized = __libc_realloc(block, size);
  if (block && (resized || size == 0))
    returned++;
  return tally(resized);
}

void free(void *block) {
  if (block)
    returned++;
  __libc_free(block);
}

__attribute__((destructor)) static void write_counts(void) {
  const char *path = getenv("UNHEAP_COUNTS");
  if (!path)
    return;
  long calls = requests, leaked = granted - returned;
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  dprintf(file, "%ld %ld\n", calls, leaked);
  close(file);
}
