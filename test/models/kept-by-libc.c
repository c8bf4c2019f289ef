// Less obvious ways in which the C library keeps an address, or carries its bytes.
// RUN: %compare %s
#include "../programs/Inputs/cases.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <wchar.h>

static inline void lock_robustly(pthread_mutex_t *mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(mutex, &attributes);
  expect(pthread_mutex_lock(mutex) == 0);
}

// NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the thread holds it to the end
CASE lock_for_good(void) { lock_robustly(malloc(sizeof(pthread_mutex_t))); }

// Locking a second robust mutex writes to the first.
CASE lock_another(void) {
  static pthread_mutex_t mutex;
  char frame[4096];
  write_bytes(frame, hidden(sizeof frame), 1);
  lock_robustly(&mutex);
  expect(holds(frame, sizeof frame, 1));
}

CASE robust_mutex(void) {
  lock_for_good();
  lock_another();
}

typedef union {
  struct in6_addr bytes;
  wchar_t parts[2];
  char *block, **cell;
} Address;

static char text[INET6_ADDRSTRLEN];
static char *kept;

CASE print_block(void) {
  Address address = {0};
  address.block = new_block(1);
  inet_ntop(AF_INET6, &address, text, sizeof text);
}

CASE address_as_text(void) {
  print_block();
  static Address address;
  inet_pton(AF_INET6, text, &address);
  expect_alive(address.block, 1);
}

CASE store_at_text(void) {
  Address address;
  inet_pton(AF_INET6, text, &address);
  *address.cell = new_block(2);
}

Address address_of_kept = {.cell = &kept};

CASE address_from_text(void) {
  inet_ntop(AF_INET6, &address_of_kept, text, sizeof text);
  store_at_text();
  expect_alive(kept, 2);
}

CASE store_at_fills(void) {
  Address address;
  wmemset(&address.parts[0], address_of_kept.parts[0], 1);
  wmemset(&address.parts[1], address_of_kept.parts[1], 1);
  *address.cell = new_block(3);
}

CASE address_from_fills(void) {
  store_at_fills();
  expect_alive(kept, 3);
}

int main(void) {
  address_as_text();
  address_from_text();
  address_from_fills();
  robust_mutex();
}
