// Small requests served by a shared library, where thread-local variables cost more to reach.
// UNITS: 2
// LIBRARY: 1
#if UNIT == 1
#include "message.h"
#else
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t handle_request(long id, int fields);

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 5000000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + handle_request(i, 2 + i % 4);
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
#endif
