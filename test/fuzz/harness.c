// Runs each generated program in a process of its own, and prints one line for
// it: the seed, then the checksum and the bytes leaked, or how it died.
#include "prelude.h"

#include <malloc.h>
#include <sanitizer/allocator_interface.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma weak __sanitizer_get_current_allocated_bytes

enum { rounds = 16, seconds_allowed = 10, freed_byte = 0xa5 };

unsigned fuzz_sum;
unsigned fuzz_dice;
int fuzz_depth = 2;
size_t fuzz_impossible_size = SIZE_MAX / 2 + 2;

// glibc counts cached blocks as used, so the driver turns its cache off.
static size_t bytes_in_use(void) {
  if (__sanitizer_get_current_allocated_bytes)
    return __sanitizer_get_current_allocated_bytes();
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

static void run(const struct fuzz_program *program) {
  alarm(seconds_allowed);
  fuzz_dice = program->seed;
  size_t before = bytes_in_use();
  for (int round = 0; round < rounds; round++) {
    program->run();
    scribble();
    // Every other round, what escaped also outlives the next run.
    if (round % 2)
      program->collect();
  }
  printf("%u sum %08x leaked %zu\n", program->seed, fuzz_sum, bytes_in_use() - before);
}

int main(void) {
  mallopt(M_PERTURB, freed_byte);
  // Allocates glibc's own bookkeeping before anything is counted.
  void *volatile first = malloc(1);
  free(first);

  for (const struct fuzz_program *next = fuzz_programs; next->run; next++) {
    pid_t child = fork();
    if (child == 0) {
      run(next);
      return 0;
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      perror("cannot run a program");
      return 1;
    }
    if (WIFSIGNALED(status))
      printf("%u signal %d\n", next->seed, WTERMSIG(status));
    else if (status)
      printf("%u exit %d\n", next->seed, WEXITSTATUS(status));
    if (fflush(stdout))
      return 1;
  }
  return 0;
}
