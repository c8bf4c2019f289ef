#ifndef UNHEAP_SUPPORT_LINK_H
#define UNHEAP_SUPPORT_LINK_H

#include "support/ir.h"

// Links in the bodies that the module lacks and this bitcode has, and returns them.
Values link_bodies(Pool *pool, LLVMModuleRef module, const void *bitcode, size_t bytes);

#endif
