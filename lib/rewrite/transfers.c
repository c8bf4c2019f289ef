// Library calls that cost more than their work when a block is small, as one on the stack is.
#include "rewrite/rewriter.h"

#include <string.h>

enum { MOST_TRANSFERS = 2, LONGEST_WORD = 16 };

static bool is_open_transfer(const Rewriter *rewriter, LLVMValueRef call) {
  return LLVMIsAMemIntrinsic(call) && !LLVMIsAConstant(LLVMGetOperand(call, 2)) &&
         LLVMIsNull(LLVMGetOperand(call, 3)) && !strstr(ir_name(ir_callee(call)), ".inline.") &&
         LLVMTypeOf(LLVMGetOperand(call, 0)) == rewriter->pointer &&
         (LLVMIsAMemSetInst(call) || LLVMTypeOf(LLVMGetOperand(call, 1)) == rewriter->pointer);
}

static void shorten(Rewriter *rewriter, LLVMValueRef transfer) {
  LLVMBuilderRef builder = rewriter->builder;
  bool is_fill = LLVMIsAMemSetInst(transfer);
  LLVMValueRef source = LLVMGetOperand(transfer, 1);
  build_before(rewriter, transfer);
  LLVMValueRef arguments[] = {
      LLVMGetOperand(transfer, 0),
      is_fill ? LLVMBuildZExt(builder, source, rewriter->size, "") : source,
      LLVMBuildIntCast2(builder, LLVMGetOperand(transfer, 2), rewriter->size, false, "")};
  call_runtime(rewriter, is_fill ? RUNTIME_FILL : RUNTIME_COPY, arguments);
  LLVMInstructionEraseFromParent(transfer);
}

void shorten_transfers(Rewriter *rewriter, const Function *original, LLVMValueRef function) {
  if (!rewriter->has_runtime || original->size > SMALL_FUNCTION || ir_has(function, "optsize"))
    return;
  Values transfers = {};
  each_instruction (instruction, function)
    if (is_open_transfer(rewriter, instruction))
      push(rewriter->pool, transfers, instruction);
  if (transfers.count <= MOST_TRANSFERS)
    each (transfer, transfers)
      shorten(rewriter, *transfer);
}

static bool is_tested_for_zero(LLVMValueRef value) {
  each_use (use, value) {
    LLVMValueRef test = LLVMGetUser(use);
    if (!LLVMIsAICmpInst(test) || !LLVMIsNull(LLVMGetOperand(test, 1)))
      return false;
  }
  return true;
}

// The bytes of the constant that `call` compares `block` with, by strcmp; else 0.
static size_t compared_bytes(LLVMValueRef call, LLVMValueRef block) {
  LLVMValueRef callee = LLVMIsACallInst(call) ? ir_callee(call) : nullptr;
  size_t length;
  return callee && strcmp(ir_name(callee), "strcmp") == 0 && LLVMIsDeclaration(callee) &&
                 !shim_is_nobuiltin(call, callee) && LLVMGetNumArgOperands(call) == 2 &&
                 LLVMGetOperand(call, 0) == block && is_tested_for_zero(call) &&
                 ir_constant_string(LLVMGetOperand(call, 1), &length)
             ? length + 1
             : 0;
}

// The block is the slot, or too large for it. So it can be read past its text's end, and the code
// generator turns a short memcmp into a few loads.
void shorten_comparisons(Rewriter *rewriter, const Slot *slot, LLVMValueRef block) {
  const Allocator *allocator = &slot->model->allocator;
  if (slot->model->is_users || allocator->alignment != MODEL_NONE)
    return;
  Values calls = {};
  each_use (use, block)
    if (compared_bytes(LLVMGetUser(use), block) - 1 <
        (slot->bytes < LONGEST_WORD ? slot->bytes : LONGEST_WORD))
      push(rewriter->pool, calls, LLVMGetUser(use));
  each (call, calls) {
    LLVMTypeRef parameters[] = {rewriter->pointer, rewriter->pointer, rewriter->size};
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(*call), parameters, countof(parameters), false);
    LLVMValueRef bytes = size_constant(rewriter, compared_bytes(*call, block));
    LLVMValueRef compare = external_function(rewriter, "memcmp", type);
    if (LLVMGlobalGetValueType(compare) == type)
      shim_redirect_call(*call, compare, &bytes, 1);
  }
}
