// A cast of `this` directly follows the other cast, as in a difference of two pointers.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

struct Node {
  NOINLINE uintptr_t distance_to(const void *other) const {
    return (uintptr_t)other - (uintptr_t)this;
  }
};

uintptr_t kept;

CASE make() {
  char local[16] = "";
  kept = ((Node *)new_block(1))->distance_to(hidden(0) ? local : nullptr);
}

int main() {
  make();
  expect_alive((char *)-kept, 1);
}
