// What the parts of the rewrite share.
//
// Nearly every edit sends a call somewhere else: to a clone, or to a stand-in for an allocator that
// tries the stack first and then makes the program's own call. Inlining does the rest.
#ifndef UNHEAP_REWRITE_REWRITER_H
#define UNHEAP_REWRITE_REWRITER_H

#include "plan/plan.h"

// On a call of a stand-in, until it is inlined.
#define HOT_MARK "unheap-hot"

// A function of at most this many instructions is quick enough to notice a call more or less.
enum { SMALL_FUNCTION = 120 };

typedef enum {
  RUNTIME_OPEN,
  RUNTIME_EMPTY,
  RUNTIME_TAKE,
  RUNTIME_TAKE_ALIGNED,
  RUNTIME_GIVE,
  RUNTIME_HOLDS,
  RUNTIME_RESIZE,
  RUNTIME_MOVE_OUT,
  RUNTIME_COPY,
  RUNTIME_FILL,
  // These run once a call, so only small functions inline them.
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
void build_at_end(const Rewriter *rewriter, LLVMBasicBlockRef block);
void build_likely_branch(const Rewriter *rewriter, LLVMValueRef condition, LLVMBasicBlockRef likely,
                         LLVMBasicBlockRef unlikely);
LLVMValueRef build_call(const Rewriter *rewriter, LLVMValueRef function, LLVMValueRef *arguments);
// The external function of this name. A static one of the program's gives up its name.
LLVMValueRef external_function(const Rewriter *rewriter, const char *name, LLVMTypeRef type);
// Gives one of our functions the conventions that the program's `like` was compiled with.
void adopt_conventions(LLVMValueRef function, LLVMValueRef like);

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
  Map calls; // from the original's instructions to their current counterparts
} Body;

// A copy of `function` that keeps track of `calls`. With no suffix, the function itself.
Body open_body(Rewriter *rewriter, LLVMValueRef function, Values calls, const char *suffix,
               bool takes_arena);
Values redirected_calls(const Rewriter *rewriter, const Variant *variant);
LLVMValueRef current_call(const Body *body, LLVMValueRef original);
void set_current_call(Rewriter *rewriter, Body *body, LLVMValueRef original, LLVMValueRef call);
// `clones` are the plan's. `arena` is the arena, or an alloca of a pointer that holds it, or NULL
// to use the empty one where that saves code.
void apply_redirects(Rewriter *rewriter, Body *body, const Variant *variant, const Body *clones,
                     LLVMValueRef arena);

// transfers.c

void shorten_transfers(Rewriter *rewriter, LLVMValueRef block);

// frames.c

// The functions that one owner becomes. Unless it needs them apart, the first two are itself.
typedef struct {
  LLVMValueRef head; // where its detour leads
  Body with_buffers;
  Body without; // the other twin
} Frames;

Frames open_frames(Rewriter *rewriter, const Owner *owner);
void rewrite_owner(Rewriter *rewriter, const Owner *owner, Frames *frames, const Body *clones);

#endif
