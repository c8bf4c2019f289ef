// Requests of two to five small blocks, where the cost of entering the arena weighs most.
#include "message.h"

#include <stdio.h>

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 5000000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + handle_request(i, 2 + i % 4);
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
