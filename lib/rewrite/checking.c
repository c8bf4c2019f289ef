// Checked mode. AddressSanitizer moves each owner's buffers to a fake stack, which it poisons when
// the owner returns. What is added here lets its report name the allocation.
#include "rewrite/watch.h"
#include "runtime/runtime.h"

#include <string.h>

static LLVMValueRef name_of(Watch *watch, const Row *row) {
  Pool *pool = watch->rewriter->pool;
  const char *name = "";
  each (statement, row->statements) {
    const char *place = statement->location ? position_text(&watch->source, statement->location)
                                            : pool_printf(pool, "in %s()", statement->function);
    name = pool_printf(pool, "%sunheap: wrong proof: %s: %s\n", name, place, statement->text);
  }
  return add_text(watch->rewriter, name, strlen(name));
}

static LLVMValueRef frame_address_before(const Rewriter *rewriter, LLVMValueRef call) {
  LLVMValueRef level = LLVMConstNull(LLVMInt32TypeInContext(rewriter->context));
  build_before(rewriter, call);
  return build_call(rewriter,
                    ir_intrinsic(rewriter->module, "llvm.frameaddress", rewriter->pointer), &level);
}

static void replace_call(Rewriter *rewriter, LLVMValueRef call, RuntimeFunction which,
                         LLVMValueRef *arguments) {
  LLVMReplaceAllUsesWith(call, call_runtime(rewriter, which, arguments));
  LLVMInstructionEraseFromParent(call);
}

// Only a buffer of constant size goes to the fake stack.
static void claim_fixed_buffer(Rewriter *rewriter, const Owner *owner, LLVMValueRef claim) {
  LLVMValueRef grown = LLVMGetOperand(claim, 0);
  build_before(rewriter, ir_first_instruction(ir_function_of(claim)));
  LLVMValueRef buffer = LLVMBuildAlloca(
      rewriter->builder, LLVMArrayType2(LLVMGetAllocatedType(grown), owner->arena_bytes), "arena");
  LLVMSetAlignment(buffer, ARENA_ALIGNMENT);
  LLVMValueRef frame = frame_address_before(rewriter, claim);
  replace_call(rewriter, claim, RUNTIME_CLAIM_AT,
               (LLVMValueRef[]){buffer, LLVMGetOperand(claim, 1), frame});
  LLVMInstructionEraseFromParent(grown);
}

// A buffer's address no longer tells how much of the real stack is in use, so the frame's does.
static void adapt_owner(Rewriter *rewriter, const Owner *owner, LLVMValueRef function) {
  Values calls = {};
  each_instruction (instruction, function)
    if (ir_is_call(instruction))
      push(rewriter->pool, calls, instruction);
  each (call, calls) {
    LLVMRemoveCallSiteStringAttribute(*call, FUNCTION_INDEX, HOT_MARK, sizeof HOT_MARK - 1);
    LLVMRemoveCallSiteStringAttribute(*call, FUNCTION_INDEX, CLONE_MARK, sizeof CLONE_MARK - 1);
    if (is_runtime_call(*call, RUNTIME_ENTER) || is_runtime_call(*call, RUNTIME_LEAVE))
      LLVMSetOperand(*call, 0, frame_address_before(rewriter, *call));
    else if (is_runtime_call(*call, RUNTIME_CLAIM))
      claim_fixed_buffer(rewriter, owner, *call);
    else if (is_runtime_call(*call, RUNTIME_RELEASE))
      replace_call(
          rewriter, *call, RUNTIME_RELEASE_AT,
          (LLVMValueRef[]){LLVMGetOperand(*call, 0), frame_address_before(rewriter, *call)});
  }
}

void start_checking(Watch *watch, const Plan *plan, const Frames *frames) {
  Rewriter *rewriter = watch->rewriter;
  LLVMValueRef *names = pool_array(rewriter->pool, LLVMValueRef, watch->rows.count);
  for (uint32_t i = 0; i < watch->rows.count; i++)
    names[i] = name_of(watch, &watch->rows.at[i]);
  watch->names = add_variable(rewriter, "unheap.names",
                              LLVMConstArray2(rewriter->pointer, names, watch->rows.count), true);
  // The runtime has inline assembly, and a function with any gets no fake stack. So neither it, nor
  // a stand-in, nor a clone is inlined into an owner.
  rewriter->runtime_calls.count = 0;
  for (uint32_t i = 0; i < plan->owners.count; i++)
    adapt_owner(rewriter, &plan->owners.at[i], frames[i].holder);
}

void check_allocation(const Watch *watch, const Allocation *allocation) {
  call_runtime(watch->rewriter, RUNTIME_NAME_BLOCK,
               (LLVMValueRef[]){allocation->is_on_stack, allocation->block, allocation->size,
                                watch->names, allocation->row});
}
