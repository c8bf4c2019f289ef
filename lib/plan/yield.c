#include "plan/yield.h"

#include "plan/entry.h"
#include "plan/variants.h"
#include "support/flow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  DEEPEST_ESTIMATE = 16, // calls; anything deeper counts as certain
  HIGHEST_PRICE = 2000,
};

static double object_yield(Estimates *estimates, const Object *object, int depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_ESTIMATE
static double port_yield(Estimates *estimates, const Function *function, uint32_t port, int depth) {
  // The estimate for a cycle would count only its first round.
  if (depth == DEEPEST_ESTIMATE || function->cycle)
    return 1;
  double *yield = map_get(&estimates->yields, key_of(function), port).pointer;
  if (yield)
    return *yield;
  yield = pool_array(estimates->analysis->pool, double, 1);
  for (uint32_t i = 0; i < function->unit->objects.count; i++)
    if (function->ports[i] == (int32_t)port)
      *yield += object_yield(estimates, &function->unit->objects.at[i], depth + 1);
  map_at(estimates->analysis->pool, &estimates->yields, key_of(function), port)->pointer = yield;
  return *yield;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_ESTIMATE
static double object_yield(Estimates *estimates, const Object *object, int depth) {
  double calls =
      shim_frequency(estimates->analysis->host, LLVMGetInstructionParent(object->call->at));
  const Function *maker = object->callee->function;
  return maker ? calls * port_yield(estimates, maker, object->port, depth) : calls;
}

static double twin_price(Estimates *estimates, const Function *function, Indices objects) {
  const char *section = LLVMGetSection(function->value);
  if (section && strcmp(section, ".text.startup") == 0)
    return INFINITY;
  double blocks = 0;
  each (object, objects)
    blocks += object_yield(estimates, &function->unit->objects.at[*object], 0);
  return blocks > 0 ? function->size / blocks : INFINITY;
}

bool are_twins_worthwhile(Estimates *estimates, const Function *function, Indices objects) {
  return function->size <= SMALL_TWIN ||
         twin_price(estimates, function, objects) < estimates->highest_price;
}

typedef struct {
  double price;
  uint32_t size;
} Offer;

static int by_price(const void *a, const void *b) {
  double first = ((const Offer *)a)->price, second = ((const Offer *)b)->price;
  return (first > second) - (first < second);
}

Estimates estimates_of(const Analysis *analysis, uint64_t budget) {
  Estimates estimates = {.analysis = analysis, .highest_price = HIGHEST_PRICE};
  Vec(Offer) offers = {};
  each (function, analysis->functions)
    if ((*function)->unit && !can_grow(*function) && (*function)->size > SMALL_TWIN)
      push(analysis->pool, offers,
           (Offer){twin_price(&estimates, *function, objects_for(analysis, *function)),
                   (*function)->size});
  if (offers.count)
    qsort(offers.at, offers.count, sizeof(Offer), by_price);
  each (offer, offers) {
    if (offer->price >= estimates.highest_price)
      break;
    if (offer->size > budget)
      estimates.highest_price = offer->price;
    else
      budget -= offer->size;
  }
  return estimates;
}

static bool is_in_cold_block(Estimates *estimates, LLVMValueRef call) {
  Pool *pool = estimates->analysis->pool;
  MapValue *known = map_at(pool, &estimates->flows, key_of(ir_function_of(call)), 0);
  if (!known->pointer) {
    Flow flow = flow_of(pool, ir_function_of(call), &estimates->analysis->failing_blocks);
    known->pointer = pool_copy(pool, &flow, sizeof flow);
  }
  return flow_at(known->pointer, LLVMGetInstructionParent(call)).is_cold;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_ESTIMATE
static bool is_cold_within(Estimates *estimates, LLVMValueRef function, int depth) {
  enum { UNSEEN, WARM, COLD };
  Pool *pool = estimates->analysis->pool;
  MapValue *known = map_at(pool, &estimates->coldness, key_of(function), 0);
  if (known->number != UNSEEN)
    return known->number == COLD;
  known->number = WARM;
  if (depth == DEEPEST_ESTIMATE || !ir_is_discardable(function) || !LLVMGetFirstUse(function) ||
      shim_is_address_taken(function))
    return false;
  each_use (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!ir_is_call(call) || (!is_in_cold_block(estimates, call) &&
                              !is_cold_within(estimates, ir_function_of(call), depth + 1)))
      return false;
  }
  map_at(pool, &estimates->coldness, key_of(function), 0)->number = COLD;
  return true;
}

bool is_only_called_cold(Estimates *estimates, const Function *function) {
  return is_cold_within(estimates, function->value, 0);
}
