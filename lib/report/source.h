// The program as its author sees it: places and names, read from the debug info.
#ifndef UNHEAP_REPORT_SOURCE_H
#define UNHEAP_REPORT_SOURCE_H

#include "options.h"
#include "support/ir.h"
#include "support/map.h"

typedef LLVMMetadataRef Location;   // a DILocation, or NULL where there is none
typedef LLVMMetadataRef Subprogram; // a DISubprogram, likewise
typedef LLVMMetadataRef Variable;   // a DIVariable, likewise

// Everything past `options` is a cache, and starts zeroed.
typedef struct {
  Pool *pool;
  LLVMModuleRef module;
  const Options *options; // may be NULL
  Map library_files, names, user_calls;
  Map indexed_functions, variables, located_variables, columns;
} Source;

// places.c

Location location_of(LLVMValueRef instruction);
Location location_of_function(Source *source, LLVMValueRef function);
Location make_location(Source *source, LLVMMetadataRef scope, unsigned line, unsigned column);
Subprogram subprogram_at(Location location);
const char *file_name(LLVMMetadataRef file);
// "a.c:12", and "a.c:12:5".
const char *line_text(Source *source, Location location);
const char *position_text(Source *source, Location location);
// Whether this is a real line in the user's own code, not in a library's header.
bool is_users(Source *source, Location location);
// The innermost of a location and the calls it was inlined at that is the user's; else NULL.
Location users_location(Source *source, Location location);
// One of the nearest lines of the user's that call a library's function; else NULL.
Location users_call_of(Source *source, LLVMValueRef function);

// names.c

const char *symbol_name(Source *source, const char *symbol);
// A library's functions lose their template arguments, which can run to pages.
const char *function_name(Source *source, LLVMValueRef function);
const char *subprogram_name(Source *source, Subprogram subprogram);

// variables.c

// The variable of `within` that holds a value or, if `within` is NULL, any that does.
Variable variable_holding(Source *source, LLVMValueRef value, Subprogram within);
// The variable that lives at this alloca or global.
Variable variable_at(Source *source, LLVMValueRef address);
// The parameter that an argument is, or is a part of, whatever became of the signature.
Variable variable_of_argument(Source *source, LLVMValueRef argument);
// Whether the debug info has a value for this variable anywhere in its function.
bool variable_has_value(Source *source, LLVMValueRef function, Variable variable);
// The name of an argument: from the debug info, else from the IR, else "#1", "#2", ...
const char *argument_name(Source *source, LLVMValueRef argument);
const char *variable_name(Variable variable);
bool variable_is_pointer(Variable variable);
// The member at `offset` in what the variable points to or, if it is no pointer, in itself.
const char *member_name(Variable variable, int64_t offset);

// columns.c

Location declaration_of(Source *source, Variable variable);

#endif
