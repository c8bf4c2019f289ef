// Counts the distinct words of each line, and keeps a copy of the richest line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Word {
  struct Word *next;
  char *text;
} Word;

char *richest_line;

static int count_distinct(const char *line) {
  Word *seen = NULL;
  int count = 0;
  while (*line) {
    size_t length = strcspn(line, " ");
    char *text = strndup(line, length);
    if (!text)
      abort();
    line += length + strspn(line + length, " ");

    Word *word = seen;
    while (word && strcmp(word->text, text) != 0)
      word = word->next;
    if (word) {
      free(text);
      continue;
    }
    word = malloc(sizeof *word);
    if (!word)
      abort();
    *word = (Word){seen, text};
    seen = word;
    count++;
  }
  while (seen) {
    Word *next = seen->next;
    free(seen->text);
    free(seen);
    seen = next;
  }
  return count;
}

int main(void) {
  int most = 0;
  for (int i = 0; i < 10000; i++) {
    char line[64];
    snprintf(line, sizeof line, "from %d to %d and from %d to %d", i % 2, i % 3, i % 5, i % 7);
    int count = count_distinct(line);
    if (count > most) {
      most = count;
      free(richest_line);
      richest_line = strdup(line);
    }
  }
  printf("%d distinct words in \"%s\"\n", most, richest_line);
}
