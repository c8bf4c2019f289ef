// The distance from a base that may be NULL is then the address itself. Each way to the subtraction
// is built alone, since one is enough for a whole module.
// RUN: %compare %s -DDIRECT
// RUN: %compare %s -DVARIABLE
// RUN: %compare %s -DARGUMENT
// RUN: %compare %s -DRESULT
// RUN: %compare %s -DFIELD
#include "../programs/Inputs/cases.h"

typedef struct {
  uintptr_t base;
} Origin;

static inline uintptr_t minus(uintptr_t a, uintptr_t b) { return a - b; }
static inline uintptr_t number_of(const char *address) { return (uintptr_t)address; }

uintptr_t kept;

NOINLINE void encode(const char *base, const char *block) {
#if defined(DIRECT)
  uintptr_t distance = (uintptr_t)block - (uintptr_t)base;
#elif defined(VARIABLE)
  uintptr_t origin = (uintptr_t)base, distance = (uintptr_t)block - origin;
#elif defined(ARGUMENT)
  uintptr_t distance = minus((uintptr_t)block, (uintptr_t)base);
#elif defined(RESULT)
  uintptr_t distance = (uintptr_t)block - number_of(base);
#else
  Origin origin = {(uintptr_t)base};
  uintptr_t distance = (uintptr_t)block - origin.base;
#endif
  kept = distance;
}

CASE make(void) {
  char local[16] = "";
  encode(hidden(0) ? local : NULL, new_block(1));
}

int main(void) {
  make();
  expect_alive((char *)kept, 1); // NOLINT(performance-no-int-to-ptr)
}
