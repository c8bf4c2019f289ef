// What one call of an allocator asks for, and whether its model applies there.
#include "analyse/analysis.h"
#include "runtime/runtime.h"

#include <stdckdint.h>
#include <string.h>

LLVMValueRef family_allocator(const Analysis *analysis, const Model *model) {
  each_function (function, analysis->module) {
    const Model *other =
        LLVMIsDeclaration(function) ? model_of(analysis->models, function) : nullptr;
    if (!other || other->allocator.role != ROLE_ALLOCATE || !other->allocator.family ||
        !model->allocator.family || strcmp(other->allocator.family, model->allocator.family) != 0)
      continue;
    bool is_aligned = other->allocator.alignment != MODEL_NONE;
    if (other->parameter_count == 1 + is_aligned &&
        is_aligned == (model->allocator.alignment != MODEL_NONE))
      return function;
  }
  return nullptr;
}

const Reason *model_refusal(const Analysis *analysis, const Model *model, LLVMValueRef call,
                            LLVMValueRef callee) {
  const Allocator *allocator = &model->allocator;
  Reason reason = {.kind = WHY_OWN_ALLOCATOR, .at = call, .subject = callee};
  if (allocator->role && !LLVMIsDeclaration(callee))
    return pool_copy(analysis->pool, &reason, sizeof reason);
  if (allocator->role && analysis->own_allocator && !allocator->needs_builtin)
    reason.subject = analysis->own_allocator;
  else if (allocator->needs_builtin && !(call && ir_has(call, "builtin")))
    reason.kind = WHY_NOBUILTIN;
  else if (call && !model->is_users && shim_is_nobuiltin(call, callee))
    reason.kind = allocator->role ? WHY_NOBUILTIN : WHY_NO_BODY;
  else if (allocator->role == ROLE_REALLOCATE && allocator->rejects_null &&
           !family_allocator(analysis, model))
    reason.kind = WHY_NEEDS_HEAP;
  else
    return nullptr;
  return pool_copy(analysis->pool, &reason, sizeof reason);
}

static uint64_t saturating_product(uint64_t a, uint64_t b) {
  uint64_t product;
  return ckd_mul(&product, a, b) ? UINT64_MAX : product;
}

static BlockSize argument_bounds(const Analysis *analysis, LLVMValueRef call, int parameter) {
  BlockSize bounds;
  shim_bounds_at(analysis->host, LLVMGetOperand(call, (unsigned)parameter), call, &bounds.least,
                 &bounds.most);
  return bounds;
}

BlockSize block_size(const Analysis *analysis, const Allocator *allocator, LLVMValueRef call) {
  if (!call || allocator->size == MODEL_NONE)
    return (BlockSize){0, UINT64_MAX};
  BlockSize size = argument_bounds(analysis, call, allocator->size);
  if (allocator->role == ROLE_DUPLICATE)
    return (BlockSize){0, size.most + (size.most < UINT64_MAX)};
  if (allocator->count == MODEL_NONE)
    return size;
  BlockSize count = argument_bounds(analysis, call, allocator->count);
  return (BlockSize){saturating_product(size.least, count.least),
                     saturating_product(size.most, count.most)};
}

static uint64_t expected_alignment(LLVMValueRef user, LLVMValueRef block) {
  if (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user))
    return ir_accessed_pointer(user) == block ? LLVMGetAlignment(user) : 0;
  for (unsigned i = 0; ir_is_call(user) && i < LLVMGetNumArgOperands(user); i++) {
    LLVMAttributeRef alignment = ir_attribute(user, i + 1, "align");
    if (alignment && LLVMGetOperand(user, i) == block)
      return LLVMGetEnumAttributeValue(alignment);
  }
  return 0;
}

bool is_overaligned(const Allocator *allocator, LLVMValueRef call) {
  if (call && allocator->alignment == MODEL_NONE)
    each_use (use, call)
      if (expected_alignment(LLVMGetUser(use), call) > ARENA_ALIGNMENT)
        return true;
  return false;
}
