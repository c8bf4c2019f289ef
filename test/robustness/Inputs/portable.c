// Needs no header, so that it compiles for any target.
void *malloc(__SIZE_TYPE__ size);
void free(void *block);

#define NOINLINE __attribute__((noinline))

void unknown(void);

NOINLINE static int sum(volatile char *block, int size) {
  int total = 0;
  while (size--)
    total += block[size] = (char)size;
  return total;
}

NOINLINE static char *make(int size) { return malloc(size); }

int slot(void) {
  char *block = malloc(24);
  int total = sum(block, 24);
  free(block);
  return total;
}

int guarded(int size) {
  char *block = malloc(size);
  int total = sum(block, size);
  free(block);
  return total;
}

int arena(int size) {
  char *block = make(size);
  int total = sum(block, size);
  free(block);
  return total;
}

int checked(int size) {
  char *block = malloc(size);
  int total = sum(block, size);
  unknown();
  free(block);
  return total;
}
