// What types and address arithmetic say about where in an object an access falls.
#ifndef UNHEAP_ANALYSE_LAYOUT_H
#define UNHEAP_ANALYSE_LAYOUT_H

#include "analyse/graph.h"

// Whether a value of this type is wide enough to hold a whole address.
bool can_carry(const Context *context, LLVMTypeRef type);
int32_t size_of(const Context *context, LLVMTypeRef type);
// Empty if the type is NULL or has no name.
const char *tbaa_name(LLVMMetadataRef type);
// The class that a TBAA tag gives. The tag may be NULL.
Access tagged_access(LLVMMetadataRef tag);
// The class of a load or a store of a value of `type`.
Access access_of(Context *context, LLVMValueRef instruction, LLVMTypeRef type);
// The constraint for a load or a store of `value`, without its operands.
Op access_op(Context *context, LLVMValueRef instruction, LLVMValueRef value, OpKind kind);

// Whether two accesses whose offsets may overlap really can. Tags are as in Op.
bool tags_may_meet(Context *context, LLVMMetadataRef a, LLVMMetadataRef b, bool is_offset_lost);

// The element size of a difference of two pointers into one array; else 0.
int64_t hinted_stride(const Context *context, LLVMValueRef value);
Range integer_range(const Context *context, LLVMValueRef integer);
// The offsets that one getelementptr adds.
Range gep_offset(const Context *context, LLVMValueRef gep);
// Follows constant offsets back to the pointer that they start from.
LLVMValueRef constant_base(const Context *context, LLVMValueRef pointer, int64_t *offset);

// witness.c

// Notes that a typed access shows `fact`, which is about the memory at some pointer.
void add_witness(Context *context, LLVMValueRef access, const void *fact);
// Whether every path to this use of that pointer has such an access, with no change of type since.
bool is_witnessed(const Context *context, const void *fact, LLVMValueRef user,
                  LLVMValueRef pointer);

// buffers.c

// Finds the addresses of small buffers in the module's functions.
void find_buffers(Context *context);
// A move that gives `pointer` its window, if `user` takes it for the start of a small buffer.
Position buffer_window(const Context *context, LLVMValueRef user, LLVMValueRef pointer);

// heads.c

// Finds the addresses of heads in the module's functions.
void find_heads(Context *context);
// A move that gives `pointer` its extent, if `user` takes it for a link to a head.
Position head_extent(const Context *context, LLVMValueRef user, LLVMValueRef pointer);

#endif
