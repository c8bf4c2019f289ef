// The text of each lib/models/*.model, in the order of their names. The build writes the
// definitions.
#ifndef UNHEAP_MODELS_TABLES_H
#define UNHEAP_MODELS_TABLES_H

#include <stddef.h>

typedef struct {
  const char *name; // such as "stdio.model"
  const char *text; // NUL-terminated
} ModelTable;

extern const ModelTable model_tables[];
extern const size_t model_table_count;

#endif
