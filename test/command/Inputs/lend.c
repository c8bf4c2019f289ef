#include <stdio.h>
#include <stdlib.h>

char *kept;

int main(int count, char **words) {
  char *local = malloc(32);
  snprintf(local, 32, "%s %d", words[count - 1], count);
  puts(local);
  free(local);
  char *text = malloc(8);
  kept = text;
  return 0;
}
