// In a module that copies between types, arrays of numbers still do not meet the pointers beside
// them. RUN: %verify
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

typedef struct {
  long before[8];
  char *block;
  long after[8];
} Table;

long word_at(const char *text) {
  long word;
  memcpy(&word, text, sizeof word);
  return word;
}

NOINLINE void fill(Table *table, char *block) { table->block = block; }
NOINLINE long sum(const Table *table, unsigned i, int k) {
  return table->before[i] + table->after[k];
}

long beside_numbers(unsigned i, int k) {
  Table table = {0};
  fill(&table, malloc(1)); // expected-remark {{does not escape}}
  return sum(&table, i, k);
}
