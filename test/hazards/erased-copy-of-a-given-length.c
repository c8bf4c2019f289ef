// The source has no copy of a constant length, but the optimizer finds one and erases it.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

typedef struct {
  char *data;
  size_t length, room;
} Text;

typedef struct {
  uintptr_t first, second, third;
} Words;

uintptr_t kept;

static void copy(void *to, const void *from, size_t size) { memcpy(to, from, size); }

NOINLINE Text make_text(void) { return (Text){new_block(1), 1, SIZE}; }
NOINLINE void post(const Words *words) { kept = words->first; }

CASE make(void) {
  Text text = make_text();
  Words words;
  copy(&words, &text, sizeof words);
  post(&words);
}

int main(void) {
  make();
  expect_alive((char *)kept, 1); // NOLINT(performance-no-int-to-ptr)
}
