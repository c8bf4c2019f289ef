// A block on the stack is usually small, and then calling the library costs more than the work.
// Each size is covered by two moves that may overlap.
#include "runtime/runtime.h"

#define MOVE_ENDS(move, from_start, from_end, width)                                               \
  (move(to, from_start, width), move(to + size - (width), from_end, width))
#define COPY_ENDS(width) MOVE_ENDS(__builtin_memcpy, from, from + size - (width), width)
#define FILL_ENDS(width) MOVE_ENDS(__builtin_memset, byte, byte, width)

void __unheap_copy(char *to, const char *from, size_t size) {
  if (size - 8 <= 8)
    COPY_ENDS(8);
  else if (size - 16 <= 16)
    COPY_ENDS(16);
  else if (size - 4 <= 4)
    COPY_ENDS(4);
  else
    __builtin_memcpy(to, from, size);
}

void __unheap_fill(char *to, size_t byte, size_t size) {
  if (size - 16 <= 16)
    FILL_ENDS(16);
  else if (size - 8 <= 8)
    FILL_ENDS(8);
  else
    __builtin_memset(to, byte, size);
}
