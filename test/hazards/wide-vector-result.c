// The back end returns this through memory, and so cannot make a jump of a call that returns it.
// RUN: %compare %s -Wno-psabi
#include "../programs/Inputs/cases.h"

typedef double Lanes __attribute__((vector_size(128)));

static double half(size_t i) { return (double)i / 2; }
double (*volatile source)(size_t) = half;

NOINLINE Lanes sample(size_t count) {
  double *values = malloc(count * sizeof *values);
  for (size_t i = 0; i < count; i++)
    values[i] = source(i);
  Lanes sums = {};
  for (size_t i = 0; i < count; i++)
    sums[i % 16] += values[count - 1 - i];
  free(values);
  return sums;
}

int main(void) { expect(sample(hidden(5))[0] == 2); }
