// Bitcode that was built with the plugin and travels inside it.
#ifndef UNHEAP_RUNTIME_EMBEDDED_H
#define UNHEAP_RUNTIME_EMBEDDED_H

#include <llvm-c/Types.h>
#include <stddef.h>

typedef struct {
  const void *start; // NULL if there is none for this module's target
  size_t bytes;
} Bitcode;

// The functions of runtime.h.
Bitcode embedded_runtime(LLVMModuleRef module);
// The members of std::string that libstdc++ keeps in its shared library, all available_externally.
Bitcode embedded_strings(LLVMModuleRef module);

#endif
