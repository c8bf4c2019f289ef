// A program may promise that plain `new` aligns to more than 16 bytes.
// RUN: %clangxx -O2 -fnew-alignment=64 -DOPERATOR -c %s -o %t.o
// RUN: %clangxx -O2 -fnew-alignment=64 -fpass-plugin=%plugin %s %t.o -o %t && %t
#include "../programs/Inputs/cases.h"

#ifdef OPERATOR
void *operator new(size_t size) { return aligned_alloc(64, (size + 64) & -64); }
void operator delete(void *block) noexcept { free(block); }
#else
struct alignas(64) Zeroed {
  float lanes[16];
};

struct alignas(64) Built {
  NOINLINE Built() { expect(is_aligned(this, alignof(Built))); }
};

NOINLINE char *make_small() { return filled(new char[8], 8, 1); }
NOINLINE Zeroed *make_zeroed() { return new Zeroed(); }
NOINLINE Built *make_built() { return new Built; }

int main() {
  for (int i = 0; i < 4; i++) {
    make_small();
    expect(is_aligned(make_zeroed(), alignof(Zeroed)));
    make_built();
  }
}
#endif
