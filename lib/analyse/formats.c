#include "analyse/formats.h"

#include <string.h>

enum { MOST_USES = 64 }; // of a va_list and its copies, in all functions

const char *format_at(const Site *site, int argument) {
  size_t length;
  LLVMValueRef call = site->call->instruction;
  return call ? ir_constant_string(LLVMGetOperand(call, (unsigned)argument), &length) : nullptr;
}

// Only %s and %n use a pointer without printing it.
void add_printf(Graph *graph, const Site *site, uint32_t first, const char *format) {
  const Signature *signature = &site->signature;
  uint32_t next = first;
  if (format && strchr(format, '$'))
    format = nullptr;
  while (format && (format = strchr(format, '%')) && next < signature->count) {
    size_t length = strspn(++format, "#0123456789- +'I.*hlqLjzZt");
    for (size_t i = 0; i <= length && next < signature->count; i++) {
      if (format[i] == '*' || (i == length && !strchr("sSn%m", format[i])))
        add_escape(graph, signature->arguments[next++], WHY_INTEGER, site->call->at, nullptr);
      else if (i == length && format[i] && strchr("sSn", format[i]))
        next++;
    }
    format += length + (format[length] != '\0');
  }
  if (next < signature->count)
    bind_unknown(graph, site, next, WHY_VARIADIC);
}

typedef struct {
  const Analysis *analysis;
  int uses;
} Search;

static bool is_only_printed(Search *search, LLVMValueRef list, LLVMValueRef *format);

// The argument that is the format, if all that the call does with argument `list` is to print it.
// NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_USES
static LLVMValueRef format_in_call(Search *search, LLVMValueRef call, unsigned list) {
  LLVMValueRef callee = ir_callee(call), format = nullptr;
  if (!callee || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call) ||
      list >= LLVMCountParams(callee))
    return nullptr;
  if (!LLVMIsDeclaration(callee))
    return !shim_is_interposable(callee) &&
                   is_only_printed(search, LLVMGetParam(callee, list), &format) && format
               ? LLVMGetOperand(call, ir_parameter_index(format))
               : nullptr;
  const Model *model = model_of(search->analysis->models, callee);
  if (!model || model->variadic || model_refusal(search->analysis, model, call, callee))
    return nullptr;
  each (effect, model->effects)
    if (effect->kind == EFFECT_PRINTF && effect->from.variable + 1 == (int)list)
      return LLVMGetOperand(call, list - 1);
  return nullptr;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_USES
static bool prints(Search *search, LLVMValueRef call, LLVMValueRef list, LLVMValueRef *format) {
  if (ir_calls(call, "llvm.va_copy") || ir_calls(call, "llvm.memcpy.")) {
    LLVMValueRef copy = LLVMGetOperand(call, 0);
    return LLVMIsAAllocaInst(copy) && (copy == list || is_only_printed(search, copy, format));
  }
  if (ir_calls(call, "llvm.va_") || ir_calls(call, "llvm.lifetime."))
    return true;
  for (int i = 0; i < LLVMGetNumOperands(call); i++) {
    if (LLVMGetOperand(call, (unsigned)i) != list)
      continue;
    LLVMValueRef given = format_in_call(search, call, (unsigned)i);
    if (!LLVMIsAArgument(given) || (*format && *format != given))
      return false;
    *format = given;
  }
  return true;
}

// Whether a va_list is only ever printed, with one parameter of its function as the format.
// NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_USES
static bool is_only_printed(Search *search, LLVMValueRef list, LLVMValueRef *format) {
  each_use (use, list) {
    LLVMValueRef user = LLVMGetUser(use);
    if (++search->uses > MOST_USES || !ir_is_call(user) || !prints(search, user, list, format))
      return false;
  }
  return true;
}

static int find_format(const Analysis *analysis, const Function *function) {
  Search search = {.analysis = analysis};
  LLVMValueRef format = nullptr;
  each_instruction (call, function->value) {
    if (!ir_is_call(call))
      continue;
    LLVMValueRef list = ir_calls(call, "llvm.va_start") ? LLVMGetOperand(call, 0) : nullptr;
    if (ir_is_musttail(call) ||
        (list && !(LLVMIsAAllocaInst(list) && is_only_printed(&search, list, &format))))
      return NONE;
  }
  return format ? (int)ir_parameter_index(format) : NONE;
}

int format_parameter(Context *context, const Function *function) {
  MapValue *known = map_at(context->analysis->pool, &context->formats, key_of(function), 0);
  if (!known->pointer)
    known->pointer =
        pool_new(context->analysis->pool, int, find_format(context->analysis, function));
  return *(int *)known->pointer;
}
