// Copies of functions, and the calls in them that take the arena.
#include "rewrite/rewriter.h"

#include <llvm-c/DebugInfo.h>

// A block that is freed into an arena may come back under another name while the callee still runs.
// A new one is as fresh as malloc's, though, so a result stays `noalias`.
static void drop_heap_attributes(LLVMValueRef holder, unsigned parameter_count) {
  static const char *const of_function[] = {"memory", "allockind", "allocsize", "speculatable"};
  static const char *const of_pointer[] = {"noalias",  "nocapture", "captures",      "readonly",
                                           "readnone", "writeonly", "dead_on_return"};
  for (size_t i = 0; i < countof(of_function); i++)
    ir_remove_attribute(holder, FUNCTION_INDEX, of_function[i]);
  for (unsigned index = 1; index <= parameter_count; index++)
    for (size_t i = 0; i < countof(of_pointer); i++)
      ir_remove_attribute(holder, index, of_pointer[i]);
}

Body open_body(Rewriter *rewriter, LLVMValueRef function, Values calls, const char *suffix,
               bool takes_arena) {
  Body body = {.function = function};
  Values copies = calls;
  relocate(rewriter->pool, copies);
  if (suffix)
    body.function = shim_clone_function(
        function, pool_printf(rewriter->pool, "%s.%s", ir_name(function), suffix),
        takes_arena ? rewriter->pointer : nullptr, copies.at, copies.count);
  for (uint32_t i = 0; i < calls.count; i++)
    set_counterpart(rewriter, &body, calls.at[i], copies.at[i]);
  if (takes_arena) {
    ir_set_name(LLVMGetLastParam(body.function), "arena");
    ir_add_attribute(body.function, LLVMCountParams(body.function), "nonnull");
    drop_heap_attributes(body.function, LLVMCountParams(function));
  }
  return body;
}

Values redirected_calls(const Rewriter *rewriter, const Variant *variant) {
  Values calls = {};
  if (variant)
    each (redirect, variant->redirects)
      push(rewriter->pool, calls, redirect->call);
  return calls;
}

LLVMValueRef counterpart(const Body *body, LLVMValueRef original) {
  return map_get(&body->counterparts, key_of(original), 0).pointer;
}

void set_counterpart(Rewriter *rewriter, Body *body, LLVMValueRef original, LLVMValueRef call) {
  map_at(rewriter->pool, &body->counterparts, key_of(original), 0)->pointer = call;
}

// Makes an indirect call of what a vtable really holds for the callee a call of this module's copy.
// The loads are volatile, or the optimizer would answer them from this module's copy of the table.
static void recognise_copies(const Rewriter *rewriter, LLVMValueRef call, const Callee *callee) {
  if (!callee->function)
    return;
  LLVMBuilderRef builder = rewriter->builder;
  LLVMValueRef called = LLVMGetCalledValue(call);
  each (entry, callee->function->entries) {
    LLVMValueRef offset = size_constant(rewriter, (uint64_t)entry->offset);
    LLVMValueRef held = LLVMBuildLoad2(
        builder, rewriter->pointer,
        LLVMConstGEP2(LLVMInt8TypeInContext(rewriter->context), entry->table, &offset, 1), "");
    LLVMSetVolatile(held, true);
    called = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, called, held, ""),
                             callee->value, called, "");
  }
  LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, called);
}

// Returns the new call.
static LLVMValueRef send(Rewriter *rewriter, Body *body, const Redirect *redirect,
                         LLVMValueRef target, LLVMValueRef arena) {
  LLVMValueRef call = counterpart(body, redirect->call);
  bool is_direct = ir_callee(call) != nullptr;
  build_before(rewriter, call);
  LLVMInstructionSetDebugLoc(call, LLVMGetCurrentDebugLocation2(rewriter->builder));
  arena = build_arena(rewriter, arena);
  if (!is_direct) {
    // The linker may fold a function whose address does not matter with one that has the same code.
    LLVMSetUnnamedAddress(redirect->callee->value, LLVMNoUnnamedAddr);
    recognise_copies(rewriter, call, redirect->callee);
    call = shim_promote_call(call, redirect->callee->value);
  }
  call = shim_redirect_call(call, target, &arena, 1);
  drop_heap_attributes(call, LLVMGetNumArgOperands(call));
  if (is_direct)
    set_counterpart(rewriter, body, redirect->call, call);
  return call;
}

void apply_redirects(Rewriter *rewriter, Body *body, const Variant *variant, const Body *clones,
                     LLVMValueRef arena) {
  each (redirect, variant->redirects) {
    const Callee *callee = redirect->callee;
    LLVMValueRef target =
        redirect->variant ? clones[redirect->variant->clone].function
                          : arena_stand_in(rewriter, callee->value, callee->model, body->function);
    LLVMValueRef call = send(rewriter, body, redirect, target, arena);
    if (redirect->is_hot)
      ir_set_mark(call, redirect->variant ? CLONE_MARK : HOT_MARK, "");
    if (redirect->bypass == BYPASS_CALL)
      bypass_call(rewriter, call, arena);
  }
}

// With no arena to use, a clone is only worth calling so that its original can be dropped.
void replace_originals(Rewriter *rewriter, Body *body, const Variant *variant, const Body *clones) {
  each (redirect, variant->redirects)
    if (redirect->variant && ir_callee(redirect->call) &&
        ir_is_discardable(redirect->callee->value) &&
        !in_one_cycle(variant->function, redirect->variant->function))
      send(rewriter, body, redirect, clones[redirect->variant->clone].function, nullptr);
}
