// The pass as its host sees it.
#ifndef UNHEAP_PASS_H
#define UNHEAP_PASS_H

#include "shim/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint64_t max_slot;     // bytes in the largest slot for a block of constant size
  uint64_t guarded_slot; // bytes in the slot for a block of run-time size
  uint64_t max_frame;    // bytes in all of one frame's buffers
  uint64_t clone_budget; // instructions that clones may add, in percent of the module's
  uint64_t max_rewrites; // owners to rewrite before stopping; UINT64_MAX for all
  bool report_only;
  const char *const *model_files;
  size_t model_file_count;
} Options;

// Runs before any optimization, to note what the optimizer is about to erase. Adds only metadata.
void unheap_prepare(LLVMModuleRef module);
// Returns whether the module changed.
bool unheap_run(Host *host, LLVMModuleRef module, const Options *options);

#ifdef __cplusplus
}
#endif

#endif
