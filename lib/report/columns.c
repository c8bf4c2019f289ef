#include "report/columns.h"

#include "report/source.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Each operand is !{!"FILE:LINE:NAME", i32 COLUMN}. Plain data survives cloning and linking, and
// keeps no debug info alive.
#define COLUMNS "unheap.columns"

static const char *key_for(Pool *pool, Variable variable) {
  return pool_printf(pool, "%s:%u:%s", file_name(LLVMDIVariableGetFile(variable)),
                     LLVMDIVariableGetLine(variable), variable_name(variable));
}

static void note_column(void *context, const DebugRecord *record) {
  Source *source = context;
  if (!is_users(source, record->location))
    return;
  LLVMContextRef llvm = LLVMGetModuleContext(source->module);
  const char *key = key_for(source->pool, record->variable);
  unsigned column = LLVMDILocationGetColumn(record->location);
  LLVMMetadataRef pair[] = {
      LLVMMDStringInContext2(llvm, key, strlen(key)),
      LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(llvm), column, false)),
  };
  LLVMAddNamedMetadataOperand(source->module, COLUMNS,
                              LLVMMetadataAsValue(llvm, LLVMMDNodeInContext2(llvm, pair, 2)));
}

void note_columns(LLVMModuleRef module) {
  if (!shim_remarks_enabled(module) || LLVMGetNamedMetadataNumOperands(module, COLUMNS))
    return;
  Pool pool = {};
  Source source = {.pool = &pool, .module = module};
  each_function (function, module)
    shim_visit_debug_records(function, note_column, &source);
  pool_release(&pool);
}

static void read_columns(Source *source) {
  unsigned count = LLVMGetNamedMetadataNumOperands(source->module, COLUMNS);
  LLVMValueRef *pairs = pool_array(source->pool, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(source->module, COLUMNS, pairs);
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef pair = LLVMValueAsMetadata(pairs[i]);
    const char *key = shim_metadata_text(shim_node_operand(pair, 0));
    int64_t column;
    if (key && shim_metadata_number(shim_node_operand(pair, 1), &column))
      map_at_bytes(source->pool, &source->columns, key, strlen(key))->number = (uint64_t)column;
  }
}

Location declaration_of(Source *source, Variable variable) {
  if (!source->columns.count)
    read_columns(source);
  const char *key = key_for(source->pool, variable);
  unsigned line = LLVMDIVariableGetLine(variable);
  unsigned column = (unsigned)map_get_bytes(&source->columns, key, strlen(key)).number;
  // Unoptimized code has no notes, and needs none.
  Location record = map_get(&source->located_variables, key_of(variable), 0).pointer;
  if (!column && record && LLVMDILocationGetLine(record) == line)
    column = LLVMDILocationGetColumn(record);
  return make_location(source, LLVMDIVariableGetScope(variable), line, column ? column : 1);
}
