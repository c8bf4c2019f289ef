// Exceptions and longjmps skip the exits of owners. A thread still gets its buffers afterwards.
// RUN: %clangxx -O2 -fpass-plugin=%plugin %s -o %t && %t | FileCheck %s
// CHECK: exceptions: 400000 of 400000 blocks on the stack
// CHECK: longjmps: 400000 of 400000 blocks on the stack
// CHECK: afterwards: 4 of 4 blocks on the stack
// CHECK: far below: 4 of 4 blocks on the stack
#include "../programs/Inputs/cases.h"

#include <csetjmp>
#include <pthread.h>

enum { EXITS = 100000, OWNERS = 4, STACK_BYTES = 1 << 20 };

alignas(4096) static char stack[STACK_BYTES];
static volatile uintptr_t low, high;
static long blocks, on_stack;
static std::jmp_buf outside;

// Each block leaks if it is on the heap, since nothing here catches.
CASE owner(int left, void (*leave)()) {
  char *block = filled(malloc(hidden(SIZE)), SIZE, 1);
  blocks++;
  on_stack += reinterpret_cast<uintptr_t>(block) > low && reinterpret_cast<uintptr_t>(block) < high;
  if (left > 1)
    owner(left - 1, leave);
  else
    leave();
  free(block);
}

// Owners start at many heights.
CASE below(size_t bytes, void (*leave)()) {
  write_bytes(static_cast<char *>(__builtin_alloca(bytes + 1)), 1, 0);
  owner(OWNERS, leave);
}

CASE jump_through_owners(size_t bytes) {
  if (!setjmp(outside))
    below(bytes, [] { std::longjmp(outside, 1); });
}

static void report(const char *when) {
  printf("%s: %ld of %ld blocks on the stack\n", when, on_stack, blocks);
  on_stack = blocks = 0;
}

static void *run(void *) {
  for (size_t i = 0; i < EXITS; i++) {
    try {
      below(i % 16 * 1024, [] { throw 1; });
    } catch (int) {
      continue;
    }
    abort();
  }
  report("exceptions");
  for (size_t i = 0; i < EXITS; i++)
    jump_through_owners(i % 16 * 1024);
  report("longjmps");
  below(0, [] {});
  report("afterwards");
  below(STACK_BYTES / 2, [] {});
  report("far below");
  return nullptr;
}

int main() {
  low = reinterpret_cast<uintptr_t>(stack);
  high = low + STACK_BYTES;
  pthread_t thread;
  pthread_attr_t attributes;
  return pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, STACK_BYTES) ||
         pthread_create(&thread, &attributes, run, nullptr) || pthread_join(thread, nullptr);
}
