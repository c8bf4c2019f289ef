#ifndef UNHEAP_SUPPORT_TEXT_H
#define UNHEAP_SUPPORT_TEXT_H

#include <string.h>

static inline bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

#endif
