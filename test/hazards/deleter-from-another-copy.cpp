// Another unit's copy of a function wins, and stores its own address for the same deleter.
// RUN: g++ -O0 -DMAIN -DLAMBDA -c %s -o %t.o
// RUN: %clangxx -O2 -DLAMBDA -fpass-plugin=%plugin %t.o %s -o %t && %t
//
// RUN: %clangxx -O2 -fPIC -shared -fpass-plugin=%plugin %s -o %t.so
// RUN: %clangxx -O2 -DMAIN -fvisibility-inlines-hidden %s %t.so -o %t && %t
#include "../programs/Inputs/cases.h"

template <class Tag> struct Box {
  char *block = nullptr;
  void (*deleter)(char *);

  NOINLINE Box();
  static void drop(char *block) { free(block); }
};

template <class Tag> Box<Tag>::Box() {
#ifdef LAMBDA
  deleter = [](char *block) { free(block); };
#else
  deleter = drop;
#endif
}

void use();

#ifdef MAIN
int main() {
  Box<int> box;
  box.deleter(box.block);
  use();
}
#else
void use() {
  Box<int> box;
  box.block = new_block(1);
  box.deleter(box.block);
}
#endif
