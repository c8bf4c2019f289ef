// What the parts of the rewrite share.
//
// Nearly every edit sends a call somewhere else: to a clone, or to a stand-in for an allocator that
// tries the stack first and then makes the program's own call. Inlining does the rest.
#ifndef UNHEAP_REWRITE_REWRITER_H
#define UNHEAP_REWRITE_REWRITER_H

#include "plan/inlining.h"
#include "plan/plan.h"

// On a call of a stand-in, until it is inlined.
#define HOT_MARK "unheap-hot"
// On a call of a clone that LLVM's cost model may choose to inline.
#define CLONE_MARK "unheap-clone"

typedef enum {
  RUNTIME_OPEN,
  RUNTIME_EMPTY,
  RUNTIME_TAKE,
  RUNTIME_TAKE_QUICKLY,
  RUNTIME_TAKE_SLOWLY,
  RUNTIME_TAKE_ALIGNED,
  RUNTIME_GIVE,
  RUNTIME_HOLDS,
  RUNTIME_HAS_SPILLED,
  RUNTIME_RESIZE,
  RUNTIME_EXTEND,
  RUNTIME_MOVE_OUT,
  RUNTIME_COPY,
  RUNTIME_FILL,
  RUNTIME_ZERO,
  RUNTIME_HAND_OVER,
  RUNTIME_TAKE_OVER,
  // These run once a call, so only quick functions inline them.
  RUNTIME_MAY_ENTER,
  RUNTIME_ENTER,
  RUNTIME_LEAVE,
  RUNTIME_CLAIM,
  RUNTIME_RELEASE,
  RUNTIME_NAME_BLOCK,
  RUNTIME_CLAIM_AT,
  RUNTIME_RELEASE_AT,
  RUNTIME_SHARE_COUNTERS,
  RUNTIME_COUNT,
  RUNTIME_START_GAUGE,
  RUNTIME_GAUGE,
  RUNTIME_TEXT_SIZE,
} RuntimeFunction;

typedef struct {
  const Analysis *analysis;
  Pool *pool;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTypeRef pointer, size, flag;
  Map stand_ins;
  Values stand_in_list;
  bool has_runtime, calls_runtime;
  Values runtime_calls; // to inline once the runtime is linked
} Rewriter;

// build.c

LLVMValueRef size_constant(const Rewriter *rewriter, uint64_t number);
LLVMBasicBlockRef add_basic_block(const Rewriter *rewriter, LLVMValueRef function,
                                  const char *name);
// Places the builder, with a debug location that is valid there.
void build_before(const Rewriter *rewriter, LLVMValueRef instruction);
void build_after_allocas(const Rewriter *rewriter, LLVMValueRef function);
void build_at_end(const Rewriter *rewriter, LLVMBasicBlockRef block);
void build_likely_branch(const Rewriter *rewriter, LLVMValueRef condition, LLVMBasicBlockRef likely,
                         LLVMBasicBlockRef unlikely);
LLVMValueRef build_call(const Rewriter *rewriter, LLVMValueRef function, LLVMValueRef *arguments);
// The external function of this name. A static one of the program's gives up its name.
LLVMValueRef external_function(const Rewriter *rewriter, const char *name, LLVMTypeRef type);
// Gives one of our functions the conventions that the program's `like` was compiled with.
void adopt_conventions(LLVMValueRef function, LLVMValueRef like);
void keep_own_frame(LLVMValueRef function);
// The first that is no alloca, phi or landing pad.
LLVMValueRef first_real_instruction(LLVMBasicBlockRef block);
LLVMValueRef add_buffer(const Rewriter *rewriter, LLVMValueRef function, uint64_t bytes,
                        uint64_t alignment, const char *name);
// `arena` is the arena, or an alloca of a pointer that holds it, or NULL for the empty one.
LLVMValueRef build_arena(Rewriter *rewriter, LLVMValueRef arena);

// runtime.c

