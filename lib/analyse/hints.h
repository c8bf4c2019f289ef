// Facts that the front end states and the optimizer erases. unheap_prepare notes them as metadata.
#ifndef UNHEAP_ANALYSE_HINTS_H
#define UNHEAP_ANALYSE_HINTS_H

// On a `sub` that is a difference of two pointers into one array: the size of an element. It is
// spelt as a `noalias` scope, which means nothing there, in a domain of this name. Metadata of a
// kind of our own would be dropped whenever two equal differences become one.
#define STRIDE_HINT "unheap.stride"

// On a load or a store of an element of an array member, unless that is last and not of numbers:
// the struct's TBAA type, and a list of the member's offset and the types that have such structs in
// an array, as in `outer->items[i].name[k]`. TBAA itself says nothing of that.
#define MEMBER_HINT "unheap.member"

// On a memcpy, memmove or memset from the start of an array that is not its struct's last member:
// the array's size.
#define LENGTH_HINT "unheap.length"

// On a store to the only member of a struct, in a function that is only ever given the first member
// of one other struct: a TBAA tag that names the outer one. Zeroing a string's length may be folded
// into a memset, and then this store is all that shows the string.
#define OUTER_HINT "unheap.outer"

// Named metadata with a (TBAA struct type, offset, size) for each struct that may end in a small
// buffer: an array of bytes or a union, after an integer. Anywhere else, its address could also
// mean "the rest of the struct" or "the end of the array before". TBAA does not give the sizes of
// arrays, so two structs may share a type. Any other array in that place is therefore noted too, as
// size 0. A last member that is a single pointer counts too, if the struct itself points to it, as
// a hash table may to its only bucket.
#define BUFFER_HINTS "unheap.buffers"

#endif
