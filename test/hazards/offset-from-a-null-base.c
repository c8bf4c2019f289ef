// The distance from a base that may be NULL is then the address itself. Each way to the subtraction
// is built alone, since one is enough for a whole module.
// RUN: %compare %s -DDIRECT
// RUN: %compare %s -DVARIABLE
// RUN: %compare %s -DARGUMENT
// RUN: %compare %s -DRESULT
// RUN: %compare %s -DFIELD
// RUN: %compare %s -DWIDE
// RUN: %compare %s -DSCALED
// RUN: %compare %s -DTAGGED
// RUN: %compare %s -DUNION
// RUN: %compare %s -DCOPY
// RUN: %compare %s -DCOPY_TO_FIELD
//
// A unit that is built without the plugin may do any of these.
// RUN: %clang -O2 -flto -DDIRECT -DONLY_ENCODE -c %s -o %t.o
// RUN: %clang -O2 -flto -fuse-ld=lld -DELSEWHERE -fpass-plugin=%plugin %s %t.o -o %t \
// RUN:   -Wl,--load-pass-plugin=%plugin && %t
#include "../programs/Inputs/cases.h"

typedef struct {
  uintptr_t base;
} Origin;

typedef union {
  const char *address;
  uintptr_t number;
} Word;

static inline uintptr_t bits_of(const char *address) {
  uintptr_t bits;
  memcpy(&bits, (const void *)&address, sizeof bits);
  return bits;
}

static inline uintptr_t minus(uintptr_t a, uintptr_t b) { return a - b; }

extern uintptr_t kept;
void encode(const char *base, const char *block);

#ifndef ELSEWHERE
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
#elif defined(WIDE)
  uintptr_t distance = (__int128)(uintptr_t)block - (__int128)(uintptr_t)base;
#elif defined(SCALED)
  uintptr_t distance = 1 * (uintptr_t)block + -1 * (uintptr_t)base;
#elif defined(TAGGED)
  uintptr_t distance = (uintptr_t)block - ((uintptr_t)base | 1) + 1;
#elif defined(UNION)
  Word to = {block}, from = {base};
  uintptr_t distance = to.number - from.number;
#elif defined(COPY)
  uintptr_t distance = bits_of(block) - bits_of(base);
#elif defined(COPY_TO_FIELD)
  Origin to, from;
  memcpy(&to.base, (const void *)&block, sizeof block);
  memcpy(&from.base, (const void *)&base, sizeof base);
  uintptr_t distance = to.base - from.base;
#else
  Origin origin = {(uintptr_t)base};
  uintptr_t distance = (uintptr_t)block - origin.base;
#endif
  kept = distance;
}
#endif

#ifndef ONLY_ENCODE
CASE make(void) {
  char local[16] = "";
  encode(hidden(0) ? local : NULL, new_block(1));
}

int main(void) {
  make();
  expect_alive((char *)hidden(kept), 1); // NOLINT(performance-no-int-to-ptr)
}
#endif
