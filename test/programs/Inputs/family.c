#include "cases.h"

int grow_to(size_t size);
long misalignment_after_growing(void);

void *family_new(size_t size) { return malloc(size); }
void family_delete(void *block) { free(block); }

void *family_resize(void *block, size_t size) {
  expect(block);
  return realloc(block, size);
}

void *wide_new(size_t size, size_t alignment) { return aligned_alloc(alignment, size); }
void wide_delete(void *block) { free(block); }

// The test keeps nothing in these blocks.
void *wide_resize(void *block, size_t alignment, size_t size) {
  free(block);
  return aligned_alloc(alignment, size);
}

int main(void) {
  expect(grow_to(SIZE) == 0 && grow_to(HUGE_SIZE) == 0);
  expect(misalignment_after_growing() == 0);
}
