// The library's code has the function's local address, and its table has the program's.
// RUN: %clang -O2 -fPIC -fno-semantic-interposition -shared -fpass-plugin=%plugin %s -o %t.so
// RUN: %clang -O2 -DMAIN -fno-pie -no-pie %s %t.so -o %t && %t
#include "../programs/Inputs/cases.h"

typedef struct {
  void (*dispose)(char *);
} Operations;

void drop(char *block);
void use(void);

#ifdef MAIN
void (*volatile hook)(char *);

int main(void) {
  hook = drop;
  use();
}
#else
void drop(char *block) { free(block); }

NOINLINE void consume(const Operations *operations, char *block) {
  expect(holds(block, SIZE, 1));
  operations->dispose(block);
}

void use(void) {
  static const Operations operations = {drop};
  consume(&operations, new_block(1));
}
#endif
