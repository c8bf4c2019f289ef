// The list of function names that starts an entry.
#ifndef UNHEAP_MODELS_NAMES_H
#define UNHEAP_MODELS_NAMES_H

#include "models/scan.h"

typedef Vec(const char *) Names;

// Adds the names to `names`, with braces expanded: `sin{,f}, cos` is sin, sinf and cos.
void parse_names(Scanner *scanner, Names *names);

#endif
