#include "analyse/survey.h"

#include "shim/shim.h"

#include <string.h>

bool is_known_convention(unsigned convention) {
  return convention == LLVMCCallConv || convention == LLVMFastCallConv ||
         convention == LLVMColdCallConv || convention == LLVMARMAAPCSCallConv ||
         convention == LLVMARMAAPCSVFPCallConv;
}

uint32_t cycle_length(const Analysis *analysis, uint32_t first) {
  Function *const *functions = analysis->functions.at;
  uint32_t end = first + 1;
  while (end < analysis->functions.count && in_one_cycle(functions[first], functions[end]))
    end++;
  return end - first;
}

static bool has_any(LLVMValueRef function, LLVMAttributeIndex index, const char *const *names) {
  for (; *names; names++)
    if (ir_attribute(function, index, *names))
      return true;
  return false;
}

static bool has_unusual_convention(LLVMValueRef function) {
  static const char *const unusual[] = {"inalloca", "preallocated", "swifterror", "nest", nullptr};
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (has_any(function, i + 1, unusual))
      return true;
  return !is_known_convention(LLVMGetFunctionCallConv(function)) || ir_has(function, "naked") ||
         LLVMGetGC(function) || LLVMHasPrefixData(function);
}

static bool is_untouchable(const Analysis *analysis, LLVMValueRef function, ReasonKind *why) {
  static const char *const sanitizers[] = {"sanitize_hwaddress", "sanitize_memory",
                                           "sanitize_thread",    "sanitize_memtag",
                                           "sanitize_type",      nullptr};
  if (ir_has(function, "presplitcoroutine"))
    *why = WHY_COROUTINE;
  else if (has_any(function, FUNCTION_INDEX, sanitizers) ||
           (ir_has(function, "sanitize_address") && !analysis->is_checked))
    *why = WHY_SANITIZED;
  else if (has_unusual_convention(function))
    *why = WHY_CONVENTION;
  else if (ir_has(function, "optnone"))
    *why = WHY_OPTNONE;
  else
    return false;
  return true;
}

static void leave_alone(const Analysis *analysis, Function *function, ReasonKind why) {
  if (!function->left_alone)
    function->left_alone =
        pool_new(analysis->pool, Reason, .kind = why, .subject = function->value);
}

static void survey_call(const Analysis *analysis, Function *function, LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  Function *target = callee ? function_of(analysis, callee) : nullptr;
  if (target)
    push(analysis->pool, function->callees, target);
  function->dispatches |= !callee;
  function->inspects_caller |=
      callee && LLVMGetIntrinsicID(callee) &&
      (strstr(ir_name(callee), "returnaddress") || strstr(ir_name(callee), "frameaddress"));
  if (ir_is_musttail(call))
    function->can_take_arena = false;
  if (LLVMIsACallBrInst(call) || ir_call_has(call, "noduplicate"))
    function->can_copy = false;
  // A second return makes loops that no one can see, and brings back old registers.
  if (ir_call_has(call, "returns_twice") || ir_calls(call, "llvm.eh.sjlj.setjmp"))
    leave_alone(analysis, function, WHY_RETURNS_TWICE);
}

// Functions, and the constants that lead from one to another.
typedef struct {
  Pool *pool;
  Values values;
  Vec(Indices) edges;
  Map index_of;
} References;

static uint32_t vertex_for(References *references, LLVMValueRef value) {
  MapValue *known = map_at(references->pool, &references->index_of, key_of(value), 0);
  if (!known->number) {
    push(references->pool, references->values, value);
    push(references->pool, references->edges, (Indices){});
    known->number = references->values.count;
  }
  return (uint32_t)known->number - 1;
}

static void add_references(References *references, uint32_t from, LLVMValueRef user) {
  for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
    if (!operand || !LLVMIsAConstant(operand) ||
        !(LLVMIsAFunction(operand) || LLVMGetNumOperands(operand)))
      continue;
    uint32_t to = vertex_for(references, operand);
    push(references->pool, references->edges.at[from], to);
  }
}

