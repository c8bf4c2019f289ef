// Source locations, and which of them are the user's own.
#include "report/source.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The IR does not say which headers are the system's, so their paths have to.
static const char *const library_folders[] = {
    "/usr/include/", "/usr/local/include/", "/include/c++/", "/lib/gcc/", "/lib/clang/", "/rustc/",
};

enum { UNSEEN, USERS_FILE, LIBRARY_FILE };

Location location_of(LLVMValueRef instruction) {
  return instruction && LLVMIsAInstruction(instruction) ? LLVMInstructionGetDebugLoc(instruction)
                                                        : nullptr;
}

Location make_location(Source *source, LLVMMetadataRef scope, unsigned line, unsigned column) {
  return LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(source->module), line, column, scope,
                                          nullptr);
}

Location location_of_function(Source *source, LLVMValueRef function) {
  Subprogram subprogram = LLVMGetSubprogram(function);
  return subprogram ? make_location(source, subprogram, LLVMDISubprogramGetLine(subprogram), 1)
                    : nullptr;
}

Subprogram subprogram_at(Location location) {
  enum { PARENT_SCOPE = 1 };
  LLVMMetadataRef scope = location ? LLVMDILocationGetScope(location) : nullptr;
  while (scope && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
    scope = shim_node_operand(scope, PARENT_SCOPE);
  return scope;
}

static const char *text_operand(LLVMMetadataRef node, unsigned index) {
  const char *text = shim_metadata_text(shim_node_operand(node, index));
  return text ? text : "";
}

const char *file_name(LLVMMetadataRef file) { return text_operand(file, 0); }

static LLVMMetadataRef file_of(Location location) {
  return LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
}

const char *line_text(Source *source, Location location) {
  return pool_printf(source->pool, "%s:%u", file_name(file_of(location)),
                     LLVMDILocationGetLine(location));
}

const char *position_text(Source *source, Location location) {
  return pool_printf(source->pool, "%s:%u", line_text(source, location),
                     LLVMDILocationGetColumn(location));
}

static bool is_inside(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return strncmp(path, folder, length) == 0 && (path[length] == '/' || folder[length - 1] == '/');
}

static bool is_library_file(Source *source, LLVMMetadataRef file) {
  const char *name = file_name(file);
  const char *path =
      *name == '/' ? name : pool_printf(source->pool, "%s/%s", text_operand(file, 1), name);
  for (size_t i = 0; i < countof(library_folders); i++)
    if (strstr(path, library_folders[i]))
      return true;
  for (size_t i = 0; source->options && i < source->options->library_count; i++)
    if (is_inside(path, source->options->libraries[i]) ||
        is_inside(name, source->options->libraries[i]))
      return true;
  return false;
}

bool is_users(Source *source, Location location) {
  if (!location || !LLVMDILocationGetLine(location))
    return false;
  LLVMMetadataRef file = file_of(location);
  MapValue *known = map_at(source->pool, &source->library_files, key_of(file), 0);
  if (known->number == UNSEEN)
    known->number = is_library_file(source, file) ? LIBRARY_FILE : USERS_FILE;
  return known->number == USERS_FILE;
}

Location users_location(Source *source, Location location) {
  while (location && !is_users(source, location))
    location = LLVMDILocationGetInlinedAt(location);
  return location;
}

// Breadth first, and only so far: this is asked of many functions.
static Location search_callers(Source *source, LLVMValueRef function) {
  LLVMValueRef queue[64] = {function};
  size_t count = 1;
  for (size_t i = 0; i < count; i++)
    each_use (use, queue[i]) {
      LLVMValueRef call = LLVMGetUser(use);
      if (!ir_is_call(call))
        continue;
      Location location = users_location(source, location_of(call));
      if (location)
        return location;
      if (count < countof(queue) && ir_function_of(call) != queue[i])
        queue[count++] = ir_function_of(call);
    }
  return nullptr;
}

Location users_call_of(Source *source, LLVMValueRef function) {
  MapValue *known = map_at(source->pool, &source->user_calls, key_of(function), 0);
  if (!known->pointer)
    known->pointer = search_callers(source, function);
  return known->pointer;
}
