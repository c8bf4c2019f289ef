// Two pointers that are subtracted are both NULL or both not. Two integers that were cast from
// pointers need not be. Optimized IR spells both alike, so unheap_prepare notes for the whole
// module whether its source has the second kind.
#ifndef UNHEAP_ANALYSE_CASTS_H
#define UNHEAP_ANALYSE_CASTS_H

#include "support/ir.h"

void note_casts(Pool *pool, LLVMModuleRef module);
// Also true if there is no note.
bool may_subtract_casts(Pool *pool, LLVMModuleRef module);

#endif
