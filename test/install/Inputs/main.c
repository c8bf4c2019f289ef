#include <stdio.h>
#include <stdlib.h>
#include <unheap.h>

void show(const char *text);

int main(void) {
  for (int i = 0; i < 100; i++) {
    char *local = malloc(16), *lent = malloc(32);
    snprintf(local, 16, "%d", i);
    snprintf(lent, 32, "<%s>", local);
    show(lent);
    free(lent);
    free(local);
  }
  return 0;
}
