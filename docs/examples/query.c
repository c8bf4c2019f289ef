// Adds up the quantities in a thousand orders, each a query string.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Field {
  struct Field *next;
  char *text;
} Field;

char *shop_name;
const char *volatile in_progress; // for a crash handler to print

static Field *split(const char *query) {
  Field *fields = NULL;
  while (*query) {
    size_t length = strcspn(query, "&");
    Field *field = malloc(sizeof *field);
    char *text = strndup(query, length);
    if (!field || !text)
      abort();
    *field = (Field){fields, text};
    fields = field;
    query += length + strspn(query + length, "&");
  }
  return fields;
}

long quantity(const char *query) {
  long sum = 0;
  for (Field *field = split(query), *next; field; field = next) {
    in_progress = field->text;
    if (strncmp(field->text, "n=", 2) == 0)
      sum += strtol(field->text + 2, NULL, 10);
    in_progress = NULL;
    next = field->next;
    free(field->text);
    free(field);
  }
  return sum;
}

int main(int count, char **arguments) {
  shop_name = strdup(count > 1 ? arguments[1] : "shop");
  long sum = 0;
  for (int i = 0; i < 1000; i++) {
    char query[64];
    snprintf(query, sizeof query, "item=%d&n=%d&gift=no", i, i % 4);
    sum += quantity(query);
  }
  printf("%s sold %ld\n", shop_name, sum);
}
