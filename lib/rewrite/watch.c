#include "rewrite/watch.h"

#include "runtime/embedded.h"
#include "support/text.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>
#include <string.h>

// The number of a call's site. It is put on the first argument, which redirecting leaves as it is.
#define SITE_MARK "unheap-site"
// On a call that an earlier run has watched.
#define WATCHED_MARK "unheap-watched"

enum { FIRST_ARGUMENT = 1, SLOT_ARGUMENTS = 3 };

Watching watching_of(LLVMModuleRef module, const Options *options) {
  // AddressSanitizer does its work before the link, and would not see a buffer that is added there.
  Watching wanted = {.checks = options->check && !LLVMGetNamedFunction(module, "__asan_init"),
                     .profiles = options->profile || was_profiled(module)};
  if ((!wanted.checks && !wanted.profiles) || embedded_runtime(module).start)
    return wanted;
  shim_error(module, "the options check and profile need Linux on x86-64 or AArch64");
  return (Watching){};
}

LLVMValueRef add_variable(const Rewriter *rewriter, const char *name, LLVMValueRef value,
                          bool is_constant) {
  LLVMValueRef variable = LLVMAddGlobal(rewriter->module, LLVMTypeOf(value), name);
  LLVMSetInitializer(variable, value);
  LLVMSetGlobalConstant(variable, is_constant);
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  return variable;
}

LLVMValueRef add_text(const Rewriter *rewriter, const char *bytes, size_t count) {
  return add_variable(rewriter, "unheap.text",
                      LLVMConstStringInContext2(rewriter->context, bytes, count, false), true);
}

// Sites and rows

static uint32_t add_row(Watch *watch, WatchedSite *site, LLVMValueRef users_call) {
  push(watch->rewriter->pool, site->rows, watch->rows.count);
  push(watch->rewriter->pool, watch->rows, {.users_call = users_call});
  return watch->rows.count - 1;
}

static void mark_site(const Rewriter *rewriter, LLVMValueRef call, uint32_t site) {
  const char *number = pool_printf(rewriter->pool, "%u", site);
  LLVMAddCallSiteAttribute(call, FIRST_ARGUMENT,
                           LLVMCreateStringAttribute(rewriter->context, SITE_MARK,
                                                     sizeof SITE_MARK - 1, number,
                                                     (unsigned)strlen(number)));
}

static WatchedSite *site_for(Watch *watch, LLVMValueRef call, const Model *model) {
  Pool *pool = watch->rewriter->pool;
  uint64_t known = map_get(&watch->site_of, key_of(call), key_of(model)).number;
  if (known)
    return &watch->sites.at[known - 1];
  uint64_t other = map_get(&watch->site_of, key_of(call), 0).number;
  WatchedSite site = {.allocator_name = model->name,
                      .allocator = &model->allocator,
                      .parameter_count = LLVMGetNumArgOperands(call),
                      .shares_call = other != 0,
                      .next = (uint32_t)other - 1};
  Statement unjudged = state_call(&watch->source, call, model);
  uint32_t row = add_row(watch, &site, nullptr);
  push(pool, watch->rows.at[row].statements, unjudged);
  mark_site(watch->rewriter, call, watch->sites.count);
  push(pool, watch->sites, site);
  map_at(pool, &watch->site_of, key_of(call), key_of(model))->number = watch->sites.count;
  map_at(pool, &watch->site_of, key_of(call), 0)->number = watch->sites.count;
  return &watch->sites.at[watch->sites.count - 1];
}

static Row *row_for(Watch *watch, WatchedSite *site, LLVMValueRef users_call) {
  each (row, site->rows)
    if (watch->rows.at[*row].users_call == users_call)
      return &watch->rows.at[*row];
  uint32_t row = add_row(watch, site, users_call);
  return &watch->rows.at[row];
}

