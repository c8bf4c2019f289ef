#include "cases.h"

// ThinLTO only imports what it may inline.
#ifndef KEEP
#define KEEP
#endif

KEEP char *library_make(size_t size) { return malloc(size); }
KEEP void library_drop(char *block) { free(block); }
