// Calls of the functions of runtime/runtime.h, and linking them in.
#include "runtime/runtime.h"
#include "rewrite/rewriter.h"
#include "runtime/embedded.h"
#include "support/link.h"
#include "support/text.h"

#include <string.h>

#define PREFIX "__unheap_"

enum { MOST_INLINED_COPIES = 8 };

// A signature is the result, then the parameters: void, bool, pointer or size.
static const struct {
  const char *name, *signature;
  bool is_inlined;
} functions[] = {
    [RUNTIME_OPEN] = {"open", "vps", true},
    [RUNTIME_EMPTY] = {"empty", "p", true},
    [RUNTIME_TAKE] = {"take", "pps", true},
    [RUNTIME_TAKE_QUICKLY] = {"take_quickly", "pps", true},
    [RUNTIME_TAKE_SLOWLY] = {"take_slowly", "pps", true},
    [RUNTIME_TAKE_ALIGNED] = {"take_aligned", "ppss", false},
    [RUNTIME_GIVE] = {"give", "bpp", true},
    [RUNTIME_HOLDS] = {"holds", "bpp", true},
    [RUNTIME_HAS_SPILLED] = {"has_spilled", "bp", true},
    [RUNTIME_RESIZE] = {"resize", "ppps", false},
    [RUNTIME_EXTEND] = {"extend", "bpps", true},
    [RUNTIME_MOVE_OUT] = {"move_out", "vppps", false},
    [RUNTIME_COPY] = {"copy", "vpps", true},
    [RUNTIME_FILL] = {"fill", "vpss", true},
    [RUNTIME_ZERO] = {"zero", "vpss", true},
    [RUNTIME_HAND_OVER] = {"hand_over", "vp", true},
    [RUNTIME_TAKE_OVER] = {"take_over", "p", true},
    [RUNTIME_MAY_ENTER] = {"may_enter", "bs", true},
    [RUNTIME_ENTER] = {"enter", "vps", true},
    [RUNTIME_LEAVE] = {"leave", "vp", true},
    [RUNTIME_CLAIM] = {"claim", "pps", true},
    [RUNTIME_RELEASE] = {"release", "vp", true},
    [RUNTIME_NAME_BLOCK] = {"name_block", "vbpsps", true},
    [RUNTIME_CLAIM_AT] = {"claim_at", "ppsp", false},
    [RUNTIME_RELEASE_AT] = {"release_at", "vpp", false},
    [RUNTIME_SHARE_COUNTERS] = {"share_counters", "vpsps", true},
    [RUNTIME_COUNT] = {"count", "vpsbbs", true},
    [RUNTIME_START_GAUGE] = {"start_gauge", "vpsps", true},
    [RUNTIME_GAUGE] = {"gauge", "vpps", false},
    [RUNTIME_TEXT_SIZE] = {"text_size", "sp", false},
};

static LLVMTypeRef type_for(const Rewriter *rewriter, char letter) {
  return letter == 'p'   ? rewriter->pointer
         : letter == 's' ? rewriter->size
         : letter == 'b' ? rewriter->flag
                         : LLVMVoidTypeInContext(rewriter->context);
}

LLVMValueRef call_runtime(Rewriter *rewriter, RuntimeFunction which, LLVMValueRef *arguments) {
  const char *signature = functions[which].signature;
  unsigned count = (unsigned)strlen(signature) - 1;
  LLVMTypeRef *parameters = pool_array(rewriter->pool, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    parameters[i] = type_for(rewriter, signature[i + 1]);
  LLVMTypeRef type = LLVMFunctionType(type_for(rewriter, signature[0]), parameters, count, false);
  const char *symbol = pool_printf(rewriter->pool, PREFIX "%s", functions[which].name);
  LLVMValueRef call = build_call(rewriter, external_function(rewriter, symbol, type), arguments);
  const Function *caller = function_of(rewriter->analysis, ir_function_of(call));
  rewriter->calls_runtime = true;
  if (functions[which].is_inlined &&
      (which < RUNTIME_MAY_ENTER || !caller || caller->size <= QUICK_FUNCTION))
    push(rewriter->pool, rewriter->runtime_calls, call);
  return call;
}

bool is_runtime_call(LLVMValueRef instruction, RuntimeFunction which) {
  LLVMValueRef callee = ir_is_call(instruction) ? ir_callee(instruction) : nullptr;
  return callee && starts_with(ir_name(callee), PREFIX) &&
         strcmp(ir_name(callee) + strlen(PREFIX), functions[which].name) == 0;
}

// A shared copy is nearly as quick, and large modules would hold hundreds.
static Values calls_to_inline(const Rewriter *rewriter) {
  Values calls = {};
  uint32_t copies = 0;
  each (call, rewriter->runtime_calls)
    copies += is_runtime_call(*call, RUNTIME_COPY);
  each (call, rewriter->runtime_calls)
    if (copies <= MOST_INLINED_COPIES || !is_runtime_call(*call, RUNTIME_COPY))
      push(rewriter->pool, calls, *call);
  return calls;
}

void link_runtime(Rewriter *rewriter, LLVMValueRef like) {
  if (!rewriter->calls_runtime)
    return;
  Values inlined = calls_to_inline(rewriter);
  Bitcode runtime = embedded_runtime(rewriter->module);
  Values linked = link_bodies(rewriter->pool, rewriter->module, runtime.start, runtime.bytes);
  each (function, linked) {
    // Under another name, so that a later run does not find it after the optimizer has changed it.
    const char *name = ir_name(*function) + (ir_is_local(*function) ? 0 : strlen(PREFIX));
    ir_set_name(*function, pool_printf(rewriter->pool, "unheap.%s", name));
    LLVMSetLinkage(*function, LLVMInternalLinkage);
    LLVMSetVisibility(*function, LLVMDefaultVisibility);
    adopt_conventions(*function, like);
  }
  // LTO would make it private, and a second run or another library would get a bound of its own.
  LLVMValueRef thread_state = LLVMGetNamedGlobal(rewriter->module, UNHEAP_THREAD_STATE);
  if (thread_state)
    shim_keep_global(thread_state);
  each (call, inlined)
    shim_inline_call(*call, false);
}
