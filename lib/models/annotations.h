// What the macros of <unheap.h> leave in a module.
#ifndef UNHEAP_MODELS_ANNOTATIONS_H
#define UNHEAP_MODELS_ANNOTATIONS_H

#include "models/scan.h"
#include "support/ir.h"

// The functions marked UNHEAP_OFF and UNHEAP_NO_HEAP, each once, in the module's order.
typedef struct {
  Values off, no_heap;
} Annotations;

Annotations annotations_of(Pool *pool, LLVMModuleRef module);

typedef Vec(Passage) Passages;

// The text of each UNHEAP_MODEL.
Passages annotated_models(Pool *pool, LLVMModuleRef module);

#endif
