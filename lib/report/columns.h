// Debug info keeps only the line of a variable once the optimizer has run. This keeps its column.
#ifndef UNHEAP_REPORT_COLUMNS_H
#define UNHEAP_REPORT_COLUMNS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

// If remarks are wanted, notes the columns in named metadata. Only the first call does anything.
void note_columns(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
