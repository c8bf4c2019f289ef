// What lib/models needs from the shim, for programs that are not the plugin.
#include "shim/shim.h"

#include <llvm-c/Core.h>
#include <stdlib.h>

void *shim_malloc(size_t bytes) {
  void *block = malloc(bytes);
  if (!block)
    abort();
  return block;
}

uint64_t shim_hash(const void *bytes, size_t count) {
  uint64_t hash = 0;
  for (size_t i = 0; i < count; i++)
    hash = hash * 131 + ((const unsigned char *)bytes)[i];
  return hash;
}

bool shim_is_interposable(LLVMValueRef global) {
  return LLVMGetLinkage(global) == LLVMWeakAnyLinkage;
}

bool shim_has_definitive_initializer(LLVMValueRef variable) {
  return LLVMGetInitializer(variable) && !shim_is_interposable(variable);
}

bool shim_is_dso_local(LLVMValueRef global) { return !LLVMIsDeclaration(global); }
