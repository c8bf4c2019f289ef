// The optimizer spells a sum of integers as an offset from one of them, which lands in another
// object. RUN: %compare %s
#include "../programs/Inputs/cases.h"

struct Block {
  char bytes[SIZE];
};

struct Relative {
  uintptr_t offset;

  void set(void *to) { offset = (uintptr_t)to - (uintptr_t)this; }
  void *get() const { return (void *)((uintptr_t)this + offset); }
};

NOINLINE uintptr_t handle_of(const Relative *relative, void *fallback, bool is_set) {
  void *pointer = fallback;
  if (is_set)
    pointer = relative->get();
  return (uintptr_t)pointer;
}

int main() {
  Relative relative;
  relative.set(filled(new Block, SIZE, 1));
  delete (Block *)handle_of(&relative, nullptr, hidden(1));
}
