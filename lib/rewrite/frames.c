// Gives an owner its buffers.
//
// A checked owner becomes three functions, so that a frame that is refused its buffers is exactly
// as large as it was:
//
//   f(x) { if (may_enter(bytes)) goto f.frame(x); else goto f.heap(x); }
#include "rewrite/rewriter.h"
#include "runtime/runtime.h"

#include <llvm/Config/llvm-config.h>

Frames open_frames(Rewriter *rewriter, const Owner *owner) {
  LLVMValueRef function = owner->function->value;
  Values calls = redirected_calls(rewriter, owner->variant);
  each (slot, owner->slots)
    push(rewriter->pool, calls, slot->call);
  each (release, owner->releases)
    push(rewriter->pool, calls, release->call);
  if (!owner->is_checked)
    return (Frames){.with_buffers = open_body(rewriter, function, calls, NULL, false)};
  Frames frames = {.with_buffers = open_body(rewriter, function, calls, "unheap.frame", false)};
  frames.without = open_body(rewriter, function, calls, "unheap.heap", false);
  return frames;
}

static LLVMValueRef add_buffer(const Rewriter *rewriter, LLVMValueRef function, uint64_t bytes,
                               uint64_t alignment, const char *name) {
  build_before(rewriter, ir_first_instruction(function));
  // Even an empty block has an address of its own.
  LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(rewriter->context), bytes ? bytes : 1);
  LLVMValueRef buffer = LLVMBuildAlloca(rewriter->builder, type, name);
  LLVMSetAlignment(buffer, (unsigned)alignment);
  return buffer;
}

static void build_after_allocas(const Rewriter *rewriter, LLVMValueRef function) {
  LLVMValueRef instruction = ir_first_instruction(function);
  while (LLVMIsAAllocaInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  build_before(rewriter, instruction);
}

// Each round of a loop may give the slot another type. The lifetime is never ended: the optimizer
// may move a comparison of two addresses past that, and by then the slots could share one.
static void start_lifetime(const Rewriter *rewriter, LLVMValueRef buffer) {
  LLVMValueRef arguments[] = {LLVMConstAllOnes(LLVMInt64TypeInContext(rewriter->context)), buffer};
  build_call(rewriter, ir_intrinsic(rewriter->module, "llvm.lifetime.start", rewriter->pointer),
             arguments + (LLVM_VERSION_MAJOR >= 22));
}

static void rewrite_release(Rewriter *rewriter, const Release *release, Body *body,
                            LLVMValueRef *buffers) {
  LLVMValueRef call = current_call(body, release->call);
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
  LLVMValueRef call = current_call(body, slot->call);
  build_before(rewriter, call);
  start_lifetime(rewriter, buffer);
  LLVMValueRef extra[] = {buffer, size_constant(rewriter, slot->bytes),
                          size_constant(rewriter, slot->alignment)};
  LLVMValueRef stand_in = slot_stand_in(rewriter, ir_callee(call), slot->model, body->function);
  call = shim_redirect_call(call, stand_in, extra, countof(extra));
  ir_remove_attribute(call, LLVMAttributeReturnIndex, "noalias");
  ir_set_mark(call, HOT_MARK, "");
}

// `tail` promises that the callee touches none of this frame's memory.
static void clear_tail_marks(LLVMValueRef function) {
  each_instruction (instruction, function)
    if (LLVMIsACallInst(instruction) && LLVMGetTailCallKind(instruction) == LLVMTailCallKindTail)
      LLVMSetTailCallKind(instruction, LLVMTailCallKindNone);
}

// The frame's place on the stack is noted by way of one of its buffers.
static void bracket_frame(Rewriter *rewriter, LLVMValueRef function, LLVMValueRef buffer,
                          uint64_t bytes) {
  LLVMValueRef arguments[] = {buffer, size_constant(rewriter, bytes)};
  build_after_allocas(rewriter, function);
  call_runtime(rewriter, RUNTIME_ENTER, arguments);
  each_block (block, function) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef last = LLVMGetPreviousInstruction(exit);
    if (!LLVMIsAReturnInst(exit) && !LLVMIsAResumeInst(exit))
      continue;
    build_before(rewriter, last && ir_is_musttail(last) ? last : exit);
    call_runtime(rewriter, RUNTIME_LEAVE, arguments);
  }
}

