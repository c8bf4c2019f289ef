// Ways to turn an address into a number that optimized IR no longer shows. unheap_prepare notes for
// the whole module whether its source has them. With no note, it may.
#ifndef UNHEAP_ANALYSE_CASTS_H
#define UNHEAP_ANALYSE_CASTS_H

#include "support/ir.h"

void note_casts(Pool *pool, LLVMModuleRef module);
// Two pointers that are subtracted are both NULL or both not. Two integers that were cast from
// pointers need not be, and the optimizer spells both alike.
bool may_subtract_casts(LLVMModuleRef module);
// A memcpy or a bit cast gives bytes another type. The optimizer may erase the copy, and leave one
// object that is accessed with both types.
bool may_retype_memory(LLVMModuleRef module);

#endif
