// libstdc++ keeps most of std::string in its shared library, where it allocates out of sight. The
// plugin carries the same code as bitcode, and lends it to the module for the length of the pass.
#ifndef UNHEAP_ANALYSE_BORROW_H
#define UNHEAP_ANALYSE_BORROW_H

#include "support/ir.h"

// Returns the names of the functions that now have a borrowed body.
typedef Vec(const char *) Borrowed;
Borrowed borrow_bodies(Pool *pool, LLVMModuleRef module);
// Other flags or headers give the program's own strings another TBAA type, which would not alias
// this one. Call this before any borrowed code is inlined.
void forget_borrowed_types(LLVMModuleRef module, Borrowed borrowed);
void return_bodies(LLVMModuleRef module, Borrowed borrowed);

#endif
