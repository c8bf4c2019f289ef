// Stand-ins for allocators. Each keeps the program's own call for whatever the stack cannot serve,
// so failure, errno, new-handlers and exceptions stay as they were.
#include "rewrite/rewriter.h"

#include "runtime/runtime.h"

typedef enum { FOR_ARENA, FOR_FULL_ARENA, FOR_SLOT, FOR_SKIPPING } Purpose;

typedef struct {
  Rewriter *rewriter;
  LLVMBuilderRef builder;
  LLVMValueRef function, original;
  LLVMValueRef slow_half; // another stand-in, which takes the original's place; or NULL
  Purpose purpose;
  const Model *model;
  const Allocator *allocator;
  LLVMValueRef *arguments; // the original's, then the stand-in's own
  LLVMValueRef *extra;     // the latter
} StandIn;

static LLVMBasicBlockRef new_block(const StandIn *in, const char *name) {
  return add_basic_block(in->rewriter, in->function, name);
}

static LLVMValueRef size_argument(const StandIn *in, int parameter) {
  return LLVMBuildIntCast2(in->builder, in->arguments[parameter], in->rewriter->size, false, "");
}

static LLVMValueRef constant(const StandIn *in, uint64_t number) {
  return size_constant(in->rewriter, number);
}

static void build_return(const StandIn *in, LLVMValueRef result) {
  if (LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(in->function))) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(in->builder);
  else
    LLVMBuildRet(in->builder, result);
}

// A free that does nothing returns zero, if it returns anything.
static void build_empty_return(const StandIn *in) {
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(in->function));
  build_return(in, LLVMGetTypeKind(type) == LLVMVoidTypeKind ? nullptr : LLVMConstNull(type));
}

static LLVMValueRef call_allocator(const StandIn *in, LLVMValueRef allocator,
                                   LLVMValueRef *arguments) {
  LLVMValueRef call = build_call(in->rewriter, allocator, arguments);
  ir_set_mark(call, FALLBACK_MARK, "");
  if (in->allocator->needs_builtin && LLVMIsDeclaration(allocator))
    ir_add_attribute(call, FUNCTION_INDEX, "builtin");
  return call;
}

// Goes on if `condition` holds. Otherwise the stand-in ends with the original call.
static void require(const StandIn *in, LLVMValueRef condition) {
  LLVMBasicBlockRef stack = new_block(in, "stack"), heap = new_block(in, "heap");
  build_likely_branch(in->rewriter, condition, stack, heap);
  build_at_end(in->rewriter, heap);
  build_return(in, in->slow_half ? build_call(in->rewriter, in->slow_half, in->arguments)
                                 : call_allocator(in, in->original, in->arguments));
  build_at_end(in->rewriter, stack);
}

// A product that overflows becomes a size that fits nowhere.
static LLVMValueRef requested_size(const StandIn *in) {
  LLVMValueRef size = size_argument(in, in->allocator->size);
  if (in->allocator->count == MODEL_NONE)
    return size;
  LLVMValueRef multiply =
      ir_intrinsic(in->rewriter->module, "llvm.umul.with.overflow", in->rewriter->size);
  LLVMValueRef product = build_call(
      in->rewriter, multiply, (LLVMValueRef[]){size, size_argument(in, in->allocator->count)});
  return LLVMBuildSelect(in->builder, LLVMBuildExtractValue(in->builder, product, 1, ""),
                         LLVMConstAllOnes(in->rewriter->size),
                         LLVMBuildExtractValue(in->builder, product, 0, ""), "size");
}

static LLVMValueRef string_length(const StandIn *in) {
  const Rewriter *rewriter = in->rewriter;
  bool is_bounded = in->allocator->size != MODEL_NONE;
  LLVMValueRef arguments[] = {in->arguments[in->allocator->pointer],
                              is_bounded ? size_argument(in, in->allocator->size) : nullptr};
  LLVMTypeRef type = LLVMFunctionType(
      rewriter->size, (LLVMTypeRef[]){rewriter->pointer, rewriter->size}, 1 + is_bounded, false);
  LLVMValueRef call = LLVMBuildCall2(
      in->builder, type, external_function(rewriter, is_bounded ? "strnlen" : "strlen", type),
      arguments, 1 + is_bounded, "length");
  ir_add_attribute(call, FUNCTION_INDEX, "nounwind");
  return call;
}

