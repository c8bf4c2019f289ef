// Allocators that a front end describes with LLVM's own attributes, as rustc does.
#ifndef UNHEAP_MODELS_ALLOCKIND_H
#define UNHEAP_MODELS_ALLOCKIND_H

#include "models/parse.h"

// NULL unless the attributes say all that the function does with addresses.
const Description *describe_allockind(Pool *pool, LLVMValueRef function);

#endif
