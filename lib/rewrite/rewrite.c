#include "rewrite/rewrite.h"

#include "rewrite/watch.h"
#include "runtime/embedded.h"

#include <llvm-c/Target.h>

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

  for (uint32_t i = 0; i < plan->clones.count; i++) {
    apply_redirects(&rewriter, &clones[i], plan->clones.at[i], clones,
                    LLVMGetLastParam(clones[i].function));
    shorten_transfers(&rewriter, plan->clones.at[i]->function, clones[i].function);
  }
  for (uint32_t i = 0; i < plan->owners.count; i++)
    rewrite_owner(&rewriter, &plan->owners.at[i], &frames[i], clones);
  if (watch)
    finish_watch(watch, plan, frames);
  LLVMDisposeBuilder(rewriter.builder);

  link_runtime(&rewriter, plan->owners.count ? plan->owners.at[0].function->value
                                             : LLVMGetFirstFunction(analysis->module));
  clean_up(&rewriter, plan, clones, frames);
}
