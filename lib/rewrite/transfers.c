// Copies and fills of run-time length into a guarded slot. The block has fitted, so they are short.
#include "rewrite/rewriter.h"

enum { MOST_POINTERS = 16, MOST_TRANSFERS = 3 };

static bool is_open_transfer(LLVMValueRef user) {
  return (LLVMIsAMemCpyInst(user) || LLVMIsAMemSetInst(user)) &&
         !LLVMIsAConstant(LLVMGetOperand(user, 2)) && LLVMIsNull(LLVMGetOperand(user, 3));
}

static void shorten(Rewriter *rewriter, LLVMValueRef transfer) {
  LLVMBuilderRef builder = rewriter->builder;
  bool is_fill = LLVMIsAMemSetInst(transfer);
  LLVMValueRef source = LLVMGetOperand(transfer, 1);
  if (!is_fill && LLVMTypeOf(source) != rewriter->pointer)
    return;
  build_before(rewriter, transfer);
  LLVMValueRef arguments[] = {
      LLVMGetOperand(transfer, 0),
      is_fill ? LLVMBuildZExt(builder, source, rewriter->size, "") : source,
      LLVMBuildIntCast2(builder, LLVMGetOperand(transfer, 2), rewriter->size, false, "")};
  call_runtime(rewriter, is_fill ? RUNTIME_FILL : RUNTIME_COPY, arguments);
  LLVMInstructionEraseFromParent(transfer);
}

void shorten_transfers(Rewriter *rewriter, LLVMValueRef block) {
  Values pointers = {0}, transfers = {0};
  push(rewriter->pool, pointers, block);
  for (uint32_t i = 0; i < pointers.count && i < MOST_POINTERS; i++) {
    each_use (use, pointers.at[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (LLVMIsAGetElementPtrInst(user) && ir_is_pointer(user))
        push(rewriter->pool, pointers, user);
      else if (is_open_transfer(user) && LLVMGetOperandUse(user, 0) == use)
        push(rewriter->pool, transfers, user);
    }
  }
  if (transfers.count <= MOST_TRANSFERS)
    each (transfer, transfers)
      shorten(rewriter, *transfer);
}
