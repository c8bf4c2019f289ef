#include "plan/variants.h"

bool is_owned_by(const Function *function, uint32_t object) {
  const Object *block = &function->unit->objects.at[object];
  return block->call && !block->reason && !function->outlives[object];
}

bool is_for(const Analysis *analysis, const Function *function, uint32_t object) {
  if (!is_owned_by(function, object))
    return false;
  const Function *maker =
      function_of(analysis, ir_function_of(function->unit->objects.at[object].call->at));
  if (maker == function)
    return true;
  // In a cycle, the object comes up through a callee.
  each (callee, function->callees)
    if ((*callee)->unit == function->unit && (*callee)->outlives[object] && maker->outlives[object])
      return true;
  return false;
}

Indices objects_for(const Analysis *analysis, const Function *function) {
  Indices objects = {};
  for (uint32_t i = 0; i < function->unit->objects.count; i++)
    if (is_for(analysis, function, i))
      push(analysis->pool, objects, i);
  return objects;
}

static bool any_in_arena(const Variant *variant, Indices objects) {
  each (object, objects)
    if (variant->in_arena[*object])
      return true;
  return false;
}

static bool touches_arena(const Variant *variant, const Callee *callee) {
  for (uint32_t port = 0; port < callee->port_count; port++)
    if (any_in_arena(variant, callee->ports[port]))
      return true;
  return false;
}

// Whether some target of an indirect call, or of those that the targets make, deals with the arena.
static bool leads_to_arena(Pool *pool, const Variant *variant, const Call *call) {
  Vec(const Call *) calls = {};
  Map seen = {};
  push(pool, calls, call);
  while (calls.count) {
    call = pop(calls);
    if (call->deferred != NONE && variant->resolvers[call->deferred].variant)
      return true;
    each (callee, call->callees) {
      if (touches_arena(variant, *callee))
        return true;
      each (inner, (*callee)->deferred)
        if (!map_at(pool, &seen, key_of(*inner), 0)->number++)
          push(pool, calls, *inner);
    }
  }
  return false;
}

static Resolver resolver_for(const Variant *variant, const Call *call) {
  return call->deferred == NONE ? (Resolver){variant, call} : variant->resolvers[call->deferred];
}

// The variant of a callee of `caller`, or NULL if the original will do.
static Variant *callee_variant(Variants *variants, const Variant *caller, const Callee *callee) {
  Function *function = callee->function;
  const Unit *unit = function->unit;
  bool is_member = !callee->ports, is_needed = false;
  if (!is_member && !callee->deferred.count && !touches_arena(caller, callee))
    return nullptr;

  // One run of bytes, to serve as the key: the resolvers, with the function first, then the flags.
  size_t bytes = (1 + unit->deferred_count) * sizeof(Resolver) + unit->objects.count;
  void **key = (void **)pool_alloc(variants->pool, bytes);
  *key = function;
  Resolver *resolvers = (Resolver *)key + 1;
  bool *in_arena = (bool *)(resolvers + unit->deferred_count);
  for (uint32_t i = 0; i < unit->deferred_count; i++) {
    const Call *call = is_member ? nullptr : callee->deferred.at[function->deferred[i]];
    if (is_member)
      resolvers[i] = caller->resolvers[i];
    else if (leads_to_arena(variants->pool, caller, call))
      resolvers[i] = resolver_for(caller, call);
    is_needed |= resolvers[i].variant != nullptr;
  }
  for (uint32_t i = 0; i < unit->objects.count; i++) {
    int32_t port = function->ports[i];
    bool is_lent = is_member ? caller->in_arena[i] && function->outlives[i]
                             : port != NONE && any_in_arena(caller, callee->ports[port]);
    in_arena[i] = is_lent || is_owned_by(function, i);
    is_needed |= is_lent;
  }
  if (!is_needed)
    return nullptr;
  MapValue *known = map_at_bytes(variants->pool, &variants->known, (const void *)key, bytes);
  if (!known->pointer)
    known->pointer = pool_new(variants->pool, Variant, .function = function, .in_arena = in_arena,
                              .resolvers = resolvers);
  return known->pointer;
}

