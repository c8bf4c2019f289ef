// A block on the stack is usually small, and then calling the library costs more than the work.
// Each size is covered by two moves that may overlap.
#include "runtime/runtime.h"

#define COPY_ENDS(width)                                                                           \
  do {                                                                                             \
    char first[width], last[width];                                                                \
    __builtin_memcpy(first, from, width);                                                          \
    __builtin_memcpy(last, from + size - (width), width);                                          \
    __builtin_memcpy(to, first, width);                                                            \
    __builtin_memcpy(to + size - (width), last, width);                                            \
  } while (0)
#define FILL_ENDS(width)                                                                           \
  (__builtin_memset(to, byte, width), __builtin_memset(to + size - (width), byte, width))

void __unheap_copy(char *to, const char *from, size_t size) {
  if (size - 8 <= 8)
    COPY_ENDS(8);
  else if (size - 16 <= 16)
    COPY_ENDS(16);
  else if (size - 4 <= 4)
    COPY_ENDS(4);
  else
    __builtin_memmove(to, from, size);
}

void __unheap_fill(char *to, size_t byte, size_t size) {
  if (size - 16 <= 16)
    FILL_ENDS(16);
  else if (size - 8 <= 8)
    FILL_ENDS(8);
  else
    __builtin_memset(to, byte, size);
}

// memset's masked stores would also stall the loads that follow. The four here may coincide.
void __unheap_zero(char *to, size_t size, size_t room) {
  enum { CELL = ARENA_ALIGNMENT };
  if (size > 4 * CELL) {
    __builtin_memset(to, 0, size);
    return;
  }
  size_t last = room > 4 * CELL ? 3 * CELL : room - 1;
  __builtin_memset(to, 0, CELL);
  __builtin_memset(to + (last / 2 & CELL), 0, CELL);
  __builtin_memset(to + (last & 2 * CELL), 0, CELL);
  __builtin_memset(to + (last & 3 * CELL), 0, CELL);
}
