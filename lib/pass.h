// The pass as its host sees it.
#ifndef UNHEAP_PASS_H
#define UNHEAP_PASS_H

#include "options.h"
#include "shim/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

// Runs before any optimization, to note what the optimizer is about to erase. Adds only metadata,
// and `noinline` where the user has turned the pass off.
void unheap_prepare(LLVMModuleRef module);
// Returns whether the module changed.
bool unheap_run(Host *host, LLVMModuleRef module, const Options *options);

#ifdef __cplusplus
}
#endif

#endif
