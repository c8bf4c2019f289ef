// The escape analysis, and what it hands to the planner.
//
// Each function is lowered to a few kinds of constraint on a points-to graph (graph.h), which is
// solved, and reduced to a summary that its callers take in. Functions that call each other share
// one graph, and form a unit. Two invariants hold throughout:
//
//  1. If an object's address can be anywhere that the graph does not show, the object has escaped.
//     So turning an address into a number or into text is an escape, and numbers need no tracking.
//  2. What an escaped object holds has escaped too, and a load from it may give any escaped object.
#ifndef UNHEAP_ANALYSE_ANALYSIS_H
#define UNHEAP_ANALYSE_ANALYSIS_H

#include "plan/verdict.h"
#include "shim/shim.h"
#include "support/map.h"
#include "support/scc.h"

// The mark on the calls and functions that an earlier run kept for the blocks that do not fit.
#define FALLBACK_MARK "unheap-fallback"

enum { NONE = -1 };

// The objects that a summary lets its callers place are its ports: the blocks that it hands up, and
// the inputs that it frees. An allocator has these two.
enum { PORT_MADE, PORT_FREED, ALLOCATOR_PORTS };

typedef struct Function Function;
typedef struct Call Call;

// One function that a call may reach, as it is seen from there.
typedef struct {
  LLVMValueRef value;
  const Model *model; // if it is an allocator
  Function *function; // if it has a body
  Indices *ports;     // for each of its ports, the objects behind it; NULL within a unit
  uint32_t port_count;
  Vec(Call *) deferred; // for each indirect call that its summary leaves open, that call here
  bool frees_others;    // an allocator's PORT_FREED may also be something that is no object
} Callee;

struct Call {
  LLVMValueRef instruction; // NULL for a model's callback
  LLVMValueRef at;          // the call in this unit that leads to it; often the same
  Vec(Callee *) callees;
  int32_t deferred; // its index among the unit's calls that only a caller can resolve, or NONE
};

// A heap block that the unit makes, or an input that it frees.
typedef struct {
  const Call *call; // the call that makes a block; NULL for an input
  const Callee *callee;
  uint32_t port;
  const Reason *reason;    // why it must stay on the heap, if it must
  LLVMValueRef freed_in;   // a function that frees it with a direct call
  bool is_freed_elsewhere; // by another function too, or in a callee, or by a realloc
} Object;

typedef struct {
  Vec(Function *) members;
  Vec(Object) objects;
  uint32_t deferred_count;
} Unit;

typedef struct {
  LLVMValueRef table;
  int32_t offset;
} TableEntry;

struct Function {
  LLVMValueRef value;
  uint32_t size;            // in instructions
  uint32_t cycle;           // shared by functions that may call each other directly; else 0
  const Reason *left_alone; // why it may hold no buffer
  uint64_t shape;           // shim_shape_of, if its address is taken
  bool can_copy, can_take_arena;
  Vec(Function *) callees; // of its direct calls, and of the indirect ones that it resolves
  bool has_callers;        // outside its cycle
  bool dispatches;         // it makes an indirect call, or a callee does
  bool is_dispatched;      // an indirect call may lead to it
  bool inspects_caller;    // with __builtin_return_address or the like
  bool calls_unknown;      // may run code that is not among those
  bool may_reenter;        // it calls code that could call it back, or that only its callers know

  // Where vtables that the linker may replace hold it. The winning copy of such a table may hold
  // the same code at another address.
  Vec(TableEntry) entries;

  Unit *unit; // NULL if it has not been analysed
  Vec(Call *) calls;
  const struct Summary *summary;
  uint32_t port_count;
  // For each of the unit's objects, why it outlives this function, and by which port.
  const Reason **outlives;
  int32_t *ports;
  // For each of the unit's deferred calls, its index in the summary.
  int32_t *deferred;
};

typedef struct {
  Pool *pool;
  LLVMModuleRef module;
  Models *models;
  Host *host;
  Verdicts *verdicts;     // NULL if nobody wants them
  uint64_t largest_block; // a block that is known to be larger stays on the heap
  bool is_dry_run;        // nothing will be rewritten, so `optnone` need not hide real reasons
  bool is_checked;        // AddressSanitizer is there to check our work, and is no reason to stop

  Vec(Function *) functions; // callees first
  Map function_of;
  Map failing_blocks;         // those that make an exception, or call something that always does
  LLVMValueRef own_allocator; // a malloc or free that the module defines
} Analysis;

void analyse(Analysis *analysis, Values disabled);

static inline Function *function_of(const Analysis *analysis, LLVMValueRef value) {
  return map_get(&analysis->function_of, key_of(value), 0).pointer;
}

static inline bool in_one_cycle(const Function *a, const Function *b) {
  return a->cycle && a->cycle == b->cycle;
}

// How many functions, from this index on, belong together: a cycle's members, or just one.
uint32_t cycle_length(const Analysis *analysis, uint32_t first);
bool is_known_convention(unsigned convention);
// The fewest and the most bytes that a call of an allocator may ask for.
typedef struct {
  uint64_t least, most;
} BlockSize;
BlockSize block_size(const Analysis *analysis, const Allocator *allocator, LLVMValueRef call);
// Whether the block's first uses count on an allocator that aligns to more than it has to.
bool is_overaligned(const Allocator *allocator, LLVMValueRef call);
// For a realloc that cannot be given NULL: an allocator of its family that needs only a size and an
// alignment. NULL if the module has none.
LLVMValueRef family_allocator(const Analysis *analysis, const Model *model);
// Why the model of `callee` does not describe this call of it, or NULL if it does. `call` is NULL
// for a callback.
const Reason *model_refusal(const Analysis *analysis, const Model *model, LLVMValueRef call,
                            LLVMValueRef callee);

#endif
