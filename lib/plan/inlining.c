#include "plan/inlining.h"

#include "support/flow.h"

enum {
  MOST_INLINED_CALLS = 8, // of allocators, in the loops of a large function
  RARE = 5,               // a block is rare if it runs in fewer than one call out of this many
};

static bool is_worth_fast_path(const Analysis *analysis, const Function *function,
                               const Redirect *redirect, bool is_in_simple_loop) {
  bool resizes = redirect->callee->model->allocator.role == ROLE_REALLOCATE;
  if (function->size > (resizes ? SMALL_FUNCTION : QUICK_FUNCTION))
    return is_in_simple_loop && !resizes;
  return RARE * shim_frequency(analysis->host, LLVMGetInstructionParent(redirect->call)) >= 1;
}

void find_hot_redirects(const Analysis *analysis, Variant *variant) {
  const Function *function = variant->function;
  if (ir_has(function->value, "optsize"))
    return;
  uint32_t allocator_calls = 0;
  each (redirect, variant->redirects)
    allocator_calls += !redirect->variant;
  Pool scratch = {};
  Flow flow = flow_of(&scratch, function->value, &analysis->failing_blocks);
  each (redirect, variant->redirects) {
    BlockFlow block = flow_at(&flow, LLVMGetInstructionParent(redirect->call));
    if (redirect->bypass || block.is_cold ||
        (redirect->variant && ir_has(redirect->call, "noinline")))
      continue;
    // An inlined clone may enlarge the frame, and recursion would multiply that.
    redirect->is_hot =
        redirect->variant
            ? !redirect->variant->function->cycle && !function->may_reenter
            : is_worth_fast_path(analysis, function, redirect,
                                 block.cycle && allocator_calls <= MOST_INLINED_CALLS);
  }
  pool_release(&scratch);
}
