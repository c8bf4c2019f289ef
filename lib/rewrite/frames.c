// Gives an owner its buffers.
//
// An owner that must check the stack does so in one of three ways:
//
//   f(x) { if (may_enter(bytes)) goto f.frame(x); else goto f.heap(x); }        twins
//   f(x) { if (may_enter(bytes)) goto f.frame(x); else goto f.body(x); }        wrapped
//       where f.frame(x) { arena; return f.body(x); }
//   f(x) { ...; arena = claim(alloca(may_enter(bytes) ? bytes : 0)); ... }      growing
#include "rewrite/rewriter.h"
#include "runtime/runtime.h"

#include <inttypes.h>
#include <llvm/Config/llvm-config.h>

Frames open_frames(Rewriter *rewriter, const Owner *owner) {
  LLVMValueRef function = owner->function->value;
  Values calls = redirected_calls(rewriter, owner->variant);
  each (slot, owner->slots)
    push(rewriter->pool, calls, slot->call);
  each (release, owner->releases)
    push(rewriter->pool, calls, release->call);
  add_bypass_instructions(rewriter, owner, &calls);
  const char *detour = owner->detour ? "unheap.detour" : NULL;
  Frames frames = {0};
  if (!is_dispatched(owner)) {
    frames.body = open_body(rewriter, function, calls, detour, false);
    frames.head = frames.holder = frames.body.function;
    return frames;
  }
  frames.head = open_body(rewriter, function, (Values){0}, detour, false).function;
  if (owner->entry == ENTRY_TWINS) {
    frames.body = open_body(rewriter, function, calls, "unheap.frame", false);
    frames.twin = open_body(rewriter, function, calls, "unheap.heap", false);
    frames.holder = frames.body.function;
    return frames;
  }
  frames.body = open_body(rewriter, function, calls, "unheap.body", false);
  // The holder needs all that the function has, except its code.
  shim_delete_body(frames.head);
  build_at_end(rewriter, add_basic_block(rewriter, frames.head, "entry"));
  LLVMBuildUnreachable(rewriter->builder);
  frames.holder = shim_clone_function(
      frames.head, pool_printf(rewriter->pool, "%s.unheap.frame", ir_name(function)), NULL, NULL,
      0);
  return frames;
}

static LLVMValueRef add_buffer(const Rewriter *rewriter, LLVMValueRef function, uint64_t bytes,
                               uint64_t alignment, const char *name) {
  build_before(rewriter, ir_first_instruction(function));
  // Even an empty block has an address of its own, and zeroing goes by whole cells.
  uint64_t cells = bytes ? (bytes - 1) / ARENA_ALIGNMENT + 1 : 1;
  LLVMTypeRef type =
      LLVMArrayType2(LLVMInt8TypeInContext(rewriter->context), cells * ARENA_ALIGNMENT);
  LLVMValueRef buffer = LLVMBuildAlloca(rewriter->builder, type, name);
  LLVMSetAlignment(buffer, (unsigned)alignment);
  return buffer;
}

