#include "report/report.h"

#include "report/allocations.h"
#include "report/parameters.h"

#include <string.h>

bool report_is_wanted(LLVMModuleRef module) { return shim_remarks_enabled(module); }

void report(Pool *pool, LLVMModuleRef module, const Options *options, const Verdicts *verdicts) {
  Source source = {.pool = pool, .module = module, .options = options};
  Map sent = {};
  each (verdict, verdicts->allocations)
    report_allocation(&source, &sent, verdict);
  report_parameters(&source, &sent, verdicts);
}

// An object is known by the allocator's call, together with a call that leads there.
static MapValue *object_at(Pool *pool, Map *objects, const Verdict *verdict, LLVMValueRef call) {
  return map_at(pool, objects, key_of(call), key_of(verdict->calls.at[verdict->calls.count - 1]));
}

// Debug and sanitized builds of code that makes the promise must still work.
static bool is_excused(const Verdict *verdict) {
  ReasonKind kind = reason_cause(verdict->reason)->kind;
  return kind == WHY_OPTNONE || kind == WHY_SANITIZED || ir_has(verdict->function, "optnone");
}

void report_violations(Pool *pool, LLVMModuleRef module, const Options *options,
                       const Verdicts *verdicts, Values functions) {
  Source source = {.pool = pool, .module = module, .options = options};
  Map promised = {}, demoted = {}, sent = {};
  each (function, functions)
    map_at(pool, &promised, key_of(*function), 0)->number = true;
  each (verdict, verdicts->allocations)
    if (verdict->placement != ON_HEAP)
      each (call, verdict->calls)
        object_at(pool, &demoted, verdict, *call)->number = true;

  each (verdict, verdicts->allocations) {
    if (verdict->placement != ON_HEAP || is_excused(verdict))
      continue;
    each (call, verdict->calls) {
      LLVMValueRef function = ir_function_of(*call);
      if (!map_get(&promised, key_of(function), 0).number ||
          object_at(pool, &demoted, verdict, *call)->number)
        continue;
      const char *error =
          pool_printf(pool, "%s() is marked UNHEAP_NO_HEAP, but allocates:\n%s",
                      function_name(&source, function), describe_escape(&source, verdict));
      if (!map_at_bytes(pool, &sent, error, strlen(error))->number++)
        shim_error(module, error);
    }
  }
}
