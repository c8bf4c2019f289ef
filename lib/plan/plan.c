// Gives each block to the innermost frame that owns it, in the cheapest placement that is right.
#include "plan/plan.h"

#include "plan/entry.h"
#include "plan/inlining.h"
#include "plan/judge.h"
#include "plan/slots.h"
#include "plan/stack.h"
#include "plan/teardown.h"
#include "plan/variants.h"
#include "plan/yield.h"
#include "runtime/runtime.h"

enum {
  MOST_SLOTS = 64,
  SMALLEST_GUARDED_SLOT = 256,
  SLOTS_BESIDE_ARENA = 512, // bytes; larger blocks do better by sharing the arena
  TWINS_SHARE = 6,          // twins may add this fraction of what clones may
  FREE_CLONING = 4000,      // instructions that any module may gain at the default budget
};

typedef struct {
  const Analysis *analysis;
  const Options *options;
  bool has_runtime;
  Variants variants;
  StackUse stack;
  Estimates estimates;
  Destructors destructors;
  Plan plan;
} Planner;

// The blocks that one function owns.
typedef struct {
  Function *function;
  Flow flow;
  Indices objects;
  Vec(Slot) slots;         // for those that could have one
  const Reason **refusals; // for each of the unit's objects
} Estate;

static const Reason *reason_of(const Planner *planner, const Estate *estate, ReasonKind why,
                               uint64_t number) {
  return pool_new(planner->analysis->pool, Reason, .kind = why, .subject = estate->function->value,
                  .number = number);
}

static void refuse_all(Estate *estate, const Reason *reason) {
  each (object, estate->objects)
    estate->refusals[*object] = reason;
}

// Takes the slots that fit in `room`. Guarded ones share what those of constant size leave.
static Owner lay_out_slots(const Planner *planner, const Estate *estate, uint64_t room,
                           bool with_guarded) {
  Owner owner = {.function = estate->function};
  uint32_t guarded = 0;
  each (slot, estate->slots) {
    guarded += slot->is_guarded;
    if (slot->is_guarded || owner.bytes + slot_cost(slot) > room)
      continue;
    owner.bytes += slot_cost(slot);
    push(planner->analysis->pool, owner.slots, *slot);
  }
  each (candidate, estate->slots) {
    if (!candidate->is_guarded || !with_guarded || !guarded)
      continue;
    Slot slot = *candidate;
    uint64_t share = (room - owner.bytes) / guarded-- / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (slot_cost(&slot) > share &&
        share >= SMALLEST_GUARDED_SLOT + slot.alignment - ARENA_ALIGNMENT)
      slot.bytes = share - (slot.alignment - ARENA_ALIGNMENT);
    if (slot_cost(&slot) > share)
      continue;
    owner.bytes += slot_cost(&slot);
    push(planner->analysis->pool, owner.slots, slot);
  }
  return owner;
}

static bool *without_slot(const Planner *planner, const Estate *estate, const Owner *owner) {
  bool *is_left = pool_array(planner->analysis->pool, bool, estate->function->unit->objects.count);
  each (object, estate->objects)
    is_left[*object] = true;
  each (slot, owner->slots)
    is_left[slot->object] = false;
  return is_left;
}

// Returns NULL, and replaces the owner by one with an arena; or why that cannot be.
static const Reason *try_arena(Planner *planner, const Estate *estate, uint64_t room,
                               Owner *owner) {
  if (!planner->has_runtime)
    return reason_of(planner, estate, WHY_NO_ARENA, 0);
  if (room < SMALLEST_ARENA)
    return reason_of(planner, estate, WHY_FRAME_FULL, room);
  uint64_t spare = room - SMALLEST_ARENA;
  Owner shared = lay_out_slots(planner, estate,
                               spare < SLOTS_BESIDE_ARENA ? spare : SLOTS_BESIDE_ARENA, false);
  shared.variant =
      owner_variant(&planner->variants, estate->function, without_slot(planner, estate, &shared));
  if (!adopt_clones(&planner->variants, shared.variant))
    return reason_of(planner, estate, WHY_CLONE_BUDGET, 0);
  shared.arena_bytes = (room - shared.bytes) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
  shared.bytes += shared.arena_bytes;
  *owner = shared;
  return nullptr;
}

static Owner lay_out(Planner *planner, Estate *estate, uint64_t room) {
  Owner owner = lay_out_slots(planner, estate, room, true);
  if (owner.slots.count == estate->objects.count)
    return owner;
  const Reason *refusal = try_arena(planner, estate, room, &owner);
  if (!refusal)
    return owner;
  refuse_all(estate, refusal);
  each (slot, estate->slots)
    estate->refusals[slot->object] = reason_of(planner, estate, WHY_FRAME_FULL, room);
  each (slot, owner.slots)
    estate->refusals[slot->object] = nullptr;
  return owner;
}

static bool is_enough(const Estate *estate, uint64_t room, uint64_t frame) {
  each (slot, estate->slots)
    if (!slot->is_guarded && slot_cost(slot) > room)
      return false;
  return 2 * room >= frame && frame <= UNCHECKED_STACK_BYTES;
}

