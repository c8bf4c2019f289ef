#include "rewrite/rewrite.h"

#include "rewrite/watch.h"
#include "runtime/embedded.h"

#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

// The pipeline has no inliner, GVN or DSE after this pass, and after a full LTO link nothing at
// all.
#define STAND_IN_PASSES "early-cse,jump-threading,instcombine<no-verify-fixpoint>,simplifycfg"
#define ARENA_PASSES "instsimplify,simplifycfg"
#define SLOT_PASSES "instcombine<no-verify-fixpoint>,simplifycfg,sroa,gvn,dse"

enum { LARGEST_CLEANED = 4000 }; // instructions; the time of the passes for slots is not linear

static void inline_hot_calls(const Rewriter *rewriter, LLVMValueRef function) {
  Values calls = {0};
  each_instruction (instruction, function)
    if (ir_is_call(instruction) && ir_mark(instruction, HOT_MARK))
      push(rewriter->pool, calls, instruction);
  each (call, calls)
    shim_inline_call(*call);
}

static void finish(const Rewriter *rewriter, LLVMValueRef function, const char *passes) {
  inline_hot_calls(rewriter, function);
  shim_run_passes(rewriter->analysis->host, function, passes);
}

static void drop_unused_originals(LLVMModuleRef module) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMConsumeError(LLVMRunPasses(module, "globaldce", NULL, options));
  LLVMDisposePassBuilderOptions(options);
}

void rewrite(const Analysis *analysis, const Plan *plan, const Options *options,
             Watching watching) {
  LLVMContextRef context = LLVMGetModuleContext(analysis->module);
  Rewriter rewriter = {

      .analysis = analysis,
      .has_runtime = embedded_runtime(analysis->module).start,
      .pool = analysis->pool,
      .module = analysis->module,
      .context = context,
      .builder = LLVMCreateBuilderInContext(context),
      .pointer = LLVMPointerTypeInContext(context, 0),
      .size = LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(analysis->module)),
      .flag = LLVMInt1TypeInContext(context)};
  Watch *watch = start_watch(&rewriter, options, watching);
  // All copies are made first, while every function is still as the analysis saw it.
  Body *clones = pool_array(rewriter.pool, Body, plan->clones.count);
  Frames *frames = pool_array(rewriter.pool, Frames, plan->owners.count);
  for (uint32_t i = 0; i < plan->clones.count; i++)
    clones[i] = open_body(&rewriter, plan->clones.at[i]->function->value,
                          redirected_calls(&rewriter, plan->clones.at[i]), "unheap", true);
  for (uint32_t i = 0; i < plan->owners.count; i++)
    frames[i] = open_frames(&rewriter, &plan->owners.at[i]);

  for (uint32_t i = 0; i < plan->clones.count; i++)
    apply_redirects(&rewriter, &clones[i], plan->clones.at[i], clones,
                    LLVMGetLastParam(clones[i].function));
  for (uint32_t i = 0; i < plan->owners.count; i++)
    rewrite_owner(&rewriter, &plan->owners.at[i], &frames[i], clones);
  if (watch)
    finish_watch(watch, plan, frames);
  LLVMDisposeBuilder(rewriter.builder);

  link_runtime(&rewriter, plan->owners.count ? plan->owners.at[0].function->value
                                             : LLVMGetFirstFunction(analysis->module));
  each (stand_in, rewriter.stand_in_list)
    shim_run_passes(analysis->host, *stand_in, STAND_IN_PASSES);
  for (uint32_t i = 0; i < plan->clones.count; i++)
    finish(&rewriter, clones[i].function, ARENA_PASSES);
  for (uint32_t i = 0; i < plan->owners.count; i++) {
    const Owner *owner = &plan->owners.at[i];
    finish(&rewriter, frames[i].with_buffers.function,
           owner->slots.count && owner->function->size <= LARGEST_CLEANED ? SLOT_PASSES
           : owner->entry == ENTRY_GROWING                                ? "mem2reg," ARENA_PASSES
                                                                          : ARENA_PASSES);
    if (owner->entry == ENTRY_TWINS)
      finish(&rewriter, frames[i].head, "simplifycfg," STAND_IN_PASSES);
    if (owner->detour)
      finish(&rewriter, owner->function->value, "simplifycfg,sroa");
  }
  drop_unused_originals(analysis->module);
}
