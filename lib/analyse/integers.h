// Integer arithmetic on addresses: which results are still pointers, and which reveal one.
#ifndef UNHEAP_ANALYSE_INTEGERS_H
#define UNHEAP_ANALYSE_INTEGERS_H

#include "analyse/graph.h"

// Whether the program itself treats this integer as an address.
bool is_address(Context *context, LLVMValueRef value);

// Whether the instruction only nudges an address, as in rounding it up or setting a tag bit. If so,
// gives the operand and how far the result may lie from it.
bool is_nudge(Context *context, LLVMValueRef instruction, LLVMValueRef *address, Range *distance);

// Whether the instruction completes `plus - minus`, with any numbers added along the way.
bool is_difference(Context *context, LLVMValueRef instruction, LLVMValueRef *plus,
                   LLVMValueRef *minus);

// Whether anything but comparisons, alignment tests and differences comes of what `user` computes
// from `address`.
bool reveals_address(Context *context, LLVMValueRef user, LLVMValueRef address);
// Whether a difference is used as more than an offset or a length, right here.
bool reveals_difference(Context *context, LLVMValueRef difference);

// Whether the instruction keeps only bits that tell an alignment.
bool is_alignment_test(LLVMValueRef instruction);

#endif