// The accesses are volatile, since the callee's attributes may say that it reads no variable.
static LLVMValueRef load_current_call(const Watch *watch) {
  LLVMValueRef number =
      LLVMBuildLoad2(watch->rewriter->builder, watch->rewriter->size, watch->current_call, "");
  LLVMSetVolatile(number, true);
  return number;
}

static void store_current_call(const Watch *watch, LLVMValueRef number) {
  LLVMSetVolatile(LLVMBuildStore(watch->rewriter->builder, number, watch->current_call), true);
}

static void build_after(const Rewriter *rewriter, LLVMValueRef call) {
  if (ir_is_musttail(call))
    LLVMSetTailCallKind(call, LLVMTailCallKindNone);
  build_before(rewriter, shim_point_after(call));
}

// A library's function allocates for many of the user's lines. This tells it for which.
static void announce_call(Watch *watch, LLVMValueRef call) {
  Rewriter *rewriter = watch->rewriter;
  MapValue *number = map_at(rewriter->pool, &watch->number_of, key_of(call), 0);
  if (number->number)
    return;
  number->number = watch->number_of.count;
  if (!watch->current_call) {
    watch->current_call =
        add_variable(rewriter, "unheap.current_call", size_constant(rewriter, 0), false);
    LLVMSetThreadLocal(watch->current_call, true);
  }
  build_before(rewriter, call);
  LLVMValueRef outer = load_current_call(watch);
  store_current_call(watch, size_constant(rewriter, number->number));
  if (ir_is_musttail(call))
    return;
  build_after(rewriter, call);
  store_current_call(watch, outer);
}

// The call that holds the verdict's line, if there are more on the way to the allocator.
static LLVMValueRef find_users_call(Watch *watch, Values calls) {
  uint32_t count = calls.count;
  while (count && !users_location(&watch->source, location_of(calls.at[count - 1])))
    count--;
  if (!count || count == calls.count)
    return nullptr;
  for (uint32_t i = count; i < calls.count; i++)
    push(watch->rewriter->pool, watch->library_functions, ir_function_of(calls.at[i]));
  announce_call(watch, calls.at[count - 1]);
  return calls.at[count - 1];
}

static void add_verdict(Watch *watch, const Verdict *verdict) {
  LLVMValueRef call = verdict->calls.at[verdict->calls.count - 1];
  if (ir_mark(call, WATCHED_MARK))
    return;
  Statement statement = state_verdict(&watch->source, verdict);
  Row *row = row_for(watch, site_for(watch, call, verdict->allocator),
                     find_users_call(watch, verdict->calls));
  if (row->statements.count && !row->statements.at[0].is_verdict)
    row->statements.count = 0;
  each (known, row->statements)
    if (strcmp(known->text, statement.text) == 0)
      return;
  push(watch->rewriter->pool, row->statements, statement);
}

// A callee has no verdict of its own if all its callers demote the block, and yet it may be reached
// from a frame that was refused its buffers.
static void add_unjudged_calls(Watch *watch) {
  const Analysis *analysis = watch->rewriter->analysis;
  each (function, analysis->functions)
    each_instruction (call, (*function)->value) {
      LLVMValueRef callee = ir_is_call(call) ? ir_callee(call) : nullptr;
      const Model *model = callee ? model_of(analysis->models, callee) : nullptr;
      if (model && model->allocator.role != ROLE_NONE && model->allocator.role != ROLE_FREE &&
          LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
          !ir_mark(call, FALLBACK_MARK) && !ir_mark(call, WATCHED_MARK))
        site_for(watch, call, model);
    }
}

Watch *start_watch(Rewriter *rewriter, const Options *options, Watching wanted) {
  if (!wanted.checks && !wanted.profiles)
    return nullptr;
  Watch *watch =
      pool_new(rewriter->pool, Watch, .rewriter = rewriter, .wanted = wanted,
               .source = {.pool = rewriter->pool, .module = rewriter->module, .options = options});
  watch->is_last_run =
      wanted.profiles && (note_profiling(rewriter->module) || options->report_only);
  each (verdict, rewriter->analysis->verdicts->allocations)
    if (verdict->placement != ON_HEAP || watch->is_last_run)
      add_verdict(watch, verdict);
  if (watch->is_last_run)
    add_unjudged_calls(watch);
  return watch;
}

