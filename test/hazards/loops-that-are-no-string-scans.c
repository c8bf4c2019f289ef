// Only a loop that nothing but a zero byte ends is unable to copy an address.
// RUN: %clang -O2 -fpass-plugin=%plugin -Rpass=unheap -Rpass-missed=unheap -Xclang -verify \
// RUN:   -c -o /dev/null %s
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

volatile char wire[64];

NOINLINE static void send_string(const char *bytes) {
  for (size_t i = 0;; i++) {
    char byte = bytes[i];
    wire[i] = byte;
    if (!byte)
      return;
  }
}

NOINLINE static void send_at_most(const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char byte = bytes[i];
    wire[i] = byte;
    if (!byte)
      return;
  }
}

NOINLINE static void send_all_but_zeros(const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (bytes[i])
      wire[i] = bytes[i];
}

void one_exit(void) {
  void *cells[2] = {malloc(1)}; // expected-remark {{does not escape}}
  send_string((const char *)cells);
}

void second_exit(size_t size) {
  void *cells[2] = {malloc(1)}; // expected-remark {{read as raw data}}
  send_at_most((const char *)cells, size);
}

void skips_zeros(size_t size) {
  void *cells[2] = {malloc(1)}; // expected-remark {{read as raw data}}
  send_all_but_zeros((const char *)cells, size);
}
