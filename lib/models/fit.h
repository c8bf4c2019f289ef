// Keeps a model from applying to some other function of the same name.
#ifndef UNHEAP_MODELS_FIT_H
#define UNHEAP_MODELS_FIT_H

#include "models/parse.h"

bool description_fits(const Description *description, LLVMValueRef function);

#endif
