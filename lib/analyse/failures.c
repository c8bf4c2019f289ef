// Code that makes an exception is as cold as code that throws one. Libraries often build the
// exception in one function, and leave it to another whether to throw.
#include "analyse/survey.h"
#include "support/flow.h"
#include "support/text.h"

#include <string.h>

static bool constructs_exception(const char *symbol) {
  return starts_with(symbol, "_ZNSt") &&
         (strstr(symbol, "_errorC") || strstr(symbol, "16invalid_argumentC") ||
          strstr(symbol, "12out_of_rangeC"));
}

static void mark_calls(Analysis *analysis, LLVMValueRef maker, Map *callers, Pool *scratch) {
  each_use (use, maker) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!ir_is_call(call) || ir_callee(call) != maker)
      continue;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
    map_at(analysis->pool, &analysis->failing_blocks, key_of(block), 0)->number = true;
    map_at(scratch, callers, key_of(ir_function_of(call)), 0)->number = true;
  }
}

void find_failing_blocks(Analysis *analysis) {
  Pool scratch = {};
  Map callers = {};
  each_function (function, analysis->module)
    if (LLVMIsDeclaration(function) && constructs_exception(ir_name(function)))
      mark_calls(analysis, function, &callers, &scratch);
  each (function, analysis->functions)
    if (map_get(&callers, key_of((*function)->value), 0).number &&
        flow_of(&scratch, (*function)->value, &analysis->failing_blocks).only_returns_errors)
      mark_calls(analysis, (*function)->value, &callers, &scratch);
  pool_release(&scratch);
}
