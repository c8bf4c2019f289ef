// Decides everything before anything is changed: which frames own which blocks, and which callees
// need a clone.
//
// A frame has at most one arena in hand: its own, or its caller's if it is a clone. A clone puts
// its own blocks in that arena too. So a `free` never has to ask whose arena a block is from.
#ifndef UNHEAP_PLAN_PLAN_H
#define UNHEAP_PLAN_PLAN_H

#include "analyse/analysis.h"
#include "options.h"
#include "runtime/runtime.h"

// On a function that holds buffers with no check of the stack: how many bytes.
#define UNCHECKED_MARK "unheap-unchecked-bytes"

// On the twin with buffers, which only runs once a check has passed.
#define CHECKED_MARK "unheap-checked"

typedef struct Variant Variant;

// How a call that only frees is skipped, while the arena has served every request.
typedef enum { BYPASS_NONE, BYPASS_CALL, BYPASS_LOOP } Bypass;

// A call that must reach something else: an allocator's stand-in, or a clone.
typedef struct {
  LLVMValueRef call;
  const Callee *callee;
  Variant *variant; // NULL for an allocator
  Bypass bypass;
  bool is_hot; // a stand-in is inlined; a clone too, if LLVM's cost model agrees
} Redirect;

// The frame that knows a deferred call's targets, and the call as that frame sees it.
typedef struct {
  const Variant *variant;
  const Call *call;
} Resolver;

// A function, as it must be when some of its objects lie in an arena.
struct Variant {
  Function *function;
  bool *in_arena;      // for each of its unit's objects
  Resolver *resolvers; // for each of its unit's deferred calls; empty where that does not matter
  Vec(Redirect) redirects;
  bool is_expanded, is_used;
  uint32_t visit;
  uint32_t clone; // its place in the plan's clones, which variants that behave alike share
};

typedef struct {
  LLVMValueRef call;
  const Model *model;
  uint32_t object;
  uint64_t bytes, alignment;
  bool is_guarded; // the block may not fit
} Slot;

// Zeroing goes by whole cells, so every buffer is made of them.
static inline uint64_t in_whole_cells(uint64_t bytes) {
  return (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

// A call of free that may be given slots.
typedef struct {
  LLVMValueRef call;
  const Model *model;
  Indices slots;
  bool is_needless; // it is never given anything else
} Release;

// A loop that only frees: the one branch into it, the one out of it, and which edge of each.
typedef struct {
  LLVMValueRef entry, exit;
  unsigned entry_edge, exit_edge;
} FreeingLoop;

// How an owner comes by its buffers.
typedef enum {
  ENTRY_UNCHECKED,
  ENTRY_TWINS,   // it checks the stack, and goes on in a copy with buffers or in one without
  ENTRY_WRAPPED, // it checks the stack, and goes on in one copy, by way of a frame with an arena or
                 // not
  ENTRY_GROWING, // it checks the stack, and grows its frame by an arena or uses the empty one
} Entry;

typedef struct {
  Function *function;
  Vec(Slot) slots;
  Vec(Release) releases;
  Vec(FreeingLoop) freeing_loops;
  Variant *variant;     // NULL if it has no arena
  uint64_t arena_bytes; // 0 likewise
  uint64_t bytes;       // of all its buffers
  Entry entry;
  LLVMBasicBlockRef growth; // where its frame grows; runs at most once
  // If not NULL, all the above is about a copy, in which the function starts again from here.
  LLVMBasicBlockRef detour;
} Owner;

// Whether its own body gives way to a check that jumps on.
static inline bool is_dispatched(const Owner *owner) {
  return owner->entry == ENTRY_TWINS || owner->entry == ENTRY_WRAPPED;
}

typedef struct {
  Vec(Owner) owners;
  Vec(Variant *) clones; // callees first
} Plan;

Plan make_plan(const Analysis *analysis, const Options *options, bool has_runtime);

// The bytes that an earlier run gave a function with no check.
uint64_t unchecked_bytes(LLVMValueRef function);

#endif
