// The profiler's counters, and the text that describes them. runtime/profile.h has the layout.
#include "rewrite/watch.h"
#include "runtime/profile.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define PROFILED_NOTE "unheap.profiled"

enum { FIRST_PRIORITY = 0 }; // among constructors, since those of the program may allocate

typedef Vec(char) Description;

bool was_profiled(LLVMModuleRef module) {
  return LLVMGetNamedMetadata(module, PROFILED_NOTE, sizeof PROFILED_NOTE - 1) != nullptr;
}

bool note_profiling(LLVMModuleRef module) {
  if (was_profiled(module))
    return true;
  LLVMAddNamedMetadataOperand(
      module, PROFILED_NOTE,
      LLVMMetadataAsValue(LLVMGetModuleContext(module),
                          LLVMMDNodeInContext2(LLVMGetModuleContext(module), nullptr, 0)));
  // Clang sets this flag, to 0 or 1, in each module that it compiles for either kind of LTO.
  return !ir_module_flag(module, "EnableSplitLTOUnit");
}

static void describe(Watch *watch, Description *description, const char *kind, Location location,
                     const char *function, const char *detail) {
  Pool *pool = watch->rewriter->pool;
  const char *fields[PROFILE_FIELDS] = {
      [FIELD_KIND] = kind,
      [FIELD_FILE] =
          location ? file_name(LLVMDIScopeGetFile(LLVMDILocationGetScope(location))) : "",
      [FIELD_LINE] = pool_printf(pool, "%u", location ? LLVMDILocationGetLine(location) : 0),
      [FIELD_COLUMN] = pool_printf(pool, "%u", location ? LLVMDILocationGetColumn(location) : 0),
      [FIELD_FUNCTION] = function,
      [FIELD_DETAIL] = detail};
  for (size_t i = 0; i < countof(fields); i++)
    for (size_t k = 0, length = strlen(fields[i]); k <= length; k++)
      push(pool, *description, fields[i][k]);
}

static void describe_row(Watch *watch, Description *description, const Row *row) {
  const Statement *first = row->statements.at;
  const char *verdicts = first->text;
  for (uint32_t i = 1; i < row->statements.count; i++)
    verdicts = pool_printf(watch->rewriter->pool, "%s\n%s", verdicts, first[i].text);
  describe(watch, description, KIND_SITE, first->location, first->function, verdicts);
}

static void describe_arena(Watch *watch, Description *description, const Owner *owner) {
  LLVMValueRef function = owner->function->value;
  describe(watch, description, KIND_ARENA, location_of_function(&watch->source, function),
           function_name(&watch->source, function),
           pool_printf(watch->rewriter->pool, "%llu", (unsigned long long)owner->arena_bytes));
}

static LLVMValueRef load_counters(const Watch *watch) {
  return LLVMBuildLoad2(watch->rewriter->builder, watch->rewriter->pointer, watch->counters, "");
}

static bool opens_arena(LLVMValueRef instruction) {
  return is_runtime_call(instruction, RUNTIME_OPEN) ||
         is_runtime_call(instruction, RUNTIME_CLAIM) ||
         is_runtime_call(instruction, RUNTIME_CLAIM_AT);
}

// Makes room before the arena for the address of its counters.
static void add_gauge(const Watch *watch, const Owner *owner, LLVMValueRef function, uint32_t row) {
  Rewriter *rewriter = watch->rewriter;
  LLVMBuilderRef builder = rewriter->builder;
  LLVMValueRef open = ir_first_instruction(function);
  while (!opens_arena(open))
    open = ir_next_instruction(open);
  LLVMValueRef old = LLVMGetOperand(open, 0), granted = LLVMGetOperand(open, 1);
  LLVMValueRef bytes =
      is_runtime_call(open, RUNTIME_CLAIM) ? granted : size_constant(rewriter, owner->arena_bytes);
  LLVMValueRef offset = size_constant(rewriter, GAUGE_BYTES);
  LLVMTypeRef byte = LLVMInt8TypeInContext(rewriter->context);
  build_before(rewriter, old);
  LLVMValueRef buffer =
      LLVMBuildArrayAlloca(builder, byte, LLVMBuildAdd(builder, bytes, offset, ""), "gauged");
  LLVMSetAlignment(buffer, ARENA_ALIGNMENT);
  LLVMValueRef arena = LLVMBuildInBoundsGEP2(builder, byte, buffer, &offset, 1, "arena");
  LLVMReplaceAllUsesWith(old, arena);
  LLVMInstructionEraseFromParent(old);
  build_before(rewriter, open);
  call_runtime(
      rewriter, RUNTIME_START_GAUGE,
      (LLVMValueRef[]){arena, granted, load_counters(watch), size_constant(rewriter, row)});
}

static void add_constructor(const Watch *watch, Description description, uint32_t count) {
  Rewriter *rewriter = watch->rewriter;
  LLVMValueRef constructor = LLVMAddFunction(
      rewriter->module, "unheap.start_profile",
      LLVMFunctionType(LLVMVoidTypeInContext(rewriter->context), nullptr, 0, false));
  LLVMSetLinkage(constructor, LLVMInternalLinkage);
  adopt_conventions(constructor, LLVMGetFirstFunction(rewriter->module));
  build_at_end(rewriter, add_basic_block(rewriter, constructor, "entry"));
  call_runtime(rewriter, RUNTIME_SHARE_COUNTERS,
               (LLVMValueRef[]){
                   watch->counters, size_constant(rewriter, count),
                   add_text(rewriter, description.count ? description.at : "", description.count),
                   size_constant(rewriter, description.count)});
  LLVMBuildRetVoid(rewriter->builder);
  shim_add_constructor(constructor, FIRST_PRIORITY);
}

void start_profiling(Watch *watch, const Plan *plan, const Frames *frames) {
  const Rewriter *rewriter = watch->rewriter;
  Description description = {};
  each (row, watch->rows)
    describe_row(watch, &description, row);
  uint32_t count = watch->rows.count;
  watch->counters =
      add_variable(rewriter, "unheap.counters", LLVMConstNull(rewriter->pointer), false);
  for (uint32_t i = 0; i < plan->owners.count; i++) {
    const Owner *owner = &plan->owners.at[i];
    if (!owner->variant)
      continue;
    describe_arena(watch, &description, owner);
    add_gauge(watch, owner, frames[i].holder, count++);
  }
  add_constructor(watch, description, count);
}

void count_allocation(const Watch *watch, const Allocation *allocation) {
  Rewriter *rewriter = watch->rewriter;
  // The block's address is not passed, which would keep a slot from being dissolved.
  call_runtime(rewriter, RUNTIME_COUNT,
               (LLVMValueRef[]){load_counters(watch), allocation->row,
                                LLVMBuildIsNotNull(rewriter->builder, allocation->block, ""),
                                allocation->is_on_stack, allocation->size});
  if (allocation->arena)
    call_runtime(rewriter, RUNTIME_GAUGE,
                 (LLVMValueRef[]){allocation->arena, allocation->block, allocation->size});
}