static void jump_to(const Rewriter *rewriter, LLVMValueRef function, LLVMValueRef target) {
  unsigned count = LLVMCountParams(function);
  LLVMValueRef *arguments = pool_array(rewriter->pool, LLVMValueRef, count);
  LLVMGetParams(function, arguments);
  LLVMValueRef call = build_call(rewriter, target, arguments);
  LLVMSetTailCallKind(call, LLVMTailCallKindMustTail);
  for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++) {
    unsigned attribute_count = LLVMGetAttributeCountAtIndex(function, index);
    LLVMAttributeRef *attributes = pool_array(rewriter->pool, LLVMAttributeRef, attribute_count);
    LLVMGetAttributesAtIndex(function, index, attributes);
    for (unsigned i = 0; i < attribute_count; i++)
      LLVMAddCallSiteAttribute(call, index, attributes[i]);
  }
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(rewriter->builder);
  else
    LLVMBuildRet(rewriter->builder, call);
}

static void build_dispatcher(Rewriter *rewriter, const Owner *owner, const Frames *frames) {
  LLVMValueRef function = owner->function->value, bytes = size_constant(rewriter, owner->bytes);
  shim_delete_body(function);
  LLVMRemoveStringAttributeAtIndex(function, FUNCTION_INDEX, UNCHECKED_MARK,
                                   sizeof UNCHECKED_MARK - 1);
  build_at_end(rewriter, add_basic_block(rewriter, function, "entry"));
  LLVMBasicBlockRef granted = add_basic_block(rewriter, function, "granted");
  LLVMBasicBlockRef refused = add_basic_block(rewriter, function, "refused");
  build_likely_branch(rewriter, call_runtime(rewriter, RUNTIME_MAY_ENTER, &bytes), granted,
                      refused);
  build_at_end(rewriter, granted);
  jump_to(rewriter, function, frames->with_buffers.function);
  build_at_end(rewriter, refused);
  jump_to(rewriter, function, frames->without.function);
}

// Inlining at link time could put the buffers into a recursive caller.
static void keep_own_frame(LLVMValueRef function) {
  ir_remove_attribute(function, FUNCTION_INDEX, "alwaysinline");
  ir_add_attribute(function, FUNCTION_INDEX, "noinline");
}

static void rewrite_checked(Rewriter *rewriter, const Owner *owner, Frames *frames,
                            const Body *clones, LLVMValueRef buffer) {
  LLVMValueRef function = owner->function->value, with_buffers = frames->with_buffers.function;
  bracket_frame(rewriter, with_buffers, buffer, owner->bytes);
  // A later run must not take these for allocations that are still to be demoted.
  Values calls = redirected_calls(rewriter, owner->variant);
  each (call, calls)
    ir_set_mark(current_call(&frames->without, *call), FALLBACK_MARK, "");
  each (slot, owner->slots)
    ir_set_mark(current_call(&frames->without, slot->call), FALLBACK_MARK, "");
  if (owner->variant)
    apply_redirects(rewriter, &frames->without, owner->variant, clones, NULL);
  keep_own_frame(frames->without.function);
  keep_own_frame(function);
  ir_remove_attribute(with_buffers, FUNCTION_INDEX, "memory");
  ir_remove_attribute(function, FUNCTION_INDEX, "memory");
}

void rewrite_owner(Rewriter *rewriter, const Owner *owner, Frames *frames, const Body *clones) {
  Body *body = &frames->with_buffers;
  LLVMValueRef function = body->function, arena = NULL;
  LLVMValueRef *buffers = pool_array(rewriter->pool, LLVMValueRef, owner->slots.count);
  for (uint32_t i = 0; i < owner->slots.count; i++)
    buffers[i] = add_buffer(rewriter, function, owner->slots.at[i].bytes,
                            owner->slots.at[i].alignment, "slot");
  if (owner->variant) {
    arena = add_buffer(rewriter, function, owner->arena_bytes, ARENA_ALIGNMENT, "arena");
    build_after_allocas(rewriter, function);
    call_runtime(rewriter, RUNTIME_OPEN,
                 (LLVMValueRef[]){arena, size_constant(rewriter, owner->arena_bytes)});
    apply_redirects(rewriter, body, owner->variant, clones, arena);
  }
  each (release, owner->releases)
    rewrite_release(rewriter, release, body, buffers);
  for (uint32_t i = 0; i < owner->slots.count; i++)
    rewrite_slot(rewriter, &owner->slots.at[i], body, buffers[i]);
  clear_tail_marks(function);
  keep_own_frame(function);
  if (owner->is_checked) {
    // A slot's address would keep the optimizer from dissolving it.
    rewrite_checked(rewriter, owner, frames, clones,
                    arena ? arena : add_buffer(rewriter, function, 1, 1, "anchor"));
    build_dispatcher(rewriter, owner, frames);
  } else {
    ir_set_mark(function, UNCHECKED_MARK,
                pool_printf(rewriter->pool, "%llu",
                            (unsigned long long)(unchecked_bytes(function) + owner->bytes)));
  }
}
