// Turns what follows an entry's names into a Model.
#ifndef UNHEAP_MODELS_PARSE_H
#define UNHEAP_MODELS_PARSE_H

#include "models/model.h"
#include "models/scan.h"

typedef enum { TYPE_ANY, TYPE_POINTER, TYPE_INTEGER, TYPE_FLOAT } ParameterType;

// A model, and what a declaration must look like for it to apply.
typedef struct {
  Model model;
  ParameterType *types;
  bool returns_integer, only_64_bit, only_linux;
} Description;

// The result means nothing if the scanner has an error afterwards.
Description parse_description(Scanner *scanner);

// An allocator with no role and no parameters.
static inline Allocator no_allocator(void) {
  return (Allocator){.pointer = MODEL_NONE,
                     .size = MODEL_NONE,
                     .count = MODEL_NONE,
                     .alignment = MODEL_NONE,
                     .out = MODEL_NONE};
}

#endif
