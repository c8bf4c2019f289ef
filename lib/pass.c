// One run of the pass: analyse, plan, report, rewrite.
#include "pass.h"

#include "analyse/borrow.h"
#include "models/annotations.h"
#include "report/report.h"
#include "rewrite/rewrite.h"
#include "runtime/embedded.h"
#include "runtime/runtime.h"

static bool calls_model(const Analysis *analysis, bool (*is_wanted)(const Model *)) {
  each_function (function, analysis->module) {
    const Model *model = LLVMGetFirstUse(function) ? model_of(analysis->models, function) : nullptr;
    if (model && is_wanted(model))
      return true;
  }
  return false;
}

static bool switches_stack(const Model *model) { return model->switches_stack; }

static bool allocates(const Model *model) {
  return model->allocator.role != ROLE_NONE && model->allocator.role != ROLE_FREE;
}

// A fiber's stack may be carved out of a thread's, where no check could tell them apart. The mark
// tells the checks of the whole program, so even a module that is not optimized gets it.
static bool mark_fibers(const Analysis *analysis) {
  if (!calls_model(analysis, switches_stack))
    return false;
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(analysis->module));
  LLVMValueRef mark = LLVMGetNamedGlobal(analysis->module, UNHEAP_FIBER_MARK);
  if (mark && !LLVMIsDeclaration(mark))
    return false;
  if (!mark)
    mark = LLVMAddGlobal(analysis->module, byte, UNHEAP_FIBER_MARK);
  LLVMSetInitializer(mark, LLVMConstNull(byte));
  LLVMSetLinkage(mark, LLVMWeakAnyLinkage);
  shim_keep_global(mark);
  return true;
}

static bool run(Analysis *analysis, const Options *options) {
  Pool *pool = analysis->pool;
  LLVMModuleRef module = analysis->module;
  Annotations annotations = annotations_of(pool, module);
  bool is_reported = report_is_wanted(module);
  Watching watching = watching_of(module, options);
  analysis->is_checked = watching.checks;
  if (is_reported || annotations.no_heap.count || watching.checks || watching.profiles)
    analysis->verdicts = pool_array(pool, Verdicts, 1);
  else if (options->report_only)
    return false;

  Borrowed borrowed = borrow_bodies(pool, module);
  if (!analysis->verdicts && !calls_model(analysis, allocates)) {
    return_bodies(module, borrowed);
    return borrowed.count;
  }
  analyse(analysis, annotations.off);
  Plan plan = make_plan(analysis, options, embedded_runtime(module).start);
  if (is_reported)
    report(pool, module, options, analysis->verdicts);
  if (annotations.no_heap.count)
    report_violations(pool, module, options, analysis->verdicts, annotations.no_heap);
  if (options->report_only)
    plan = (Plan){};
  bool rewrites = plan.owners.count || watching.profiles;
  if (rewrites) {
    forget_borrowed_types(module, borrowed);
    rewrite(analysis, &plan, options, watching);
  }
  return_bodies(module, borrowed);
  return rewrites || borrowed.count;
}

bool unheap_run(Host *host, LLVMModuleRef module, const Options *options) {
  Pool pool = {};
  const char *error;
  Analysis analysis = {
      .pool = &pool,
      .module = module,
      .host = host,
      .models = models_load(&pool, module, options->model_files, options->model_file_count, &error),
      .largest_block =
          options->max_slot < options->max_frame ? options->max_slot : options->max_frame,
      .is_dry_run = options->report_only};
  bool changed = false;
  if (analysis.models) {
    changed = mark_fibers(&analysis);
    changed |= run(&analysis, options);
  } else {
    shim_error(module, error);
  }
  pool_release(&pool);
  return changed;
}
