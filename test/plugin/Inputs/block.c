#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  char *text = malloc(100);
  snprintf(text, 100, "%s %d", words[0], count);
  puts(text);
  free(text);
  return 0;
}