// The code after each call

static LLVMValueRef build_row_finder(const Watch *watch, const WatchedSite *site) {
  const Rewriter *rewriter = watch->rewriter;
  LLVMValueRef finder = LLVMAddFunction(rewriter->module, "unheap.find_row",
                                        LLVMFunctionType(rewriter->size, nullptr, 0, false));
  LLVMSetLinkage(finder, LLVMInternalLinkage);
  ir_add_attribute(finder, FUNCTION_INDEX, "nounwind");
  LLVMBasicBlockRef entry = add_basic_block(rewriter, finder, "entry");
  LLVMValueRef choice = nullptr;
  each (row, site->rows) {
    LLVMValueRef users_call = watch->rows.at[*row].users_call;
    LLVMBasicBlockRef answer = add_basic_block(rewriter, finder, "answer");
    build_at_end(rewriter, entry);
    if (users_call)
      LLVMAddCase(choice,
                  size_constant(rewriter, map_get(&watch->number_of, key_of(users_call), 0).number),
                  answer);
    else
      choice = LLVMBuildSwitch(rewriter->builder, load_current_call(watch), answer, 0);
    build_at_end(rewriter, answer);
    LLVMBuildRet(rewriter->builder, size_constant(rewriter, *row));
  }
  return finder;
}

static LLVMValueRef size_argument(const Rewriter *rewriter, LLVMValueRef call, int parameter) {
  return LLVMBuildIntCast2(rewriter->builder, LLVMGetOperand(call, (unsigned)parameter),
                           rewriter->size, false, "");
}

static LLVMValueRef size_of(Rewriter *rewriter, const Allocator *allocator, LLVMValueRef call,
                            LLVMValueRef block) {
  if (allocator->role == ROLE_DUPLICATE)
    return call_runtime(rewriter, RUNTIME_TEXT_SIZE, &block);
  LLVMValueRef size = size_argument(rewriter, call, allocator->size);
  return allocator->count == MODEL_NONE
             ? size
             : LLVMBuildMul(rewriter->builder, size,
                            size_argument(rewriter, call, allocator->count), "");
}

// NULL at run time if the call has failed.
static LLVMValueRef block_of(const Rewriter *rewriter, const Allocator *allocator,
                             LLVMValueRef call) {
  if (allocator->out == MODEL_NONE)
    return call;
  LLVMValueRef block = LLVMBuildLoad2(rewriter->builder, rewriter->pointer,
                                      LLVMGetOperand(call, (unsigned)allocator->out), "");
  if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    return block;
  return LLVMBuildSelect(rewriter->builder, LLVMBuildIsNull(rewriter->builder, call, ""), block,
                         LLVMConstNull(rewriter->pointer), "");
}

// The extra arguments of a stand-in, 0 for the allocator itself, or NONE for some other function.
static int extra_arguments(const Rewriter *rewriter, const WatchedSite *site, LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  int extra = (int)(LLVMGetNumArgOperands(call) - site->parameter_count);
  if (!extra)
    return !callee || strcmp(ir_name(callee), site->allocator_name) == 0 ? 0 : NONE;
  const char *prefix = pool_printf(rewriter->pool, "%s.", site->allocator_name);
  return starts_with(ir_name(callee), prefix) ? extra : NONE;
}

