// Works out the clones that an arena needs, from its owner down.
#ifndef UNHEAP_PLAN_VARIANTS_H
#define UNHEAP_PLAN_VARIANTS_H

#include "plan/plan.h"

typedef struct {
  Pool *pool;
  Map known;
  Vec(Variant *) used;
  uint64_t budget; // instructions that may still be cloned
  uint32_t visits;
} Variants;

// Whether the object is a block that is free to move, and dead when the function has left.
bool is_owned_by(const Function *function, uint32_t object);
// Whether, what is more, no function further in could own it in this one's place.
bool is_for(const Analysis *analysis, const Function *function, uint32_t object);
Indices objects_for(const Analysis *analysis, const Function *function);
// An owner's own variant, with its redirects.
Variant *owner_variant(Variants *variants, Function *function, bool *in_arena);
// Takes on all the clones that it leads to. Returns false, and takes none, if they are too large.
bool adopt_clones(Variants *variants, Variant *owner);
// Lists one of each kind of used variant in the plan, and numbers them all.
void share_clones(const Analysis *analysis, Variants *variants, Plan *plan);

#endif
