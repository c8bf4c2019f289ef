#include "plan/stack.h"

#include "runtime/runtime.h"

#include <stdlib.h>

enum { MOST_CLONES = 32 }; // that are looked at for one owner

// The unchecked bytes on the chains of calls through a function.
typedef struct {
  uint64_t above; // that an earlier run gave to its callers
  uint64_t below; // its own included
  bool is_known;  // all that it may call
} Chain;

uint64_t unchecked_bytes(LLVMValueRef function) {
  const char *mark = ir_mark(function, UNCHECKED_MARK);
  return mark ? strtoull(mark, nullptr, 10) : 0;
}

static Chain *chain_of(StackUse *use, const Function *function) {
  Pool *pool = use->analysis->pool;
  MapValue *known =
      map_at(pool, &use->chains, function->cycle ? 0 : key_of(function), function->cycle);
  if (!known->pointer)
    known->pointer = pool_array(pool, Chain, 1);
  return known->pointer;
}

StackUse stack_use_of(const Analysis *analysis) {
  StackUse use = {.analysis = analysis};
  for (uint32_t i = analysis->functions.count; i--;) {
    const Function *function = analysis->functions.at[i];
    uint64_t bytes = chain_of(&use, function)->above + unchecked_bytes(function->value);
    each (callee, function->callees)
      if (bytes && chain_of(&use, *callee)->above < bytes)
        chain_of(&use, *callee)->above = bytes;
  }
  return use;
}

static void add_callee(StackUse *use, const Function *function, const Function *callee,
                       Chain *chain) {
  // The linker may pick another unit's copy of an inline function, with buffers of its own.
  bool ends_program = ir_has(callee->value, "noreturn") && ir_has(callee->value, "nounwind");
  chain->is_known &= ir_is_final(callee->value) || ends_program;
  if (in_one_cycle(function, callee))
    return;
  const Chain *inner = chain_of(use, callee);
  chain->is_known &= inner->is_known;
  if (chain->below < inner->below)
    chain->below = inner->below;
}

static void add_callees(StackUse *use, const Function *function, Chain *chain) {
  chain->is_known &= function->unit && !function->calls_unknown;
  each (callee, function->callees)
    add_callee(use, function, *callee, chain);
}

static Chain chain_above(StackUse *use, const Function *function) {
  return (Chain){chain_of(use, function)->above, 0, !function->may_reenter};
}

static uint64_t room_on(Chain chain, const Function *function) {
  uint64_t taken = chain.above + unchecked_bytes(function->value) + chain.below;
  return chain.is_known && taken < UNCHECKED_STACK_BYTES ? UNCHECKED_STACK_BYTES - taken : 0;
}

uint64_t unchecked_room(StackUse *use, const Function *function) {
  Chain chain = chain_above(use, function);
  add_callees(use, function, &chain);
  return room_on(chain, function);
}

// Adds the callees that a variant may reach as they are, and not by way of a clone.
static void add_originals(StackUse *use, const Function *owner, const Variant *variant,
                          Chain *chain, Pool *scratch) {
  Map cloned_calls = {};
  each (redirect, variant->redirects)
    if (redirect->variant && ir_callee(redirect->call))
      map_at(scratch, &cloned_calls, key_of(redirect->variant->function), 0)->number++;
  // A callee is listed once for each call.
  each (callee, variant->function->callees) {
    MapValue *left = map_at(scratch, &cloned_calls, key_of(*callee), 0);
    if (left->number)
      left->number--;
    else
      add_callee(use, owner, *callee, chain);
  }
}

// A clone is this unit's own, and has no buffers but those that an earlier run gave its original.
uint64_t unchecked_room_with_clones(StackUse *use, const Variant *owner) {
  Chain chain = chain_above(use, owner->function);
  Pool scratch = {};
  Vec(const Variant *) pending = {};
  Map seen = {};
  push(&scratch, pending, owner);
  while (chain.is_known && pending.count) {
    const Variant *variant = pop(pending);
    add_originals(use, owner->function, variant, &chain, &scratch);
    each (redirect, variant->redirects)
      if (redirect->variant && !map_at(&scratch, &seen, key_of(redirect->variant), 0)->number++)
        push(&scratch, pending, redirect->variant);
    chain.is_known &= seen.count <= MOST_CLONES && !unchecked_bytes(variant->function->value);
  }
  pool_release(&scratch);
  return room_on(chain, owner->function);
}

void settle_stack(StackUse *use, Function *const *members, uint32_t count, uint64_t taken) {
  Chain *chain = chain_of(use, members[0]);
  chain->is_known = true;
  for (uint32_t i = 0; i < count; i++)
    add_callees(use, members[i], chain);
  chain->below += taken + unchecked_bytes(members[0]->value);
}
