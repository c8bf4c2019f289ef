#include "support/link.h"

#include "shim/shim.h"
#include "support/map.h"

// The linker replaces a declaration by a new function, so the old bodies are the ones to remember.
Values link_bodies(Pool *pool, LLVMModuleRef module, const void *bitcode, size_t bytes) {
  Map had_body = {};
  each_function (function, module)
    if (!LLVMIsDeclaration(function))
      map_at(pool, &had_body, key_of(function), 0)->number = true;
  shim_link_needed(module, bitcode, bytes);
  Values linked = {};
  each_function (function, module)
    if (!LLVMIsDeclaration(function) && !map_get(&had_body, key_of(function), 0).number)
      push(pool, linked, function);
  return linked;
}