// NULL if the allocator takes none. posix_memalign rejects one below a pointer's; so does 0.
static LLVMValueRef requested_alignment(const StandIn *in) {
  if (in->allocator->alignment == MODEL_NONE)
    return nullptr;
  LLVMValueRef alignment = size_argument(in, in->allocator->alignment);
  if (in->allocator->out == MODEL_NONE)
    return alignment;
  LLVMValueRef least = constant(in, LLVMGetIntTypeWidth(in->rewriter->size) / 8);
  return LLVMBuildSelect(in->builder, LLVMBuildICmp(in->builder, LLVMIntULT, alignment, least, ""),
                         constant(in, 0), alignment, "");
}

static LLVMValueRef take_slot(const StandIn *in, LLVMValueRef size, LLVMValueRef alignment) {
  LLVMBuilderRef builder = in->builder;
  LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, size, in->extra[1], "fits");
  if (in->model->is_users)
    fits = LLVMBuildAnd(builder, fits, LLVMBuildIsNotNull(builder, size, ""), "");
  if (alignment) {
    LLVMValueRef mask = LLVMBuildSub(builder, alignment, constant(in, 1), "");
    LLVMValueRef is_power =
        LLVMBuildIsNull(builder, LLVMBuildAnd(builder, alignment, mask, ""), "");
    LLVMValueRef is_met = LLVMBuildICmp(builder, LLVMIntULT, mask, in->extra[2], "");
    fits = LLVMBuildAnd(builder, fits, LLVMBuildAnd(builder, is_power, is_met, ""), "");
  }
  require(in, fits);
  return in->extra[0];
}

static LLVMValueRef take_from_arena(const StandIn *in, LLVMValueRef size, LLVMValueRef alignment) {
  RuntimeFunction take = alignment ? RUNTIME_TAKE_ALIGNED : RUNTIME_TAKE;
  if (!alignment && in->allocator->role == ROLE_ALLOCATE)
    take = in->slow_half ? RUNTIME_TAKE_QUICKLY : RUNTIME_TAKE_SLOWLY;
  LLVMValueRef block =
      call_runtime(in->rewriter, take, (LLVMValueRef[]){in->extra[0], size, alignment});
  require(in, LLVMBuildIsNotNull(in->builder, block, ""));
  return block;
}

static void build_zeroing(const StandIn *in, LLVMValueRef block, LLVMValueRef size) {
  if (in->purpose == FOR_FULL_ARENA || !in->rewriter->has_runtime)
    LLVMBuildMemSet(in->builder, block, LLVMConstNull(LLVMInt8TypeInContext(in->rewriter->context)),
                    size, ARENA_ALIGNMENT);
  else
    call_runtime(in->rewriter, RUNTIME_ZERO,
                 (LLVMValueRef[]){block, size, in->purpose == FOR_SLOT ? in->extra[1] : size});
}

static void build_allocate(const StandIn *in) {
  LLVMBuilderRef builder = in->builder;
  const Allocator *allocator = in->allocator;
  LLVMTypeRef byte = LLVMInt8TypeInContext(in->rewriter->context);
  LLVMValueRef length = allocator->role == ROLE_DUPLICATE ? string_length(in) : nullptr;
  LLVMValueRef size =
      length ? LLVMBuildAdd(builder, length, constant(in, 1), "size") : requested_size(in);
  LLVMValueRef block =
      (in->purpose == FOR_SLOT ? take_slot : take_from_arena)(in, size, requested_alignment(in));
  if (allocator->zeroed)
    build_zeroing(in, block, size);
  if (length) {
    // strndup's source may end without a zero.
    LLVMValueRef source = in->arguments[allocator->pointer];
    LLVMValueRef copied = allocator->size == MODEL_NONE ? size : length;
    if (in->rewriter->has_runtime)
      call_runtime(in->rewriter, RUNTIME_COPY, (LLVMValueRef[]){block, source, copied});
    else
      LLVMBuildMemCpy(builder, block, 1, source, 1, copied);
    if (copied == length)
      LLVMBuildStore(builder, LLVMConstNull(byte),
                     LLVMBuildGEP2(builder, byte, block, &length, 1, ""));
  }
  if (allocator->out == MODEL_NONE) {
    build_return(in, block);
    return;
  }
  LLVMBuildStore(builder, block, in->arguments[allocator->out]);
  build_empty_return(in);
}