// Twins cost a second copy of the body, but have slots and keep the frame exactly as it was.
// Returns false if the function cannot check the stack in either way.
static bool plan_checked(Planner *planner, Estate *estate, uint64_t room, Owner *owner) {
  const Analysis *analysis = planner->analysis;
  const Function *function = estate->function;
  uint64_t frame = planner->options->max_frame;
  *owner = lay_out_slots(planner, estate, frame, true);
  bool has_only_slots = owner->slots.count == estate->objects.count;
  if (has_only_slots && owner->bytes <= room)
    return true;
  if (!planner->has_runtime || !can_check_stack(function))
    return false;
  bool can_twin = can_have_twins(function);
  bool prefers_twins = can_twin && has_only_slots && function->size <= SMALL_TWIN;
  Estate all_in_arena = *estate;
  all_in_arena.slots.count = 0;
  if (!prefers_twins && can_grow(function) && !try_arena(planner, &all_in_arena, frame, owner)) {
    room = unchecked_room_with_clones(&planner->stack, owner->variant);
    if (room >= frame)
      return true;
    owner->entry = ENTRY_GROWING;
    owner->growth = growing_point(analysis, function, &estate->flow, estate->objects);
    return true;
  }
  if (!can_twin)
    return false;
  if (!are_twins_worthwhile(&planner->estimates, function, estate->objects)) {
    refuse_all(estate, reason_of(planner, estate, WHY_RARE, 0));
    *owner = (Owner){.function = estate->function};
    return true;
  }
  // A recursion may gain an arena's address only if it needs an arena.
  if (!has_only_slots && function->size > SMALL_TWIN && can_be_wrapped(function) &&
      !try_arena(planner, &all_in_arena, frame, owner)) {
    owner->entry = ENTRY_WRAPPED;
    return true;
  }
  *owner = lay_out(planner, estate, frame);
  owner->entry = ENTRY_TWINS;
  return true;
}

// Half a frame with no check is better than a whole one with.
static Owner plan_estate(Planner *planner, Estate *estate) {
  uint64_t frame = planner->options->max_frame;
  uint64_t room = unchecked_room(&planner->stack, estate->function);
  Owner owner;
  if (!is_enough(estate, room, frame) && plan_checked(planner, estate, room, &owner))
    return owner;
  if (room)
    return lay_out(planner, estate, room < frame ? room : frame);
  refuse_all(estate, reason_of(planner, estate, WHY_STACK_BOUND, 0));
  return (Owner){.function = estate->function};
}

static const Reason *ban_on(Planner *planner, const Estate *estate) {
  if (estate->function->left_alone)
    return estate->function->left_alone;
  if (shim_alloca_address_space(planner->analysis->module) != 0)
    return reason_of(planner, estate, WHY_UNSUPPORTED, 0);
  if (is_only_called_cold(&planner->estimates, estate->function))
    return reason_of(planner, estate, WHY_COLD, 0);
  if (planner->plan.owners.count >= planner->options->max_rewrites)
    return reason_of(planner, estate, WHY_MAX_REWRITES, planner->options->max_rewrites);
  return nullptr;
}

static void find_slots(const Planner *planner, Estate *estate) {
  Slot slot;
  each (object, estate->objects)
    if (estate->slots.count < MOST_SLOTS &&
        find_slot(planner->analysis, planner->options, estate->function, &estate->flow, *object,
                  &slot))
      push(planner->analysis->pool, estate->slots, slot);
}

// Returns the bytes that the function takes with no check.
static uint64_t plan_function(Planner *planner, Function *function) {
  const Analysis *analysis = planner->analysis;
  Estate estate = {.function = function,
                   .objects = objects_for(analysis, function),
                   .refusals =
                       pool_array(analysis->pool, const Reason *, function->unit->objects.count)};
  Owner owner = {.function = function};
  const Reason *ban = estate.objects.count ? ban_on(planner, &estate) : nullptr;
  if (ban) {
    refuse_all(&estate, ban);
  } else if (estate.objects.count) {
    estate.flow = flow_of(analysis->pool, function->value, &analysis->failing_blocks);
    find_slots(planner, &estate);
    owner = plan_estate(planner, &estate);
    find_releases(analysis->pool, &owner);
    if (owner.variant) {
      find_bypasses(&planner->destructors, &owner, &estate.flow);
      find_hot_redirects(analysis, owner.variant);
    }
    if (owner.bytes)
      owner.detour = detour_point(analysis, function, &estate.flow, estate.objects);
  }
  if (owner.bytes)
    push(analysis->pool, planner->plan.owners, owner);
  if (analysis->verdicts)
    judge_objects(analysis, &owner, estate.refusals);
  return owner.entry == ENTRY_UNCHECKED ? owner.bytes : 0;
}

Plan make_plan(const Analysis *analysis, const Options *options, bool has_runtime) {
  uint64_t size = FREE_CLONING;
  each (function, analysis->functions)
    size += (*function)->size;
  Planner planner = {
      .analysis = analysis,
      .options = options,
      .has_runtime = has_runtime,
      .variants = {.pool = analysis->pool, .budget = size * options->clone_budget / 100},
      .stack = stack_use_of(analysis),
      .destructors = {.analysis = analysis},
      .estimates = estimates_of(analysis,
                                (size / TWINS_SHARE + FREE_CLONING) * options->clone_budget / 100)};
  for (uint32_t first = 0, count; first < analysis->functions.count; first += count) {
    Function **members = &analysis->functions.at[first];
    count = cycle_length(analysis, first);
    uint64_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
      // Such a body is only there to be read: the function that runs is another.
      if (LLVMGetLinkage(members[i]->value) == LLVMAvailableExternallyLinkage)
        continue;
      if (members[i]->unit)
        taken += plan_function(&planner, members[i]);
      else if (analysis->verdicts)
        judge_calls(analysis, members[i]);
    }
    settle_stack(&planner.stack, members, count, taken);
  }
  share_clones(analysis, &planner.variants, &planner.plan);
  each (clone, planner.plan.clones)
    find_hot_redirects(analysis, *clone);
  return planner.plan;
}
