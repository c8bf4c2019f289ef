#include "models/allockind.h"

#include "support/ir.h"

// The bits of llvm::AllocFnKind.
enum { KIND_ALLOC = 1, KIND_REALLOC = 2, KIND_FREE = 4, KIND_ZEROED = 16, KIND_ALIGNED = 32 };

enum { MALLOC_ALIGNMENT = 16 };

static uint64_t attribute_value(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
  LLVMAttributeRef attribute = ir_attribute(function, index, name);
  return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

static Allocator read_parameters(LLVMValueRef function) {
  Allocator allocator = no_allocator();
  for (unsigned parameter = 0; parameter < LLVMCountParams(function); parameter++) {
    if (ir_attribute(function, parameter + 1, "allocptr"))
      allocator.pointer = (int)parameter;
    if (ir_attribute(function, parameter + 1, "allocalign"))
      allocator.alignment = (int)parameter;
  }
  if (ir_has(function, "allocsize")) {
    uint64_t packed = attribute_value(function, FUNCTION_INDEX, "allocsize");
    allocator.size = (int)(packed >> 32);
    allocator.count = (uint32_t)packed == UINT32_MAX ? MODEL_NONE : (int)(uint32_t)packed;
  }
  return allocator;
}

static AllocatorRole role_of(uint64_t kind, const Allocator *allocator) {
  bool takes_block = allocator->pointer != MODEL_NONE, has_size = allocator->size != MODEL_NONE;
  if (kind & KIND_FREE)
    return takes_block ? ROLE_FREE : ROLE_NONE;
  if (!has_size || ((kind & KIND_ALIGNED) && allocator->alignment == MODEL_NONE))
    return ROLE_NONE;
  if (kind & KIND_REALLOC)
    return takes_block && !(kind & KIND_ZEROED) ? ROLE_REALLOCATE : ROLE_NONE;
  return (kind & KIND_ALLOC) && !takes_block ? ROLE_ALLOCATE : ROLE_NONE;
}

const Description *describe_allockind(Pool *pool, LLVMValueRef function) {
  uint64_t kind = attribute_value(function, FUNCTION_INDEX, "allockind");
  if (!kind || attribute_value(function, LLVMAttributeReturnIndex, "align") > MALLOC_ALIGNMENT)
    return nullptr;
  Allocator allocator = read_parameters(function);
  allocator.role = role_of(kind, &allocator);
  const char *family = ir_mark(function, "alloc-family");
  if (allocator.role == ROLE_NONE || !family)
    return nullptr;
  allocator.family = pool_printf(pool, "%s", family);
  allocator.zeroed = (kind & KIND_ZEROED) != 0;
  allocator.rejects_null = allocator.role != ROLE_ALLOCATE;
  allocator.needs_builtin = ir_has(function, "nobuiltin");

  // Nothing says what becomes of any other pointer, so the rest must be integers.
  int count = (int)LLVMCountParams(function);
  ParameterType *types = pool_array(pool, ParameterType, (size_t)count);
  for (int parameter = 0; parameter < count; parameter++)
    types[parameter] = parameter == allocator.pointer ? TYPE_POINTER : TYPE_INTEGER;
  Model model = {.name = pool_printf(pool, "%s", ir_name(function)),
                 .parameter_count = count,
                 .variable_count = count + 1,
                 .allocator = allocator};
  return pool_new(pool, Description, .model = model, .types = types);
}