// A heap block of the new size, from the allocator that the program would have reached.
static LLVMValueRef allocate_afresh(const StandIn *in, LLVMValueRef size) {
  Rewriter *rewriter = in->rewriter;
  if (!in->allocator->rejects_null) {
    LLVMValueRef *arguments =
        (LLVMValueRef *)pool_copy(rewriter->pool, (void *)in->arguments,
                                  (size_t)in->model->parameter_count * sizeof(LLVMValueRef));
    arguments[in->allocator->pointer] = LLVMConstNull(rewriter->pointer);
    return call_allocator(in, in->original, arguments);
  }
  LLVMValueRef sibling = family_allocator(rewriter->analysis, in->model), arguments[2];
  const Allocator *allocator = &model_of(rewriter->analysis->models, sibling)->allocator;
  arguments[allocator->size] = size;
  if (allocator->alignment != MODEL_NONE)
    arguments[allocator->alignment] = requested_alignment(in);
  return call_allocator(in, sibling, arguments);
}

// As in glibc, a size of 0 frees the block and gives NULL; a failure leaves the block as it was.
static void build_move_out(const StandIn *in, LLVMValueRef old, LLVMValueRef size) {
  Rewriter *rewriter = in->rewriter;
  LLVMBasicBlockRef release = new_block(in, "release"), grow = new_block(in, "grow");
  LLVMBasicBlockRef move = new_block(in, "move"), fail = new_block(in, "fail");
  LLVMBuildCondBr(in->builder, LLVMBuildIsNull(in->builder, size, ""), release, grow);
  build_at_end(rewriter, release);
  call_runtime(rewriter, RUNTIME_GIVE, (LLVMValueRef[]){in->extra[0], old});
  LLVMBuildBr(in->builder, fail);
  build_at_end(rewriter, grow);
  LLVMValueRef block = allocate_afresh(in, size);
  LLVMBuildCondBr(in->builder, LLVMBuildIsNull(in->builder, block, ""), fail, move);
  build_at_end(rewriter, move);
  call_runtime(rewriter, RUNTIME_MOVE_OUT, (LLVMValueRef[]){in->extra[0], old, block, size});
  build_return(in, block);
  build_at_end(rewriter, fail);
  build_empty_return(in);
}

static void build_reallocate(const StandIn *in) {
  Rewriter *rewriter = in->rewriter;
  LLVMBuilderRef builder = in->builder;
  LLVMValueRef arena = in->extra[0], old = in->arguments[in->allocator->pointer];
  LLVMValueRef size = requested_size(in), alignment = requested_alignment(in);
  LLVMBasicBlockRef first = new_block(in, "first"), later = new_block(in, "later");
  LLVMBasicBlockRef resized = new_block(in, "resized"), full = new_block(in, "full");
  LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, old, ""), first, later);
  build_at_end(rewriter, first);
  build_return(in, take_from_arena(in, size, alignment));

  build_at_end(rewriter, later);
  require(in, call_runtime(rewriter, RUNTIME_HOLDS, (LLVMValueRef[]){arena, old}));
  // Resizing keeps only the arena's own alignment, and refuses a size of 0.
  LLVMValueRef wanted = size;
  if (alignment)
    wanted = LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntULE, alignment, constant(in, ARENA_ALIGNMENT), ""),
        size, constant(in, 0), "");
  LLVMValueRef block = call_runtime(rewriter, RUNTIME_RESIZE, (LLVMValueRef[]){arena, old, wanted});
  build_likely_branch(rewriter, LLVMBuildIsNotNull(builder, block, ""), resized, full);
  build_at_end(rewriter, resized);
  build_return(in, block);
  build_at_end(rewriter, full);
  build_move_out(in, old, size);
}

