// An owner that must check the stack does so in one of three ways:
//
//   f(x) { if (may_enter(bytes)) goto f.frame(x); else goto f.heap(x); }        twins
//   f(x) { if (may_enter(bytes)) goto f.frame(x); else goto f.body(x); }        wrapped
//       where f.frame(x) { arena; return f.body(x); }
//   f(x) { ...; arena = claim(alloca(may_enter(bytes) ? bytes : 0)); ... }      growing
#include "rewrite/rewriter.h"
#include "runtime/runtime.h"

// The last place for code on each way out of a function.
static Values exits_of(const Rewriter *rewriter, LLVMValueRef function) {
  Values exits = {};
  each_block (block, function) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef last = LLVMGetPreviousInstruction(exit);
    if (LLVMIsAReturnInst(exit) || LLVMIsAResumeInst(exit))
      push(rewriter->pool, exits, last && ir_is_musttail(last) ? last : exit);
  }
  return exits;
}

LLVMValueRef grow_frame(Rewriter *rewriter, const Owner *owner, LLVMValueRef function) {
  LLVMBuilderRef builder = rewriter->builder;
  LLVMValueRef bytes = size_constant(rewriter, owner->bytes);
  build_before(rewriter, ir_first_instruction(function));
  LLVMValueRef variable = LLVMBuildAlloca(builder, rewriter->pointer, "arena");
  build_before(rewriter, first_real_instruction(owner->detour ? LLVMGetEntryBasicBlock(function)
                                                              : owner->growth));
  bytes = LLVMBuildSelect(builder, call_runtime(rewriter, RUNTIME_MAY_ENTER, &bytes), bytes,
                          size_constant(rewriter, 0), "granted");
  LLVMValueRef buffer =
      LLVMBuildArrayAlloca(builder, LLVMInt8TypeInContext(rewriter->context), bytes, "buffer");
  LLVMSetAlignment(buffer, ARENA_ALIGNMENT);
  LLVMBuildStore(builder, call_runtime(rewriter, RUNTIME_CLAIM, (LLVMValueRef[]){buffer, bytes}),
                 variable);
  build_after_allocas(rewriter, function);
  LLVMBuildStore(builder, call_runtime(rewriter, RUNTIME_EMPTY, nullptr), variable);
  Values exits = exits_of(rewriter, function);
  each (exit, exits) {
    build_before(rewriter, *exit);
    LLVMValueRef arena = LLVMBuildLoad2(builder, rewriter->pointer, variable, "");
    call_runtime(rewriter, RUNTIME_RELEASE, &arena);
  }
  ir_remove_attribute(function, FUNCTION_INDEX, "memory");
  return variable;
}

// Unless the frame must be gone, the optimizer is left to make a jump of the call: a musttail call
// would keep a later run from cloning the function.
static void jump_to(const Rewriter *rewriter, LLVMValueRef function, LLVMValueRef target,
                    bool must_jump) {
  unsigned count = LLVMCountParams(function);
  LLVMValueRef *arguments = pool_array(rewriter->pool, LLVMValueRef, count);
  LLVMGetParams(function, arguments);
  LLVMValueRef call = build_call(rewriter, target, arguments);
  LLVMSetTailCallKind(call, must_jump ? LLVMTailCallKindMustTail : LLVMTailCallKindNone);
  for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++) {
    unsigned attribute_count = LLVMGetAttributeCountAtIndex(target, index);
    LLVMAttributeRef *attributes = pool_array(rewriter->pool, LLVMAttributeRef, attribute_count);
    LLVMGetAttributesAtIndex(target, index, attributes);
    for (unsigned i = 0; i < attribute_count; i++)
      LLVMAddCallSiteAttribute(call, index, attributes[i]);
  }
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(rewriter->builder);
  else
    LLVMBuildRet(rewriter->builder, call);
}

// Drops what a block does, and leaves the builder at its end.
static void cut_block(const Rewriter *rewriter, LLVMBasicBlockRef block) {
  LLVMValueRef first = first_real_instruction(block);
  build_before(rewriter, first);
  shim_cut_block(first);
  LLVMPositionBuilderAtEnd(rewriter->builder, block);
}

static void build_dispatcher(Rewriter *rewriter, const Owner *owner, const Frames *frames) {
  LLVMValueRef function = frames->head, bytes = size_constant(rewriter, owner->bytes);
  cut_block(rewriter, LLVMGetEntryBasicBlock(function));
  LLVMRemoveStringAttributeAtIndex(function, FUNCTION_INDEX, UNCHECKED_MARK,
                                   sizeof UNCHECKED_MARK - 1);

  LLVMBasicBlockRef granted = add_basic_block(rewriter, function, "granted");
  LLVMBasicBlockRef refused = add_basic_block(rewriter, function, "refused");
  build_likely_branch(rewriter, call_runtime(rewriter, RUNTIME_MAY_ENTER, &bytes), granted,
                      refused);
  build_at_end(rewriter, granted);
  jump_to(rewriter, function, frames->holder, true);
  build_at_end(rewriter, refused);
  if (owner->entry == ENTRY_WRAPPED)
    call_runtime(rewriter, RUNTIME_HAND_OVER, (LLVMValueRef[]){build_arena(rewriter, nullptr)});
  jump_to(rewriter, function,
          owner->entry == ENTRY_WRAPPED ? frames->body.function : frames->twin.function, true);
}

LLVMValueRef wrap_body(Rewriter *rewriter, const Frames *frames, LLVMValueRef arena) {
  LLVMValueRef body = frames->body.function;
  cut_block(rewriter, LLVMGetEntryBasicBlock(frames->holder));
  call_runtime(rewriter, RUNTIME_HAND_OVER, &arena);
  jump_to(rewriter, frames->holder, body, false);
  keep_own_frame(body);
  ir_remove_attribute(body, FUNCTION_INDEX, "memory");
  build_after_allocas(rewriter, body);
  return call_runtime(rewriter, RUNTIME_TAKE_OVER, nullptr);
}

void add_check(Rewriter *rewriter, const Owner *owner, const Frames *frames, LLVMValueRef buffer) {
  LLVMValueRef function = frames->head;
  build_after_allocas(rewriter, frames->holder);
  call_runtime(rewriter, RUNTIME_ENTER,
               (LLVMValueRef[]){buffer, size_constant(rewriter, owner->bytes)});
  Values exits = exits_of(rewriter, frames->holder);
  each (exit, exits) {
    build_before(rewriter, *exit);
    call_runtime(rewriter, RUNTIME_LEAVE, &buffer);
  }
  ir_set_mark(frames->holder, CHECKED_MARK, "");
  build_dispatcher(rewriter, owner, frames);
  keep_own_frame(function);
  ir_remove_attribute(frames->holder, FUNCTION_INDEX, "memory");
  ir_remove_attribute(function, FUNCTION_INDEX, "memory");
}

void add_detour(const Rewriter *rewriter, const Owner *owner, const Frames *frames) {
  bool has_locals = owner->detour != LLVMGetEntryBasicBlock(owner->function->value) &&
                    LLVMIsAAllocaInst(ir_first_instruction(owner->function->value));
  // The function already has its copy of each such argument.
  for (unsigned i = 1; i <= LLVMCountParams(frames->head); i++)
    ir_remove_attribute(frames->head, i, "byval");
  cut_block(rewriter, owner->detour);
  jump_to(rewriter, owner->function->value, frames->head,
          is_dispatched(owner) || owner->function->inspects_caller || has_locals);
}
