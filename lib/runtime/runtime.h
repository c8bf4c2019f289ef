// The code that ends up in users' programs. It is compiled to bitcode for each supported target and
// embedded in the plugin. It never calls an allocator: the rewriter keeps the program's own call as
// the fallback.
#ifndef UNHEAP_RUNTIME_RUNTIME_H
#define UNHEAP_RUNTIME_RUNTIME_H

#include <stddef.h>

enum {
  ARENA_ALIGNMENT = 16,
  SMALLEST_ARENA = 256,
  LARGEST_ARENA = 32 << 10,
  UNCHECKED_STACK_BYTES = 4 << 10, // what any one chain of calls may hold without asking
};

// An arena lies at the start of its own buffer.
typedef struct Arena Arena;

// Makes an arena of a buffer. `bytes` is a multiple of ARENA_ALIGNMENT.
void __unheap_open(Arena *arena, size_t bytes);
// An arena that never has room and holds no block. Nothing writes to it, so threads share it.
Arena *__unheap_empty(void);

// A block, or NULL if `size` is 0 or there is no room.
void *__unheap_take(Arena *arena, size_t size);
// Its two halves. The first makes no call, and gives NULL for whatever it leaves to the second.
void *__unheap_take_quickly(Arena *arena, size_t size);
void *__unheap_take_slowly(Arena *arena, size_t size);
// The same for any `alignment`; NULL if that is not a power of two.
void *__unheap_take_aligned(Arena *arena, size_t size, size_t alignment);
// Releases `block` and returns true if it lies in the arena.
bool __unheap_give(Arena *arena, void *block);
bool __unheap_holds(const Arena *arena, const void *block);
// Whether it has ever refused a request, so that some of its owner's blocks may be on the heap.
bool __unheap_has_spilled(const Arena *arena);
// The bytes of the header and of the live blocks. It walks them all.
size_t __unheap_used(const Arena *arena);
// Resizes a block that the arena holds, in place if it can. NULL, with the block untouched, if
// `size` is 0 or there is no room.
void *__unheap_resize(Arena *arena, void *block, size_t size);
// The quick case of that, for any block: grows the newest one in place, or returns false.
bool __unheap_extend(Arena *arena, void *block, size_t size);
// Copies what fits of a block that the arena holds into `size` bytes at `to`, and releases it.
void __unheap_move_out(Arena *arena, void *block, void *to, size_t size);

// memmove and memset, quicker for a few bytes.
void __unheap_copy(char *to, const char *from, size_t size);
void __unheap_fill(char *to, size_t byte, size_t size);
// Clears `size` bytes, and perhaps more of the whole cells that `room` bytes take. `room` is not 0.
void __unheap_zero(char *to, size_t size, size_t room);

// Whether a new frame, just below the caller's, may hold `bytes` of buffers.
bool __unheap_may_enter(size_t bytes);
// Brackets the life of such a frame. `buffer` is the address of one of its buffers. An exception or
// a longjmp may skip the second call.
void __unheap_enter(const void *buffer, size_t bytes);
void __unheap_leave(const void *buffer);
// Enters and opens, or gives the empty arena if `bytes` is 0; and leaves, unless it did that.
Arena *__unheap_claim(void *buffer, size_t bytes);
void __unheap_release(Arena *arena);

// Passes an arena to a function that has no parameter for it, and that is called next.
void __unheap_hand_over(Arena *arena);
Arena *__unheap_take_over(void);

// In checked mode, gives a block on the stack the name `names[row]`, for the sanitizer's reports.
void __unheap_name_block(bool is_on_stack, const void *block, size_t size, const char *const *names,
                         size_t row);
// Claim and release for a buffer on the sanitizer's fake stack. `frame` is on the real one.
Arena *__unheap_claim_at(void *buffer, size_t bytes, const void *frame);
void __unheap_release_at(Arena *arena, const void *frame);

// All modules of a process share this. Change the suffix whenever its layout or meaning changes.
#define UNHEAP_THREAD_STATE "__unheap_thread_v1"

// A module that switches stacks defines this weakly, and then no frame may enter.
#define UNHEAP_FIBER_MARK "__unheap_uses_fibers"

#endif
