#include "plan/entry.h"

// In instructions: what a detour runs twice, and what the function keeps of its body.
enum { LONGEST_PRELUDE = 16, LONGEST_SHORTCUT = 64 };
enum { LARGEST_RESULT = 16 }; // bytes

// Freestanding code may have no thread-local storage, and SafeStack moves buffers to another stack.
bool can_check_stack(const Function *function) {
  return !ir_mark(function->value, "no-builtins") && !ir_has(function->value, "safestack");
}

// The check ends in a musttail call, which cannot pass on memory that lies in its own frame. A
// result that does not fit in registers may need some.
bool can_have_twins(const Function *function) {
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function->value));
  if (LLVMTypeIsSized(result) &&
      shim_fixed_size(LLVMGetGlobalParent(function->value), result, true) > LARGEST_RESULT)
    return false;
  for (unsigned i = 0; i < LLVMCountParams(function->value); i++)
    if (ir_attribute(function->value, i + 1, "byval"))
      return false;
  return function->can_copy && !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function->value));
}

// Each level of a recursion would keep the arena's address, so a known one gets twins.
bool can_be_wrapped(const Function *function) {
  return can_have_twins(function) && !function->cycle && !function->inspects_caller;
}

// What an earlier run checks cannot recurse beyond the window.
bool can_grow(const Function *function) {
  return !function->may_reenter || ir_mark(function->value, CHECKED_MARK);
}

static bool is_real_call(LLVMValueRef instruction) {
  return ir_is_call(instruction) && !LLVMIsAIntrinsicInst(instruction);
}

// The last block that runs at most once, and before any of the objects is made.
static LLVMBasicBlockRef before_all(const Analysis *analysis, const Function *function,
                                    const Flow *flow, Indices objects) {
  LLVMBasicBlockRef point = nullptr;
  each (object, objects) {
    LLVMBasicBlockRef block =
        LLVMGetInstructionParent(function->unit->objects.at[*object].call->at);
    point = point ? shim_dominator(analysis->host, point, block) : block;
  }
  while (flow_at(flow, point).cycle)
    point = shim_dominator(analysis->host, point, nullptr);
  return point;
}

LLVMBasicBlockRef growing_point(const Analysis *analysis, const Function *function,
                                const Flow *flow, Indices objects) {
  // The end of a variable-length array's scope would take the arena with it.
  each_instruction (instruction, function->value)
    if (ir_calls(instruction, "llvm.stacksave"))
      return LLVMGetEntryBasicBlock(function->value);
  return before_all(analysis, function, flow, objects);
}

typedef struct {
  LLVMBasicBlockRef block;
  int length; // or more than LONGEST_PRELUDE, once something has been done that cannot be repeated
} Path;

static bool joins_from(const Analysis *analysis, LLVMBasicBlockRef block, LLVMBasicBlockRef point) {
  each_use (use, LLVMBasicBlockAsValue(block))
    if (shim_dominator(analysis->host, LLVMGetInstructionParent(LLVMGetUser(use)), point) == point)
      return true;
  return false;
}

// Whether the paths that avoid `point` are short, and some return without joining those through it.
static bool has_shortcut(const Analysis *analysis, LLVMValueRef function, LLVMBasicBlockRef point) {
  Path paths[LONGEST_SHORTCUT] = {{LLVMGetEntryBasicBlock(function), 0}};
  unsigned count = 1, size = 0;
  bool returns = false;
  while (count) {
    Path path = paths[--count];
    if (path.block == point) {
      if (path.length > LONGEST_PRELUDE)
        return false;
      continue;
    }
    bool calls = false;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(path.block); instruction;
         instruction = LLVMGetNextInstruction(instruction), size++) {
      calls |= is_real_call(instruction);
      path.length += calls || shim_has_side_effects(instruction) ? LONGEST_PRELUDE + 1 : 1;
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(path.block);
    unsigned edges = LLVMGetNumSuccessors(terminator);
    if (size > LONGEST_SHORTCUT || count + edges > LONGEST_SHORTCUT ||
        ((calls || edges) && joins_from(analysis, path.block, point)))
      return false;
    returns |= LLVMIsAReturnInst(terminator) != nullptr;
    while (edges--)
      paths[count++] = (Path){LLVMGetSuccessor(terminator, edges), path.length};
  }
  return returns;
}

LLVMBasicBlockRef detour_point(const Analysis *analysis, const Function *function, const Flow *flow,
                               Indices objects) {
  bool can_jump = can_have_twins(function);
  if (function->cycle || !function->can_copy ||
      LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function->value)) ||
      (function->inspects_caller && !can_jump))
    return nullptr;
  LLVMBasicBlockRef point = before_all(analysis, function, flow, objects);
  if (can_jump && !ir_has(function->value, "optsize") &&
      has_shortcut(analysis, function->value, point))
    return point;
  // At link time, a caller's `flatten` would beat `noinline`. It does not reach a second level.
  bool may_be_inlined =
      !ir_is_local(function->value) && ir_module_flag(analysis->module, "EnableSplitLTOUnit");
  return may_be_inlined ? LLVMGetEntryBasicBlock(function->value) : nullptr;
}