static LLVMValueRef first_real_instruction(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAAllocaInst(instruction) || LLVMIsAPHINode(instruction) ||
         LLVMIsALandingPadInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

static void build_after_allocas(const Rewriter *rewriter, LLVMValueRef function) {
  build_before(rewriter, first_real_instruction(LLVMGetEntryBasicBlock(function)));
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
  LLVMValueRef extra[] = {buffer, size_constant(rewriter, slot->bytes ? slot->bytes : 1),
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

// The last place for code on each way out of a function.
static Values exits_of(const Rewriter *rewriter, LLVMValueRef function) {
  Values exits = {0};
  each_block (block, function) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef last = LLVMGetPreviousInstruction(exit);
    if (LLVMIsAReturnInst(exit) || LLVMIsAResumeInst(exit))
      push(rewriter->pool, exits, last && ir_is_musttail(last) ? last : exit);
  }
  return exits;
}

// Returns the variable that holds the arena. That is the empty one until the check has run.
static LLVMValueRef grow_frame(Rewriter *rewriter, const Owner *owner, LLVMValueRef function) {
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
  LLVMBuildStore(builder, call_runtime(rewriter, RUNTIME_EMPTY, NULL), variable);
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
    call_runtime(rewriter, RUNTIME_HAND_OVER, (LLVMValueRef[]){build_arena(rewriter, NULL)});
  jump_to(rewriter, function,
          owner->entry == ENTRY_WRAPPED ? frames->body.function : frames->twin.function, true);
}

// Leaves the holder nothing but a call of the body. Returns the arena as the body has it.
static LLVMValueRef wrap_body(Rewriter *rewriter, const Frames *frames, LLVMValueRef arena) {
  LLVMValueRef body = frames->body.function;
  cut_block(rewriter, LLVMGetEntryBasicBlock(frames->holder));
  call_runtime(rewriter, RUNTIME_HAND_OVER, &arena);
  jump_to(rewriter, frames->holder, body, false);
  keep_own_frame(body);
  ir_remove_attribute(body, FUNCTION_INDEX, "memory");
  build_after_allocas(rewriter, body);
  return call_runtime(rewriter, RUNTIME_TAKE_OVER, NULL);
}

// The frame's place on the stack is noted by way of `buffer`.
static void add_check(Rewriter *rewriter, const Owner *owner, const Frames *frames,
                      LLVMValueRef buffer) {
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

static void finish_twin(Rewriter *rewriter, const Owner *owner, Body *twin, const Body *clones) {
  ir_set_mark(twin->function, FALLBACK_MARK, "");
  if (owner->variant)
    replace_originals(rewriter, twin, owner->variant, clones);
  keep_own_frame(twin->function);
}

// Returns the arena's buffer, or NULL if that is not of constant size.
static LLVMValueRef add_arena(Rewriter *rewriter, const Owner *owner, Frames *frames,
                              const Body *clones) {
  LLVMValueRef buffer = NULL, arena;
  if (owner->entry == ENTRY_GROWING) {
    arena = grow_frame(rewriter, owner, frames->holder);
  } else {
    buffer = add_buffer(rewriter, frames->holder, owner->arena_bytes, ARENA_ALIGNMENT, "arena");
    arena = owner->entry == ENTRY_WRAPPED ? wrap_body(rewriter, frames, buffer) : buffer;
    build_after_allocas(rewriter, frames->holder);
    call_runtime(rewriter, RUNTIME_OPEN,
                 (LLVMValueRef[]){buffer, size_constant(rewriter, owner->arena_bytes)});
  }
  bypass_loops(rewriter, owner, &frames->body, arena);
  apply_redirects(rewriter, &frames->body, owner->variant, clones, arena);
  return buffer;
}

void rewrite_owner(Rewriter *rewriter, const Owner *owner, Frames *frames, const Body *clones) {
  LLVMValueRef function = frames->holder;
  LLVMValueRef *buffers = pool_array(rewriter->pool, LLVMValueRef, owner->slots.count);
  for (uint32_t i = 0; i < owner->slots.count; i++)
    buffers[i] = add_buffer(rewriter, function, owner->slots.at[i].bytes,
                            owner->slots.at[i].alignment, "slot");
  LLVMValueRef arena = owner->variant ? add_arena(rewriter, owner, frames, clones) : NULL;
  each (release, owner->releases)
    rewrite_release(rewriter, release, &frames->body, buffers);
  for (uint32_t i = 0; i < owner->slots.count; i++)
    rewrite_slot(rewriter, &owner->slots.at[i], &frames->body, buffers[i]);
  shorten_transfers(rewriter, owner->function, frames->body.function);
  clear_tail_marks(function);
  // Inlining at link time could put the buffers into a recursive caller.
  keep_own_frame(function);
  if (owner->entry == ENTRY_TWINS)
    finish_twin(rewriter, owner, &frames->twin, clones);
  if (is_dispatched(owner)) {
    // A slot's address would keep the optimizer from dissolving it.
    add_check(rewriter, owner, frames,
              arena ? arena : add_buffer(rewriter, function, 1, 1, "anchor"));
  } else if (owner->entry == ENTRY_UNCHECKED) {
    uint64_t bytes = unchecked_bytes(function) + owner->bytes;
    ir_set_mark(function, UNCHECKED_MARK, pool_printf(rewriter->pool, "%" PRIu64, bytes));
  }
  if (owner->detour) {
    bool has_locals = owner->detour != LLVMGetEntryBasicBlock(owner->function->value) &&
                      LLVMIsAAllocaInst(ir_first_instruction(owner->function->value));
    cut_block(rewriter, owner->detour);
    jump_to(rewriter, owner->function->value, frames->head,
            is_dispatched(owner) || owner->function->inspects_caller || has_locals);
  }
}