static void expand(Variants *variants, Variant *variant) {
  variant->is_expanded = true;
  each (call, variant->function->calls) {
    Resolver resolver = resolver_for(variant, *call);
    if (!resolver.variant)
      continue;
    each (callee, resolver.call->callees) {
      Variant *clone =
          (*callee)->model ? nullptr : callee_variant(variants, resolver.variant, *callee);
      if (clone || ((*callee)->model && touches_arena(resolver.variant, *callee)))
        push(variants->pool, variant->redirects,
             (Redirect){.call = (*call)->instruction, .callee = *callee, .variant = clone});
    }
  }
}

Variant *owner_variant(Variants *variants, Function *function, bool *in_arena) {
  Variant *variant =
      pool_new(variants->pool, Variant, .function = function, .in_arena = in_arena,
               .resolvers = pool_array(variants->pool, Resolver, function->unit->deferred_count));
  expand(variants, variant);
  return variant;
}

bool adopt_clones(Variants *variants, Variant *owner) {
  uint32_t first = variants->used.count, visit = ++variants->visits;
  uint64_t size = 0;
  for (uint32_t next = first; size <= variants->budget; owner = variants->used.at[next++]) {
    if (!owner->is_expanded)
      expand(variants, owner);
    each (redirect, owner->redirects) {
      Variant *clone = redirect->variant;
      if (!clone || clone->is_used || clone->visit == visit)
        continue;
      clone->visit = visit;
      size += clone->function->size;
      push(variants->pool, variants->used, clone);
    }
    if (next == variants->used.count)
      break;
  }
  if (size > variants->budget) {
    variants->used.count = first;
    return false;
  }
  variants->budget -= size;
  for (uint32_t i = first; i < variants->used.count; i++)
    variants->used.at[i]->is_used = true;
  return true;
}

// Splits the classes of variants by what their calls go to. Returns how many there are then.
static uint32_t refine(const Variants *variants, Pool *pool) {
  Map classes = {};
  uint32_t *refined = pool_array(pool, uint32_t, variants->used.count);
  Vec(uint64_t) key = {};
  for (uint32_t i = 0; i < variants->used.count; i++) {
    const Variant *variant = variants->used.at[i];
    key.count = 0;
    push(pool, key, key_of(variant->function));
    each (redirect, variant->redirects) {
      push(pool, key, key_of(redirect->call));
      push(pool, key, key_of(redirect->callee->value));
      push(pool, key, redirect->variant ? redirect->variant->clone : 0);
    }
    MapValue *class = map_at_bytes(pool, &classes, key.at, key.count * sizeof *key.at);
    if (!class->number)
      class->number = classes.count;
    refined[i] = (uint32_t)class->number - 1;
  }
  for (uint32_t i = 0; i < variants->used.count; i++)
    variants->used.at[i]->clone = refined[i];
  return classes.count;
}

static void order_callees_first(const Analysis *analysis, Variants *variants) {
  typedef Vec(Variant *) Group;
  Map groups = {};
  each (variant, variants->used) {
    MapValue *group = map_at(variants->pool, &groups, key_of((*variant)->function), 0);
    if (!group->pointer)
      group->pointer = pool_array(variants->pool, Group, 1);
    push(variants->pool, *(Group *)group->pointer, *variant);
  }
  variants->used.count = 0;
  each (function, analysis->functions) {
    const Group *group = map_get(&groups, key_of(*function), 0).pointer;
    if (group)
      each (variant, *group)
        push(variants->pool, variants->used, *variant);
  }
}

// Variants start out as one class, which is split until each behaves as one, cycles included.
void share_clones(const Analysis *analysis, Variants *variants, Plan *plan) {
  order_callees_first(analysis, variants);
  for (uint32_t before = 0, after = 1; after > before;) {
    Pool scratch = {};
    before = after;
    after = refine(variants, &scratch);
    pool_release(&scratch);
  }
  each (variant, variants->used)
    if ((*variant)->clone == plan->clones.count)
      push(variants->pool, plan->clones, *variant);
}
