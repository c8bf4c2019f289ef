// Small pieces of IR that several parts of the rewrite need.
#include "rewrite/rewriter.h"

#include <llvm-c/DebugInfo.h>

enum { LIKELY_WEIGHT = 200 };

LLVMValueRef size_constant(const Rewriter *rewriter, uint64_t number) {
  return LLVMConstInt(rewriter->size, number, false);
}

LLVMBasicBlockRef add_basic_block(const Rewriter *rewriter, LLVMValueRef function,
                                  const char *name) {
  return LLVMAppendBasicBlockInContext(rewriter->context, function, name);
}

// The verifier wants a location on every call that could be inlined.
static LLVMMetadataRef location_of(const Rewriter *rewriter, LLVMValueRef function) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  return subprogram ? LLVMDIBuilderCreateDebugLocation(rewriter->context, 0, 0, subprogram, nullptr)
                    : nullptr;
}

void build_before(const Rewriter *rewriter, LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  LLVMPositionBuilderBefore(rewriter->builder, instruction);
  LLVMSetCurrentDebugLocation2(
      rewriter->builder, location ? location : location_of(rewriter, ir_function_of(instruction)));
}

void build_at_end(const Rewriter *rewriter, LLVMBasicBlockRef block) {
  LLVMPositionBuilderAtEnd(rewriter->builder, block);
  LLVMSetCurrentDebugLocation2(rewriter->builder,
                               location_of(rewriter, LLVMGetBasicBlockParent(block)));
}

void build_likely_branch(const Rewriter *rewriter, LLVMValueRef condition, LLVMBasicBlockRef likely,
                         LLVMBasicBlockRef unlikely) {
  static const char label[] = "branch_weights";
  LLVMTypeRef weight = LLVMInt32TypeInContext(rewriter->context);
  LLVMMetadataRef weights[] = {LLVMMDStringInContext2(rewriter->context, label, sizeof label - 1),
                               LLVMValueAsMetadata(LLVMConstInt(weight, LIKELY_WEIGHT, false)),
                               LLVMValueAsMetadata(LLVMConstInt(weight, 1, false))};
  LLVMSetMetadata(
      LLVMBuildCondBr(rewriter->builder, condition, likely, unlikely),
      ir_metadata_kind(rewriter->module, "prof"),
      LLVMMetadataAsValue(rewriter->context,
                          LLVMMDNodeInContext2(rewriter->context, weights, countof(weights))));
}

LLVMValueRef build_call(const Rewriter *rewriter, LLVMValueRef function, LLVMValueRef *arguments) {
  LLVMValueRef call = LLVMBuildCall2(rewriter->builder, LLVMGlobalGetValueType(function), function,
                                     arguments, LLVMCountParams(function), "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
  return call;
}

LLVMValueRef build_arena(Rewriter *rewriter, LLVMValueRef arena) {
  if (!arena)
    return call_runtime(rewriter, RUNTIME_EMPTY, nullptr);
  if (LLVMIsAAllocaInst(arena) && LLVMGetAllocatedType(arena) == rewriter->pointer)
    return LLVMBuildLoad2(rewriter->builder, rewriter->pointer, arena, "arena");
  return arena;
}

LLVMValueRef external_function(const Rewriter *rewriter, const char *name, LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetNamedFunction(rewriter->module, name);
  if (function && !ir_is_local(function))
    return function;
  if (function)
    ir_set_name(function, pool_printf(rewriter->pool, "%s.static", name));
  return LLVMAddFunction(rewriter->module, name, type);
}

void adopt_conventions(LLVMValueRef function, LLVMValueRef like) {
  static const char *const marks[] = {"frame-pointer", "sign-return-address",
                                      "sign-return-address-key", "branch-target-enforcement"};
  for (size_t i = 0; i < countof(marks); i++)
    if (ir_mark(like, marks[i]))
      ir_set_mark(function, marks[i], ir_mark(like, marks[i]));
  if (ir_has(like, "uwtable"))
    LLVMAddAttributeAtIndex(function, FUNCTION_INDEX,
                            ir_attribute(like, FUNCTION_INDEX, "uwtable"));
}

void keep_own_frame(LLVMValueRef function) {
  ir_remove_attribute(function, FUNCTION_INDEX, "alwaysinline");
  ir_add_attribute(function, FUNCTION_INDEX, "noinline");
}

LLVMValueRef add_buffer(const Rewriter *rewriter, LLVMValueRef function, uint64_t bytes,
                        uint64_t alignment, const char *name) {
  build_before(rewriter, ir_first_instruction(function));
  LLVMTypeRef type =
      LLVMArrayType2(LLVMInt8TypeInContext(rewriter->context), in_whole_cells(bytes));
  LLVMValueRef buffer = LLVMBuildAlloca(rewriter->builder, type, name);
  LLVMSetAlignment(buffer, (unsigned)alignment);
  return buffer;
}

LLVMValueRef first_real_instruction(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAAllocaInst(instruction) || LLVMIsAPHINode(instruction) ||
         LLVMIsALandingPadInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

void build_after_allocas(const Rewriter *rewriter, LLVMValueRef function) {
  build_before(rewriter, first_real_instruction(LLVMGetEntryBasicBlock(function)));
}
