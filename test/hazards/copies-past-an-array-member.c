// A constant length, or a loop over the whole struct, is not held to the array that it starts in.
// RUN: %compare %s -DCONSTANT_LENGTH
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

typedef struct Item {
  char name[24];
  char *block;
} Item;

Item saved;

NOINLINE void set_block(Item *item, char *block) { item->block = block; }

NOINLINE void save(const Item *item) {
#ifdef CONSTANT_LENGTH
  memcpy(&saved, item->name, sizeof *item);
#else
  for (size_t i = 0, size = hidden(sizeof *item); i < size; i++)
    ((volatile char *)&saved)[i] = ((const char *)item)[i];
#endif
}

CASE make(void) {
  Item item = {"name"};
  set_block(&item, new_block(1));
  save(&item);
}

int main(void) {
  make();
  expect_alive(saved.block, 1);
}
