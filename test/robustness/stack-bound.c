// Measures the peak use of a stack, with and without the plugin. `lit -a` shows the figures.
// RUN: %clang -O2 %s -o %t.plain && %clang -O2 -fpass-plugin=%plugin %s -o %t.unheap
// DEFINE: %{bound} = %python %S/Inputs/added_stack.py %t.plain %t.unheap
// RUN: %{bound} --stack-kib 32768 --depth 100000 --most 65536 --least 16384
// RUN: %{bound} --stack-kib 128 --depth 500 --most 16384 --least 8192
// RUN: %{bound} --stack-kib 32 --depth 100 --most 4096 --least 1
//
// RUN: %clang -O2 -DCHAIN %s -o %t.plain
// RUN: %clang -O2 -DCHAIN -fpass-plugin=%plugin %s -o %t.unheap
// RUN: %{bound} --stack-kib 128 --depth 30 --most 16384 --least 8192
//
// A large owner that is called back keeps the arena's address: at most 16 bytes a level.
// RUN: %clang -O2 -DLARGE %s -o %t.plain
// RUN: %clang -O2 -DLARGE -fpass-plugin=%plugin %s -o %t.unheap
// RUN: grep -q with_arena.unheap.body %t.unheap
// RUN: %{bound} --stack-kib 32768 --depth 100000 --most 865536 --least 16384
//
// RUN: %clang -O2 -DFIBER %s -o %t.plain
// RUN: %clang -O2 -DFIBER -fpass-plugin=%plugin %s -o %t.unheap
// RUN: %{bound} --stack-kib 32768 --depth 100000 --most 4096 --least 1
#include "../programs/Inputs/cases.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAINT = 0xa5, LEAF_BYTES = 4000, FIBERS_THREAD_BYTES = 1 << 20 };

static size_t depth, stack_bytes;
static char *stack;

NOINLINE static char *make(void) { return new_block(2); }

// Needs no check, so it takes its buffer at any depth.
CASE leaf(void) { free(filled(malloc(LEAF_BYTES), LEAF_BYTES, 3)); }

static void with_arena(size_t left);

CASE with_slot(size_t left) {
  char *block = filled(malloc(hidden(SIZE)), SIZE, 1);
  if (left)
    with_arena(left - 1);
  else
    leaf();
  expect(holds(block, SIZE, 1));
  free(block);
}

static void (*volatile descend)(size_t) = with_slot;

CASE with_arena(size_t left) {
  char *block = make();
#ifdef LARGE
#pragma clang loop unroll(full)
  for (int i = 0; i < 64; i++)
    free(make());
#endif
  if (left)
    descend(left - 1);
  else
    leaf();
  expect(holds(block, SIZE, 2));
  free(block);
}

#ifdef CHAIN
// No recursion, but as many different owners, each of which calls the next.
#define LINK(name, next)                                                                           \
  CASE name(void) {                                                                                \
    char *block = make();                                                                          \
    next();                                                                                        \
    expect(holds(block, SIZE, 2));                                                                 \
    free(block);                                                                                   \
  }
#define LINKS_3(name, next) LINK(name##x, next) LINK(name##y, name##x) LINK(name, name##y)
#define LINKS_7(name, next) LINKS_3(name##a, next) LINKS_3(name##b, name##a) LINK(name, name##b)
#define LINKS_15(name, next) LINKS_7(name##c, next) LINKS_7(name##d, name##c) LINK(name, name##d)
LINKS_15(lower, leaf)
LINKS_15(recurse, lower)
#else
static void recurse(void) { descend(depth - 1); }
#endif

static void *start(void *unused) {
#ifdef FIBER
  // The fiber's stack is the lower part of the thread's, where no check can tell them apart.
  static ucontext_t thread, fiber;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = stack_bytes - FIBERS_THREAD_BYTES};
  fiber.uc_link = &thread;
  makecontext(&fiber, recurse, 0);
  swapcontext(&thread, &fiber);
#else
  recurse();
#endif
  return unused;
}

int main(int count, char **arguments) {
  expect(count == 3);
  stack_bytes = strtoul(arguments[1], NULL, 10) << 10;
  depth = strtoul(arguments[2], NULL, 10);
  stack = mmap(NULL, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  expect(stack != MAP_FAILED);
  memset(stack, PAINT, stack_bytes);

  pthread_t thread;
  pthread_attr_t attributes;
  expect(!pthread_attr_init(&attributes) &&
         !pthread_attr_setstack(&attributes, stack, stack_bytes));
  expect(!pthread_create(&thread, &attributes, start, NULL) && !pthread_join(thread, NULL));

  size_t untouched = 0;
  while (stack[untouched] == (char)PAINT)
    untouched++;
#ifdef FIBER
  untouched += FIBERS_THREAD_BYTES;
#endif
  printf("%zu\n", stack_bytes - untouched);
}