static void watch_call(Watch *watch, WatchedSite *site, LLVMValueRef call) {
  Rewriter *rewriter = watch->rewriter;
  LLVMBuilderRef builder = rewriter->builder;
  int extra = extra_arguments(rewriter, site, call);
  LLVMValueRef allocator = LLVMGetNamedFunction(rewriter->module, site->allocator_name);
  bool is_settled = watch->is_last_run || (watch->wanted.profiles && ir_mark(call, FALLBACK_MARK));
  if (extra == NONE || (!extra && !is_settled))
    return;
  if (site->rows.count > 1 && !site->row_finder)
    site->row_finder = build_row_finder(watch, site);
  ir_set_mark(call, WATCHED_MARK, "");
  build_after(rewriter, call);

  LLVMValueRef block = block_of(rewriter, site->allocator, call);
  if (!ir_callee(call))
    block = LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetCalledValue(call), allocator, ""), block,
        LLVMConstNull(rewriter->pointer), "");
  Allocation allocation = {.block = block,
                           .size = size_of(rewriter, site->allocator, call, block),
                           .row = site->row_finder ? build_call(rewriter, site->row_finder, nullptr)
                                                   : size_constant(rewriter, site->rows.at[0]),
                           .is_on_stack = LLVMConstNull(rewriter->flag)};
  LLVMValueRef buffer = LLVMGetOperand(call, site->parameter_count);
  if (extra == SLOT_ARGUMENTS) {
    allocation.is_on_stack = LLVMBuildICmp(builder, LLVMIntEQ, block, buffer, "");
  } else if (extra) {
    allocation.arena = buffer;
    allocation.is_on_stack = call_runtime(rewriter, RUNTIME_HOLDS, (LLVMValueRef[]){buffer, block});
  }
  if (watch->wanted.checks && extra)
    check_allocation(watch, &allocation);
  if (watch->wanted.profiles)
    count_allocation(watch, &allocation);
}

static LLVMAttributeRef site_mark(LLVMValueRef instruction) {
  return ir_is_call(instruction) ? LLVMGetCallSiteStringAttribute(instruction, FIRST_ARGUMENT,
                                                                  SITE_MARK, sizeof SITE_MARK - 1)
                                 : nullptr;
}

static void watch_marked_call(Watch *watch, LLVMValueRef call) {
  unsigned length;
  const char *number = LLVMGetStringAttributeValue(site_mark(call), &length);
  WatchedSite *site = &watch->sites.at[strtoul(number, nullptr, 10)];
  LLVMRemoveCallSiteStringAttribute(call, FIRST_ARGUMENT, SITE_MARK, sizeof SITE_MARK - 1);
  watch_call(watch, site, call);
  while (site->shares_call) {
    site = &watch->sites.at[site->next];
    watch_call(watch, site, call);
  }
}

// Otherwise another copy would run: the library's, which counts nothing, or another module's, which
// does not know this one's lines.
static void keep_own_copy(const Rewriter *rewriter, LLVMValueRef function) {
  if (shim_is_address_taken(function))
    return;
  ir_set_name(function, pool_printf(rewriter->pool, "%s.unheap.counted", ir_name(function)));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMSetVisibility(function, LLVMDefaultVisibility);
  LLVMSetComdat(function, nullptr);
}

static void keep_own_copies(const Watch *watch) {
  each (function, watch->library_functions)
    if (LLVMGetLinkage(*function) == LLVMLinkOnceODRLinkage)
      keep_own_copy(watch->rewriter, *function);
  each_function (function, watch->rewriter->module)
    if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
      keep_own_copy(watch->rewriter, function);
}

void finish_watch(Watch *watch, const Plan *plan, const Frames *frames) {
  Values calls = {};
  each_function (function, watch->rewriter->module)
    each_instruction (instruction, function)
      if (site_mark(instruction))
        push(watch->rewriter->pool, calls, instruction);
  if (watch->wanted.checks)
    start_checking(watch, plan, frames);
  if (watch->wanted.profiles)
    start_profiling(watch, plan, frames);
  each (call, calls)
    watch_marked_call(watch, *call);
  if (watch->is_last_run)
    keep_own_copies(watch);
}
