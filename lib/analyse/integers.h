// Integer arithmetic on addresses: which results are still pointers, and which reveal one.
#ifndef UNHEAP_ANALYSE_INTEGERS_H
#define UNHEAP_ANALYSE_INTEGERS_H

#include "analyse/graph.h"

// Whether the program itself treats this integer as an address.
bool is_address(Context *context, LLVMValueRef value);

// Whether the instruction only nudges an address, as in rounding it up or setting a tag bit. If so,
// gives the operand and how far the result may lie from it.
bool is_nudge(Context *context, LLVMValueRef instruction, LLVMValueRef *address, Range *distance);

enum { MOST_TERMS = 6 };

typedef struct {
  LLVMValueRef at[MOST_TERMS];
  int count; // more than MOST_TERMS if they did not fit
} Addresses;

// The addresses that a sum adds and subtracts.
typedef struct {
  Addresses plus, minus;
} Terms;

// Whether the instruction completes a sum that subtracts as many addresses as it adds, with any
// numbers along the way. The optimizer turns `(a - b) + (c - d)` into `(a + c) - (b + d)`.
bool is_difference(Context *context, LLVMValueRef instruction, Terms *terms);

// Whether anything but comparisons, alignment tests and differences comes of what `user` computes
// from `address`.
bool reveals_address(Context *context, LLVMValueRef user, LLVMValueRef address);
// Whether a difference is used as more than an offset or a length, right here.
bool reveals_difference(Context *context, LLVMValueRef difference);

// Where a sum of integers is only used as one, the optimizer may spell it as a getelementptr. That
// need not stay within its object, which matters if more than comparisons and differences come of
// it.
bool is_integer_sum(Context *context, LLVMValueRef gep);

// Whether the instruction keeps only bits that tell an alignment.
bool is_alignment_test(LLVMValueRef instruction);

#endif
