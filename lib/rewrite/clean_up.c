// The pipeline has no inliner, GVN or DSE after this pass, and after a full LTO link nothing at
// all. So the pass optimizes what it has changed, as far as the time for that is repaid.
#include "rewrite/rewriter.h"

#include <llvm-c/Transforms/PassBuilder.h>

#define INSTCOMBINE "instcombine<no-verify-fixpoint>"
#define NO_PASSES "no-op-function"
#define CHEAP_PASSES "instsimplify,simplifycfg"
#define FAST_PATH_PASSES "simplifycfg,early-cse<memssa>,jump-threading," INSTCOMBINE ",simplifycfg"
#define SLOT_PASSES INSTCOMBINE ",jump-threading,simplifycfg,sroa,gvn,dse"

enum {
  // In instructions. Past these, the time would not stay linear.
  LARGEST_INLINED = 400,
  LARGEST_FOLDED = 600,
  LARGEST_CLEANED = 4000,
  DEEPEST_INLINING = 3,     // clones within clones
  MOST_INLINED_BYTES = 256, // of local variables, which then last as long as the caller's
};

typedef struct {
  const Rewriter *rewriter;
  Map depths; // of the clones that have been inlined into each function
} Inliner;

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

static bool takes_clone(Inliner *inliner, LLVMValueRef call) {
  const Rewriter *rewriter = inliner->rewriter;
  LLVMRemoveCallSiteStringAttribute(call, FUNCTION_INDEX, CLONE_MARK, sizeof CLONE_MARK - 1);
  uint64_t depth = 1 + map_get(&inliner->depths, key_of(ir_callee(call)), 0).number;
  if (depth > DEEPEST_INLINING || !is_light(rewriter, ir_callee(call)) ||
      !shim_is_worth_inlining(rewriter->analysis->host, call))
    return false;
  MapValue *own = map_at(rewriter->pool, &inliner->depths, key_of(ir_function_of(call)), 0);
  if (own->number < depth)
    own->number = depth;
  return true;
}

// Returns the passes that the function then needs.
static const char *inline_into(Inliner *inliner, LLVMValueRef function) {
  Values calls = {};
  each_instruction (call, function)
    if (ir_is_call(call) && (ir_mark(call, HOT_MARK) || ir_mark(call, CLONE_MARK)))
      push(inliner->rewriter->pool, calls, call);
  bool has_inlined = false;
  each (call, calls) {
    bool is_clone = !ir_mark(*call, HOT_MARK);
    if (!is_clone || takes_clone(inliner, *call)) {
      shim_inline_call(*call, is_clone);
      has_inlined = true;
    }
  }
  uint32_t size = size_of(function);
  return size > LARGEST_CLEANED                  ? NO_PASSES
         : has_inlined && size <= LARGEST_FOLDED ? FAST_PATH_PASSES
                                                 : CHEAP_PASSES;
}

static void optimize(const Rewriter *rewriter, LLVMValueRef function, const char *passes) {
  shim_run_passes(rewriter->analysis->host, function, passes);
}

static void clean_owner(Inliner *inliner, const Owner *owner, const Frames *frames) {
  const Rewriter *rewriter = inliner->rewriter;
  const char *passes = inline_into(inliner, frames->body.function);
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
  LLVMConsumeError(LLVMRunPasses(module, "globaldce", nullptr, options));
  LLVMDisposePassBuilderOptions(options);
}

void clean_up(const Rewriter *rewriter, const Plan *plan, const Body *clones,
              const Frames *frames) {
  Inliner inliner = {.rewriter = rewriter};
  each (stand_in, rewriter->stand_in_list)
    optimize(rewriter, *stand_in, FAST_PATH_PASSES);
  for (uint32_t i = 0; i < plan->clones.count; i++)
    optimize(rewriter, clones[i].function, inline_into(&inliner, clones[i].function));
  for (uint32_t i = 0; i < plan->owners.count; i++)
    clean_owner(&inliner, &plan->owners.at[i], &frames[i]);
  // A link would inline each that has one caller, whatever that adds to a recursive frame.
  for (uint32_t i = 0; i < plan->clones.count; i++)
    keep_own_frame(clones[i].function);
  drop_unused_functions(rewriter->module);
}
