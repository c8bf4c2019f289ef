// RUN: %clang -O2 -pthread %s %runtime -o %t && %t
// RUN: %clang -O2 -pthread -fPIC -shared %s %runtime -o %t.so && %clang %t.so -o %t && %t
#include "Inputs/expect.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>

#define NOINLINE __attribute__((noinline))

enum { BYTES = 4096, WINDOW = (64 << 10) - UNCHECKED_STACK_BYTES };

typedef size_t Body(int depth);

static void keep(const void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

NOINLINE static size_t own(Body *body, int depth) {
  char buffer[BYTES];
  __unheap_enter(buffer, BYTES);
  size_t held = BYTES + body(depth);
  __unheap_leave(buffer);
  keep(buffer);
  return held;
}

// What the rewriter makes of an owner. Returns the bytes of buffers held at the deepest point.
static size_t dispatch(Body *body, int depth) {
  return __unheap_may_enter(BYTES) ? own(body, depth) : body(depth);
}

static size_t recurse(int depth) { return depth ? dispatch(recurse, depth - 1) : 0; }

static void expect_whole_window(void) {
  size_t held = recurse(1000);
  expect(held <= WINDOW && held >= WINDOW - 2 * BYTES);
}

NOINLINE static void far_below(void (*function)(void)) {
  char padding[200 << 10];
  keep(padding);
  function();
  keep(padding);
}

// An inner owner whose named buffer is at the very top of its frame.
NOINLINE static void visit(void) {
  char buffer[16];
  __unheap_enter(buffer, WINDOW);
  __unheap_leave(buffer);
}

static size_t visit_and_recurse(int depth) {
  visit();
  return depth ? dispatch(visit_and_recurse, depth - 1) : 0;
}

static jmp_buf landing;
static size_t jump(int depth) { longjmp(landing, depth + 1); }

static void jump_out_of_owner(void) {
  if (!setjmp(landing))
    dispatch(jump, 0);
}

static void survives_jumps(void) {
  for (int i = 0; i < 100000; i++)
    jump_out_of_owner();
  expect_whole_window();
}

static void *measure(void *held) {
  errno = EDOM;
  *(size_t *)held = recurse(100);
  expect(errno == EDOM);
  return NULL;
}

static size_t held_on_thread(size_t stack_bytes) {
  pthread_attr_t attributes;
  pthread_t thread;
  size_t held;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, stack_bytes) != 0)
    return 0; // smaller than this system allows
  expect(pthread_create(&thread, &attributes, measure, &held) == 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  return held;
}

static volatile size_t held_in_handler = 1;
static void handle(int number) { held_in_handler = recurse(number); }

static void refuses_signal_stack(void) {
  static char memory[128 << 10];
  expect(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0);
  struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
  expect(sigaction(SIGUSR1, &action, NULL) == 0);
  raise(SIGUSR1);
  expect(held_in_handler == 0);
}

int main(void) {
  struct rlimit limit;
  expect(getrlimit(RLIMIT_STACK, &limit) == 0);
  limit.rlim_cur = 4 << 20;
  expect(setrlimit(RLIMIT_STACK, &limit) == 0);

  // First, so that the look-up itself runs on the wrong stack.
  refuses_signal_stack();
  expect(__unheap_may_enter(WINDOW));
  expect(!__unheap_may_enter(WINDOW + 1));
  expect_whole_window();
  far_below(expect_whole_window);
  expect(visit_and_recurse(1000) <= WINDOW);

  far_below(jump_out_of_owner);
  expect_whole_window();
  survives_jumps();
  far_below(expect_whole_window);

  expect(held_on_thread(32 << 10) == 0);
  size_t held = held_on_thread(128 << 10);
  expect(held >= BYTES && held <= (128 << 10) / 8 - UNCHECKED_STACK_BYTES);
  held = held_on_thread(8 << 20);
  expect(held >= WINDOW - 2 * BYTES && held <= WINDOW);
}
