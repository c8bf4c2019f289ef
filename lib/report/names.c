// The names of functions and globals, as their source spells them.
#include "report/source.h"

#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { SUBPROGRAM_NAME = 2, SUBPROGRAM_LINKAGE_NAME = 3 };

const char *symbol_name(Source *source, const char *symbol) {
  MapValue *known = map_at_bytes(source->pool, &source->names, symbol, strlen(symbol));
  if (!known->pointer) {
    char *name = shim_demangle(symbol);
    known->pointer = pool_copy(source->pool, name, strlen(name) + 1);
    free(name);
  }
  return known->pointer;
}

// std::__cxx11::basic_string<char>::append[abi:cxx11] becomes std::basic_string::append.
static const char *shorten(Source *source, const char *name) {
  char *brief = pool_alloc(source->pool, strlen(name) + 1), *end = brief;
  for (int depth = 0; *name;) {
    size_t length = 1;
    bool keep = false;
    if (starts_with(name, "operator")) {
      length = strlen("operator");
      length += strspn(name + length, "<>=-");
      keep = depth == 0;
    } else if (starts_with(name, "__cxx11::") || starts_with(name, "__1::")) {
      length = strcspn(name, ":") + 2;
    } else if (starts_with(name, "[abi:")) {
      length = strcspn(name, "]");
      length += name[length] != 0;
    } else if (*name == '<' || *name == '>') {
      depth += *name == '<' ? 1 : -1;
    } else {
      keep = depth == 0;
    }
    if (keep)
      end = mempcpy(end, name, length);
    name += length;
  }
  return brief;
}

static const char *name_in(Source *source, const char *symbol, Subprogram subprogram) {
  const char *name = symbol_name(source, symbol);
  bool in_library = subprogram ? !is_users(source, make_location(source, subprogram, 1, 0))
                               : starts_with(name, "std::");
  return in_library ? shorten(source, name) : name;
}

const char *subprogram_name(Source *source, Subprogram subprogram) {
  const char *symbol = shim_metadata_text(shim_node_operand(subprogram, SUBPROGRAM_LINKAGE_NAME));
  if (!symbol)
    symbol = shim_metadata_text(shim_node_operand(subprogram, SUBPROGRAM_NAME));
  return name_in(source, symbol ? symbol : "", subprogram);
}

const char *function_name(Source *source, LLVMValueRef function) {
  const char *symbol = ir_name(function);
  Subprogram subprogram = LLVMIsAFunction(function) ? LLVMGetSubprogram(function) : nullptr;
  // The optimizer's copies carry suffixes, as in parse.specialized.1 and parse.llvm.4711.
  if (subprogram && strchr(symbol, '.'))
    return subprogram_name(source, subprogram);
  // Under ThinLTO, another unit's function may show up as the copy that we made of it there.
  const char *ours = strstr(symbol, ".unheap");
  if (ours)
    symbol = pool_printf(source->pool, "%.*s", (int)(ours - symbol), symbol);
  return name_in(source, symbol, subprogram);
}