static void build_extend(const StandIn *in) {
  LLVMValueRef block = in->arguments[in->allocator->pointer];
  require(in, call_runtime(in->rewriter, RUNTIME_EXTEND,
                           (LLVMValueRef[]){in->extra[0], block, requested_size(in)}));
  build_return(in, block);
}

static void build_body(const StandIn *in) {
  if (in->purpose == FOR_SKIPPING) {
    require(in, in->extra[0]);
    build_empty_return(in);
  } else if (in->allocator->role == ROLE_FREE) {
    require(in,
            call_runtime(in->rewriter, RUNTIME_GIVE,
                         (LLVMValueRef[]){in->extra[0], in->arguments[in->allocator->pointer]}));
    build_empty_return(in);
  } else if (in->allocator->role == ROLE_REALLOCATE) {
    (in->slow_half ? build_extend : build_reallocate)(in);
  } else {
    build_allocate(in);
  }
}

static LLVMValueRef stand_in(Rewriter *rewriter, LLVMValueRef original, const Model *model,
                             LLVMValueRef like, Purpose purpose, LLVMValueRef slow_half) {
  LLVMValueRef known = map_get(&rewriter->stand_ins, key_of(original), purpose).pointer;
  if (known)
    return known;
  unsigned given = LLVMCountParams(original), count = given + (purpose == FOR_SLOT ? 3 : 1);
  LLVMTypeRef type = LLVMGlobalGetValueType(original);
  LLVMTypeRef *parameters = pool_array(rewriter->pool, LLVMTypeRef, count);
  LLVMGetParamTypes(type, parameters);
  parameters[given] = purpose == FOR_SKIPPING ? rewriter->flag : rewriter->pointer;
  for (unsigned i = given + 1; i < count; i++)
    parameters[i] = rewriter->size;
  LLVMValueRef function =
      LLVMAddFunction(rewriter->module,
                      pool_printf(rewriter->pool, "%s.unheap%s", ir_name(original),
                                  purpose == FOR_FULL_ARENA ? ".slow" : ""),
                      LLVMFunctionType(LLVMGetReturnType(type), parameters, count, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  adopt_conventions(function, like);
  // Lets the tests for NULL fold away on the fast path.
  if (purpose != FOR_SKIPPING)
    ir_add_attribute(function, given + 1, "nonnull");
  if (ir_has(original, "nounwind"))
    ir_add_attribute(function, FUNCTION_INDEX, "nounwind");

  LLVMValueRef *arguments = pool_array(rewriter->pool, LLVMValueRef, count);
  LLVMGetParams(function, arguments);
  StandIn in = {.rewriter = rewriter,
                .builder = rewriter->builder,
                .function = function,
                .original = original,
                .slow_half = slow_half,
                .purpose = purpose,
                .model = model,
                .allocator = &model->allocator,
                .arguments = arguments,
                .extra = arguments + given};
  build_at_end(rewriter, new_block(&in, "entry"));
  build_body(&in);
  map_at(rewriter->pool, &rewriter->stand_ins, key_of(original), purpose)->pointer = function;
  push(rewriter->pool, rewriter->stand_in_list, function);
  return function;
}

LLVMValueRef arena_stand_in(Rewriter *rewriter, LLVMValueRef allocator, const Model *model,
                            LLVMValueRef like) {
  LLVMValueRef slow_half = nullptr;
  AllocatorRole role = model->allocator.role;
  if ((role == ROLE_ALLOCATE || role == ROLE_REALLOCATE) &&
      model->allocator.alignment == MODEL_NONE) {
    slow_half = stand_in(rewriter, allocator, model, like, FOR_FULL_ARENA, nullptr);
    ir_add_attribute(slow_half, FUNCTION_INDEX, "noinline");
  }
  return stand_in(rewriter, allocator, model, like, FOR_ARENA, slow_half);
}

LLVMValueRef slot_stand_in(Rewriter *rewriter, LLVMValueRef allocator, const Model *model,
                           LLVMValueRef like) {
  return stand_in(rewriter, allocator, model, like, FOR_SLOT, nullptr);
}

LLVMValueRef skipping_stand_in(Rewriter *rewriter, LLVMValueRef free, const Model *model,
                               LLVMValueRef like) {
  return stand_in(rewriter, free, model, like, FOR_SKIPPING, nullptr);
}
