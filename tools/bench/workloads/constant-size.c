// Blocks of constant size with no NULL check, freed where they are made: the Attributor's best
// case.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIGITS = 8 };

__attribute__((noinline)) static void split_digits(unsigned *digits, unsigned long number) {
  for (int i = 0; i < DIGITS; i++)
    digits[i] = number >> 4 * i & 15;
}

__attribute__((noinline)) uint64_t handle_request(long id) {
  unsigned *left = malloc(DIGITS * sizeof *left);
  unsigned *right = malloc(DIGITS * sizeof *right);
  split_digits(left, id);
  split_digits(right, id * 7);
  uint64_t product = 0;
  for (int i = 0; i < DIGITS; i++)
    product += left[i] * right[i];
  free(right);
  free(left);
  return product;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 10000000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + handle_request(i);
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