LLVMValueRef call_runtime(Rewriter *rewriter, RuntimeFunction which, LLVMValueRef *arguments);
bool is_runtime_call(LLVMValueRef instruction, RuntimeFunction which);
// Links what was called, makes it the module's own, and inlines the fast paths.
void link_runtime(Rewriter *rewriter, LLVMValueRef like);

// stand_ins.c. Each takes the allocator's arguments, and then:

// the arena.
LLVMValueRef arena_stand_in(Rewriter *rewriter, LLVMValueRef allocator, const Model *model,
                            LLVMValueRef like);
// the slot, its size and its alignment.
LLVMValueRef slot_stand_in(Rewriter *rewriter, LLVMValueRef allocator, const Model *model,
                           LLVMValueRef like);
// whether to skip the call. `free` may itself be a stand-in.
LLVMValueRef skipping_stand_in(Rewriter *rewriter, LLVMValueRef free, const Model *model,
                               LLVMValueRef like);

// clones.c

// A function that is being rewritten: an original, or a copy of one.
typedef struct {
  LLVMValueRef function;
  Map counterparts; // of those instructions of the original that it keeps track of
} Body;

// A copy of `function` that keeps track of `calls`. With no suffix, the function itself.
Body open_body(Rewriter *rewriter, LLVMValueRef function, Values calls, const char *suffix,
               bool takes_arena);
Values redirected_calls(const Rewriter *rewriter, const Variant *variant);
LLVMValueRef counterpart(const Body *body, LLVMValueRef original);
void set_counterpart(Rewriter *rewriter, Body *body, LLVMValueRef original, LLVMValueRef call);
// `clones` are the plan's. `arena` is as for build_arena.
void apply_redirects(Rewriter *rewriter, Body *body, const Variant *variant, const Body *clones,
                     LLVMValueRef arena);
// For a body with no arena: calls clones with the empty one, where that saves code.
void replace_originals(Rewriter *rewriter, Body *body, const Variant *variant, const Body *clones);

// bypasses.c

// What the owner's bypasses name, for open_body to keep track of.
void add_bypass_instructions(const Rewriter *rewriter, const Owner *owner, Values *instructions);
void bypass_loops(Rewriter *rewriter, const Owner *owner, const Body *body, LLVMValueRef arena);
void bypass_call(Rewriter *rewriter, LLVMValueRef call, LLVMValueRef arena);

// transfers.c

// Inlines the short cases of a small function's copies and fills. `function` may be a copy.
void shorten_transfers(Rewriter *rewriter, const Function *original, LLVMValueRef function);
// Compares the text in a slot's block with short constants in place.
void shorten_comparisons(Rewriter *rewriter, const Slot *slot, LLVMValueRef block);

// slots.c

void add_slots(Rewriter *rewriter, const Owner *owner, Body *body);

// frames.c

// The functions that one owner becomes. Unless it needs them apart, they are all itself.
typedef struct {
  LLVMValueRef head;   // where its detour leads
  LLVMValueRef holder; // of the buffers
  Body body;           // that uses them
  Body twin;           // that does without
} Frames;

Frames open_frames(Rewriter *rewriter, const Owner *owner);
void rewrite_owner(Rewriter *rewriter, const Owner *owner, Frames *frames, const Body *clones);

// entry.c

// Returns the variable that holds the arena. That is the empty one until the check has run.
LLVMValueRef grow_frame(Rewriter *rewriter, const Owner *owner, LLVMValueRef function);
// Leaves the holder nothing but a call of the body. Returns the arena as the body has it.
LLVMValueRef wrap_body(Rewriter *rewriter, const Frames *frames, LLVMValueRef arena);
// Makes the head a check that jumps on. The frame's place on the stack is noted by way of `buffer`.
void add_check(Rewriter *rewriter, const Owner *owner, const Frames *frames, LLVMValueRef buffer);
void add_detour(const Rewriter *rewriter, const Owner *owner, const Frames *frames);

// clean_up.c

// Inlines the marked calls, optimizes what has changed, and drops what nothing calls any more.
void clean_up(const Rewriter *rewriter, const Plan *plan, const Body *clones, const Frames *frames);

#endif
