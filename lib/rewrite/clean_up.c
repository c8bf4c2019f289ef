// The pipeline has no inliner, GVN or DSE after this pass, and after a full LTO link nothing at
// all. So the pass optimizes what it has changed, as far as the time for that is repaid.
#include "rewrite/rewriter.h"

#include <llvm-c/Transforms/PassBuilder.h>

#define INSTCOMBINE "instcombine<no-verify-fixpoint>"
#define CHEAP_PASSES "instsimplify,simplifycfg"
#define FAST_PATH_PASSES "simplifycfg,early-cse<memssa>,jump-threading," INSTCOMBINE ",simplifycfg"
#define SLOT_PASSES INSTCOMBINE ",jump-threading,simplifycfg,sroa,gvn,dse"

enum {
  // In instructions. Past these, the time would not stay linear.
  LARGEST_INLINED = 400,
  LARGEST_FOLDED = 600,
  LARGEST_CLEANED = 4000,
  MOST_INLINED_BYTES = 256, // of local variables, which then last as long as the caller's
};

static uint32_t size_of(LLVMValueRef function) {
  uint32_t size = 0;
  each_instruction (instruction, function)
    size++;
  return size;
}

static bool is_light(const Rewriter *rewriter, LLVMValueRef clone) {
  uint64_t size = 0, bytes = 0;
  each_instruction (instruction, clone) {
    int64_t count;
    if (++size > LARGEST_INLINED)
      return false;
    if (!LLVMIsAAllocaInst(instruction))
      continue;
    uint64_t own = shim_fixed_size(rewriter->module, LLVMGetAllocatedType(instruction), true);
    if (!ir_constant(LLVMGetOperand(instruction, 0), &count) || count != 1 ||
        own > MOST_INLINED_BYTES - bytes)
      return false;
    bytes += own;
  }
  return true;
}

// Returns whether it has inlined any.
static bool inline_marked_calls(const Rewriter *rewriter, LLVMValueRef function) {
  Values calls = {0};
  each_instruction (call, function)
    if (ir_is_call(call) && (ir_mark(call, HOT_MARK) || ir_mark(call, CLONE_MARK)))
      push(rewriter->pool, calls, call);
  bool has_inlined = false;
  each (call, calls) {
    if (ir_mark(*call, HOT_MARK) || (is_light(rewriter, ir_callee(*call)) &&
                                     shim_is_worth_inlining(rewriter->analysis->host, *call))) {
      shim_inline_call(*call);
      has_inlined = true;
    } else {
      LLVMRemoveCallSiteStringAttribute(*call, FUNCTION_INDEX, CLONE_MARK, sizeof CLONE_MARK - 1);
    }
  }
  return has_inlined;
}

static void optimize(const Rewriter *rewriter, LLVMValueRef function, const char *passes) {
  shim_run_passes(rewriter->analysis->host, function, passes);
}

// Returns the passes that the function then needs.
static const char *inline_into(const Rewriter *rewriter, LLVMValueRef function) {
  return inline_marked_calls(rewriter, function) && size_of(function) <= LARGEST_FOLDED
             ? FAST_PATH_PASSES
             : CHEAP_PASSES;
}

static void clean_owner(const Rewriter *rewriter, const Owner *owner, const Frames *frames) {
  const char *passes = inline_into(rewriter, frames->body.function);
  if (owner->slots.count && owner->function->size <= LARGEST_CLEANED)
    passes = SLOT_PASSES;
  else if (owner->entry == ENTRY_GROWING)
    passes = pool_printf(rewriter->pool, "mem2reg,%s", passes);
  optimize(rewriter, frames->body.function, passes);
  if (owner->entry == ENTRY_WRAPPED)
    optimize(rewriter, frames->holder, FAST_PATH_PASSES);
  if (is_dispatched(owner))
    optimize(rewriter, frames->head, FAST_PATH_PASSES);
  if (owner->detour)
    optimize(rewriter, owner->function->value, "simplifycfg,sroa");
}

static void drop_unused_functions(LLVMModuleRef module) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMConsumeError(LLVMRunPasses(module, "globaldce", NULL, options));
  LLVMDisposePassBuilderOptions(options);
}

void clean_up(const Rewriter *rewriter, const Plan *plan, const Body *clones,
              const Frames *frames) {
  each (stand_in, rewriter->stand_in_list)
    optimize(rewriter, *stand_in, FAST_PATH_PASSES);
  for (uint32_t i = 0; i < plan->clones.count; i++)
    optimize(rewriter, clones[i].function, inline_into(rewriter, clones[i].function));
  for (uint32_t i = 0; i < plan->owners.count; i++)
    clean_owner(rewriter, &plan->owners.at[i], &frames[i]);
  drop_unused_functions(rewriter->module);
}
