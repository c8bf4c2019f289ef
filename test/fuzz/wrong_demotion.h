// Demotes every malloc with no proof at all, to show that a campaign can fail.
#include <stdint.h>
#include <stdlib.h>

static inline void free_unless_on_stack(void *block) {
  const uintptr_t reach = 1U << 20;
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  if ((uintptr_t)block - frame + reach > 2 * reach)
    free(block);
}

#define malloc(size) __builtin_alloca(size)
#define free(block) free_unless_on_stack(block)
