// Every request needs about 50 KiB, so nearly all of its blocks spill from the arena to the heap.
#include "message.h"

#include <stdio.h>

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 12000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + handle_request(i, 1000 + i % 100);
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
