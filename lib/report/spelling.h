// Instructions written back as the expressions they came from, as far as the IR allows.
#ifndef UNHEAP_REPORT_SPELLING_H
#define UNHEAP_REPORT_SPELLING_H

#include "models/model.h"
#include "report/source.h"

// "malloc(16)", "malloc(n * 4)", "calloc(4096)", "new Point".
const char *spell_allocation(Source *source, LLVMValueRef call, const Model *allocator);
// "keep(p, 1)", "b->value = p", "return p"; "..." stands for what has no name.
const char *spell_instruction(Source *source, LLVMValueRef instruction);
// The name of the object that a store writes to, or NULL.
const char *spell_holder(Source *source, LLVMValueRef store);

#endif
