// libstdc++ keeps most of std::string in its shared library, where it allocates out of sight. The
// plugin carries the same code as bitcode, and lends it to the module for the length of the pass.
#ifndef UNHEAP_ANALYSE_BORROW_H
#define UNHEAP_ANALYSE_BORROW_H

#include "support/ir.h"

// Returns the names of the functions that now have a borrowed body.
typedef Vec(const char *) Borrowed;
Borrowed borrow_bodies(Pool *pool, LLVMModuleRef module);
void return_bodies(LLVMModuleRef module, Borrowed borrowed);

#endif
