#include "plan/judge.h"

#include "plan/variants.h"

// Of a longer path than twice this, a verdict lists only the ends.
enum { PATH_END = 32 };

// An object on the way from a function's own down to the allocator that makes it.
typedef struct Step {
  const Object *object;
  const struct Step *outer;
  const struct Step *head; // the last of the outermost PATH_END steps
  uint32_t depth;
} Step;

static Values calls_along(Pool *pool, const Step *step) {
  Values calls = {};
  uint32_t innermost = step->depth;
  for (; step; step = step->depth >= PATH_END && innermost - step->depth >= PATH_END
                          ? step->head
                          : step->outer) {
    const Call *call = step->object->call;
    if (call->instruction && call->instruction != call->at)
      push(pool, calls, call->instruction);
    push(pool, calls, call->at);
  }
  for (uint32_t i = 0, k = calls.count - 1; i < k; i++, k--) {
    LLVMValueRef outer = calls.at[k];
    calls.at[k] = calls.at[i];
    calls.at[i] = outer;
  }
  return calls;
}

// An object may stand for the blocks of several sites. Each gets the verdict, by its shortest path.
static void add_verdicts(const Analysis *analysis, const Object *object, Verdict verdict) {
  Pool scratch = {};
  Map seen = {};
  Vec(const Step *) steps = {};
  push(&scratch, steps, pool_new(&scratch, Step, .object = object));
  for (uint32_t i = 0; i < steps.count; i++) {
    const Step *step = steps.at[i];
    const Callee *callee = step->object->callee;
    if (callee->model) {
      verdict.calls = calls_along(analysis->pool, step);
      verdict.allocator = callee->model;
      if (step->object->call->instruction)
        push(analysis->pool, analysis->verdicts->allocations, verdict);
      continue;
    }
    if (map_at(&scratch, &seen, key_of(callee->function), step->object->port)->number++)
      continue;
    const Unit *unit = callee->function->unit;
    for (uint32_t k = 0; k < unit->objects.count; k++)
      if (callee->function->ports[k] == (int32_t)step->object->port)
        push(&scratch, steps,
             pool_new(&scratch, Step, &unit->objects.at[k], step,
                      step->depth < PATH_END ? step : step->head, step->depth + 1));
  }
  pool_release(&scratch);
}

// Whether all who can get a block from this function give their own verdicts on it.
static bool is_judged_above(const Function *function, uint32_t object) {
  if (!ir_is_discardable(function->value))
    return false;
  each (member, function->unit->members)
    if ((*member)->has_callers || is_owned_by(*member, object))
      return true;
  return false;
}

static void place(const Owner *owner, uint32_t object, Verdict *verdict) {
  verdict->placement = IN_ARENA;
  verdict->bytes = owner->arena_bytes;
  each (slot, owner->slots) {
    if (slot->object == object) {
      verdict->placement = slot->is_guarded ? IN_GUARDED_SLOT : IN_SLOT;
      verdict->bytes = slot->bytes;
    }
  }
}

void judge_objects(const Analysis *analysis, const Owner *owner, const Reason *const *refusals) {
  const Function *function = owner->function;
  for (uint32_t i = 0; i < function->unit->objects.count; i++) {
    const Object *object = &function->unit->objects.at[i];
    if (!object->call)
      continue;
    Verdict verdict = {.function = function->value,
                       .reason = object->reason ? object->reason : refusals[i]};
    if (is_for(analysis, function, i)) {
      if (!verdict.reason)
        place(owner, i, &verdict);
    } else if (ir_function_of(object->call->at) != function->value) {
      continue;
    } else if (!verdict.reason) {
      verdict.reason = function->outlives[i];
      if (is_judged_above(function, i))
        continue;
    }
    add_verdicts(analysis, object, verdict);
  }
}

void judge_calls(const Analysis *analysis, const Function *function) {
  each_instruction (instruction, function->value) {
    LLVMValueRef callee = ir_is_call(instruction) ? ir_callee(instruction) : nullptr;
    const Model *model = callee ? model_of(analysis->models, callee) : nullptr;
    if (!model || model->allocator.role == ROLE_NONE || model->allocator.role == ROLE_FREE)
      continue;
    Verdict verdict = {
        .function = function->value, .allocator = model, .reason = function->left_alone};
    push(analysis->pool, verdict.calls, instruction);
    push(analysis->pool, analysis->verdicts->allocations, verdict);
  }
}