static void survey_body(const Analysis *analysis, Function *function, References *references) {
  ReasonKind why;
  function->can_copy = function->can_take_arena = !function->left_alone;
  if (is_untouchable(analysis, function->value, &why)) {
    leave_alone(analysis, function, why);
    function->can_copy &= why == WHY_OPTNONE && analysis->is_dry_run;
  }
  // A copy would share the table of labels, and jump back into the original.
  each_block (block, function->value)
    function->can_copy &= !shim_is_block_address_taken(block);
  uint32_t vertex = vertex_for(references, function->value);
  each_instruction (instruction, function->value) {
    function->size++;
    add_references(references, vertex, instruction);
    if (ir_is_call(instruction))
      survey_call(analysis, function, instruction);
  }
  function->can_take_arena &= function->can_copy;
  if (shim_is_address_taken(function->value))
    function->shape = shim_shape_of(function->value);
}

// The functions in an order where each follows those whose address it can get at, as far as cycles
// allow. Then the targets of a virtual call have their summaries when an object's maker is
// analysed.
static Indices order_by_reference(References *references, uint32_t function_count) {
  for (uint32_t i = function_count; i < references->values.count; i++)
    if (!LLVMIsAFunction(references->values.at[i]))
      add_references(references, i, references->values.at[i]);
  Indices roots = {}, order = {};
  // Hooks come first, since nothing leads to them from the functions that call them.
  for (int hooks_only = 1; hooks_only >= 0; hooks_only--)
    for (uint32_t i = 0; i < function_count; i++)
      if (!hooks_only || shim_is_address_taken(references->values.at[i]))
        push(references->pool, roots, i);
  Components components =
      find_components(references->pool, references->edges.at, references->values.count, roots);
  each (component, components)
    each (member, component->members)
      if (*member < function_count)
        push(references->pool, order, *member);
  return order;
}

static void order_by_call(Analysis *analysis, Function *functions, Indices order, Pool *scratch) {
  Indices *callees = pool_array(scratch, Indices, order.count);
  for (uint32_t i = 0; i < order.count; i++)
    each (callee, functions[i].callees)
      push(scratch, callees[i], (uint32_t)(*callee - functions));
  uint32_t cycles = 0;
  Components components = find_components(scratch, callees, order.count, order);
  each (component, components) {
    cycles += component->is_cycle;
    each (member, component->members) {
      functions[*member].cycle = component->is_cycle ? cycles : 0;
      push(analysis->pool, analysis->functions, &functions[*member]);
    }
  }
  for (uint32_t i = 0; i < order.count; i++)
    each (callee, functions[i].callees)
      (*callee)->has_callers |= !in_one_cycle(&functions[i], *callee);
}

void survey(Analysis *analysis, Values disabled) {
  Pool scratch = {};
  References references = {.pool = &scratch};
  each_function (value, analysis->module)
    if (!LLVMIsDeclaration(value))
      vertex_for(&references, value);
  uint32_t count = references.values.count;
  Function *functions = pool_array(analysis->pool, Function, count);
  for (uint32_t i = 0; i < count; i++) {
    LLVMValueRef value = functions[i].value = references.values.at[i];
    map_at(analysis->pool, &analysis->function_of, key_of(value), 0)->pointer = &functions[i];
    // The library's other allocators go through these two, and the program would notice.
    if (!ir_is_local(value) &&
        (!strcmp(ir_name(value), "malloc") || !strcmp(ir_name(value), "free")))
      analysis->own_allocator = value;
  }
  each (value, disabled)
    if (function_of(analysis, *value))
      leave_alone(analysis, function_of(analysis, *value), WHY_DISABLED);
  for (uint32_t i = 0; i < count; i++)
    survey_body(analysis, &functions[i], &references);
  order_by_call(analysis, functions, order_by_reference(&references, count), &scratch);
  find_wide_jumps(analysis);
  find_failing_blocks(analysis);
  pool_release(&scratch);
}
