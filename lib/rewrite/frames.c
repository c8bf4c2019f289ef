// Gives an owner its buffers.
#include "rewrite/rewriter.h"
#include "runtime/runtime.h"

#include <inttypes.h>

Frames open_frames(Rewriter *rewriter, const Owner *owner) {
  LLVMValueRef function = owner->function->value;
  Values calls = redirected_calls(rewriter, owner->variant);
  each (slot, owner->slots)
    push(rewriter->pool, calls, slot->call);
  each (release, owner->releases)
    push(rewriter->pool, calls, release->call);
  add_bypass_instructions(rewriter, owner, &calls);
  const char *detour = owner->detour ? "unheap.detour" : nullptr;
  Frames frames = {};
  if (!is_dispatched(owner)) {
    frames.body = open_body(rewriter, function, calls, detour, false);
    frames.head = frames.holder = frames.body.function;
    return frames;
  }
  frames.head = open_body(rewriter, function, (Values){}, detour, false).function;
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
      frames.head, pool_printf(rewriter->pool, "%s.unheap.frame", ir_name(function)), nullptr,
      nullptr, 0);
  return frames;
}

// `tail` promises that the callee touches none of this frame's memory.
static void clear_tail_marks(LLVMValueRef function) {
  each_instruction (instruction, function)
    if (LLVMIsACallInst(instruction) && LLVMGetTailCallKind(instruction) == LLVMTailCallKindTail)
      LLVMSetTailCallKind(instruction, LLVMTailCallKindNone);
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
  LLVMValueRef buffer = nullptr, arena;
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
  LLVMValueRef arena = owner->variant ? add_arena(rewriter, owner, frames, clones) : nullptr;
  add_slots(rewriter, owner, &frames->body);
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
  if (owner->detour)
    add_detour(rewriter, owner, frames);
}
