// Sends an owner's own allocations to their slots, and keeps the slots from being freed.
#include "rewrite/rewriter.h"

#include <llvm/Config/llvm-config.h>

// Each round of a loop may give the slot another type. The lifetime is never ended: the optimizer
// may move a comparison of two addresses past that, and by then the slots could share one.
static void start_lifetime(const Rewriter *rewriter, LLVMValueRef buffer) {
  LLVMValueRef arguments[] = {LLVMConstAllOnes(LLVMInt64TypeInContext(rewriter->context)), buffer};
  build_call(rewriter, ir_intrinsic(rewriter->module, "llvm.lifetime.start", rewriter->pointer),
             arguments + (LLVM_VERSION_MAJOR >= 22));
}

static void rewrite_release(Rewriter *rewriter, const Release *release, Body *body,
                            LLVMValueRef *buffers) {
  LLVMValueRef call = counterpart(body, release->call);
  if (release->is_needless && !LLVMGetFirstUse(call)) {
    shim_erase_call(call);
    return;
  }
  LLVMValueRef block = LLVMGetOperand(call, (unsigned)release->model->allocator.pointer);
  LLVMValueRef is_slot = LLVMConstNull(rewriter->flag);
  build_before(rewriter, call);
  each (slot, release->slots)
    is_slot = LLVMBuildOr(rewriter->builder,
                          LLVMBuildICmp(rewriter->builder, LLVMIntEQ, block, buffers[*slot], ""),
                          is_slot, "");
  LLVMValueRef stand_in =
      skipping_stand_in(rewriter, ir_callee(call), release->model, body->function);
  ir_set_mark(shim_redirect_call(call, stand_in, &is_slot, 1), HOT_MARK, "");
}

static void rewrite_slot(Rewriter *rewriter, const Slot *slot, Body *body, LLVMValueRef buffer) {
  LLVMValueRef call = counterpart(body, slot->call);
  shorten_comparisons(rewriter, slot, call);
  build_before(rewriter, call);
  start_lifetime(rewriter, buffer);
  LLVMValueRef extra[] = {buffer, size_constant(rewriter, slot->bytes),
                          size_constant(rewriter, slot->alignment)};
  LLVMValueRef stand_in = slot_stand_in(rewriter, ir_callee(call), slot->model, body->function);
  call = shim_redirect_call(call, stand_in, extra, countof(extra));
  ir_remove_attribute(call, LLVMAttributeReturnIndex, "noalias");
  ir_set_mark(call, HOT_MARK, "");
}

void add_slots(Rewriter *rewriter, const Owner *owner, Body *body) {
  LLVMValueRef *buffers = pool_array(rewriter->pool, LLVMValueRef, owner->slots.count);
  for (uint32_t i = 0; i < owner->slots.count; i++)
    buffers[i] = add_buffer(rewriter, body->function, owner->slots.at[i].bytes,
                            owner->slots.at[i].alignment, "slot");
  each (release, owner->releases)
    rewrite_release(rewriter, release, body, buffers);
  for (uint32_t i = 0; i < owner->slots.count; i++)
    rewrite_slot(rewriter, &owner->slots.at[i], body, buffers[i]);
}
