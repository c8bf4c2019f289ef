// The main() of a program for added_stack.py. It prints how deep descend() calls mark_peak().
#ifndef UNHEAP_TEST_PEAK_H
#define UNHEAP_TEST_PEAK_H

#include "../../programs/Inputs/cases.h"

#include <pthread.h>

static size_t depth;
static volatile uintptr_t peak;

static void descend(void);

NOINLINE static void mark_peak(void) { peak = (uintptr_t)__builtin_frame_address(0); }

static void *measure(void *unused) {
  void (*volatile start)(void) = descend;
  start();
  printf("%zu\n", (size_t)((uintptr_t)__builtin_frame_address(0) - peak));
  return unused;
}

int main(int count, char **arguments) {
  expect(count == 3);
  depth = strtoul(arguments[2], NULL, 10);
  pthread_t thread;
  pthread_attr_t attributes;
  expect(!pthread_attr_init(&attributes) &&
         !pthread_attr_setstacksize(&attributes, strtoul(arguments[1], NULL, 10) << 10));
  expect(!pthread_create(&thread, &attributes, measure, NULL) && !pthread_join(thread, NULL));
}

#endif
