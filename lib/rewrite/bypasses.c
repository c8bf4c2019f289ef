// Branches around the calls and the loops that only free. plan/teardown.h says when that is right.
#include "rewrite/rewriter.h"

void add_bypass_instructions(const Rewriter *rewriter, const Owner *owner, Values *instructions) {
  each (loop, owner->freeing_loops) {
    push(rewriter->pool, *instructions, loop->entry);
    push(rewriter->pool, *instructions, loop->exit);
  }
}

static LLVMValueRef has_spilled(Rewriter *rewriter, LLVMValueRef arena) {
  arena = build_arena(rewriter, arena);
  return call_runtime(rewriter, RUNTIME_HAS_SPILLED, &arena);
}

// The loop's way out gets a block of its own, which has no phis to extend.
static void bypass_loop(Rewriter *rewriter, const FreeingLoop *loop, const Body *body,
                        LLVMValueRef arena) {
  LLVMBasicBlockRef before = shim_split_edge(counterpart(body, loop->entry), loop->entry_edge);
  LLVMBasicBlockRef after = shim_split_edge(counterpart(body, loop->exit), loop->exit_edge);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
  build_before(rewriter, jump);
  LLVMValueRef is_idle = LLVMBuildNot(rewriter->builder, has_spilled(rewriter, arena), "");
  build_likely_branch(rewriter, is_idle, after, LLVMGetSuccessor(jump, 0));
  LLVMInstructionEraseFromParent(jump);
}

void bypass_loops(Rewriter *rewriter, const Owner *owner, const Body *body, LLVMValueRef arena) {
  each (loop, owner->freeing_loops)
    bypass_loop(rewriter, loop, body, arena);
}

void bypass_call(Rewriter *rewriter, LLVMValueRef call, LLVMValueRef arena) {
  build_before(rewriter, call);
  shim_guard_call(call, has_spilled(rewriter, arena));
}
