#include "models/fit.h"

#include "support/ir.h"

#include <llvm-c/Target.h>
#include <string.h>

static ParameterType type_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMPointerTypeKind:
    return TYPE_POINTER;
  case LLVMIntegerTypeKind:
    return TYPE_INTEGER;
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind:
  case LLVMPPC_FP128TypeKind:
    return TYPE_FLOAT;
  default:
    return TYPE_ANY;
  }
}

// Some targets return a small struct as integers, where the analysis would lose the address.
static bool holds_pointer(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
    for (unsigned field = 0; field < LLVMCountStructElementTypes(type); field++)
      if (type_of(LLVMStructGetTypeAtIndex(type, field)) == TYPE_POINTER)
        return true;
  return type_of(type) == TYPE_POINTER;
}

static bool result_fits(const Description *description, LLVMTypeRef result) {
  const Model *model = &description->model;
  if (description->returns_integer && type_of(result) != TYPE_INTEGER)
    return false;
  if (model->allocator.role == ROLE_NONE)
    return !model->sets_result || holds_pointer(result);
  if (model->allocator.role == ROLE_FREE)
    return LLVMGetTypeKind(result) == LLVMVoidTypeKind;
  return type_of(result) == (model->allocator.out == MODEL_NONE ? TYPE_POINTER : TYPE_INTEGER);
}

static bool target_fits(const Description *description, LLVMModuleRef module) {
  return (!description->only_64_bit || LLVMPointerSize(LLVMGetModuleDataLayout(module)) == 8) &&
         (!description->only_linux || strstr(LLVMGetTarget(module), "-linux"));
}

bool description_fits(const Description *description, LLVMValueRef function) {
  const Model *model = &description->model;
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  if ((int)LLVMCountParams(function) != model->parameter_count ||
      (bool)LLVMIsFunctionVarArg(type) != model->variadic ||
      !result_fits(description, LLVMGetReturnType(type)))
    return false;
  bool drops_result = !model->sets_result && holds_pointer(LLVMGetReturnType(type));
  for (unsigned parameter = 0; parameter < LLVMCountParams(function); parameter++) {
    ParameterType wanted = description->types[parameter];
    if (wanted != TYPE_ANY && wanted != type_of(LLVMTypeOf(LLVMGetParam(function, parameter))))
      return false;
    // On ARM and WebAssembly, constructors and destructors return `this`.
    if (drops_result && ir_attribute(function, parameter + 1, "returned"))
      return false;
  }
  return target_fits(description, LLVMGetGlobalParent(function));
}
