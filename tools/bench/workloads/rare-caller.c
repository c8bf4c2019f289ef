// A hot function that allocates once in 4,096 calls, and calls into another unit, which might call
// it back. It shows what the check against recursion costs the calls that allocate nothing.
// UNITS: 2
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t scramble(uint64_t value);

#if UNIT == 1
uint64_t scramble(uint64_t value) { return value ^ value >> 7; }
#else
__attribute__((noinline)) uint64_t handle_request(long id) {
  if (id % 4096)
    return scramble(id) + 1;
  size_t count = 16 + id / 4096 % 64;
  unsigned *counts = calloc(count, sizeof *counts);
  if (!counts)
    abort();
  for (long rest = id; rest; rest /= 3)
    counts[rest % count]++;
  uint64_t most = 0;
  for (size_t i = 0; i < count; i++)
    most = counts[i] > most ? counts[i] : most;
  most = scramble(most);
  free(counts);
  return most;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 50000000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + handle_request(i);
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
#endif
