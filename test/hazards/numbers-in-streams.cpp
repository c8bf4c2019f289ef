// An address goes into a stream as a number, and one comes out of it.
// RUN: %compare %s -DWRITTEN
// RUN: %compare %s -fno-strict-aliasing
#include "../programs/Inputs/cases.h"

#include <sstream>

static std::stringstream text;

#ifdef WRITTEN
CASE write_address() { text << reinterpret_cast<uintptr_t>(new_block(1)); }

int main() {
  write_address();
  uintptr_t address;
  text >> address;
  expect_alive(reinterpret_cast<char *>(address), 1);
}
#else
static char *kept;

CASE store_at_address_read() {
  uintptr_t address;
  text >> address;
  *reinterpret_cast<char **>(address) = new_block(1);
}

int main() {
  text << reinterpret_cast<uintptr_t>(&kept);
  store_at_address_read();
  expect_alive(kept, 1);
}
#endif
