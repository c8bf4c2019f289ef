#include "analyse/borrow.h"

#include "runtime/embedded.h"
#include "shim/shim.h"
#include "support/link.h"
#include "support/text.h"

#include <string.h>

// The mangled name fixes the ABI: the old string, and other libraries' strings, have other names.
static bool declares_string_member(LLVMModuleRef module) {
  each_function (function, module)
    if (LLVMIsDeclaration(function) && starts_with(ir_name(function), "_Z") &&
        strstr(ir_name(function), "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"))
      return true;
  return false;
}

Borrowed borrow_bodies(Pool *pool, LLVMModuleRef module) {
  Borrowed borrowed = {};
  Bitcode strings = embedded_strings(module);
  if (!strings.start || !declares_string_member(module))
    return borrowed;
  Values linked = link_bodies(pool, module, strings.start, strings.bytes);
  each (function, linked)
    push(pool, borrowed, pool_printf(pool, "%s", ir_name(*function)));
  return borrowed;
}

void forget_borrowed_types(LLVMModuleRef module, Borrowed borrowed) {
  unsigned kinds[] = {ir_metadata_kind(module, "tbaa"), ir_metadata_kind(module, "tbaa.struct")};
  each (name, borrowed)
    each_instruction (access, LLVMGetNamedFunction(module, *name))
      for (size_t i = 0; i < countof(kinds); i++)
        LLVMSetMetadata(access, kinds[i], nullptr);
}

void return_bodies(LLVMModuleRef module, Borrowed borrowed) {
  each (name, borrowed) {
    LLVMValueRef function = LLVMGetNamedFunction(module, *name);
    if (!function || LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
      continue;
    shim_delete_body(function);
    LLVMSetLinkage(function, LLVMExternalLinkage);
  }
}
