#include "cases.h"

int grow_to(size_t size);

void *family_new(size_t size) { return malloc(size); }
void family_delete(void *block) { free(block); }

void *family_resize(void *block, size_t size) {
  expect(block);
  return realloc(block, size);
}

int main(void) { expect(grow_to(SIZE) == 0 && grow_to(HUGE_SIZE) == 0); }
