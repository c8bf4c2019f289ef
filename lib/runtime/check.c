// Remembers which allocation each demoted block came from, and says so when AddressSanitizer finds
// the block where it should never have got to.
#include "runtime/runtime.h"

#include <stdint.h>

// Enough that the cells of one thread's fake stack, at most 11 MiB, never share an entry.
enum { CELL = ARENA_ALIGNMENT, ENTRIES = 1 << 20, STDERR = 2 };

typedef struct {
  _Atomic uintptr_t cell;
  const char *_Atomic name;
} Entry;

// All modules of a process share these. Change the suffix whenever their layout or meaning changes.
__attribute__((weak, visibility("default"))) Entry __unheap_names_v1[ENTRIES];
__attribute__((weak, visibility("default"))) _Atomic bool __unheap_is_listening_v1;

// This file is compiled without the target's headers.
[[noreturn]] void _exit(int status);
int dprintf(int descriptor, const char *format, ...);
unsigned long strtoul(const char *text, char **end, int base);
__attribute__((weak)) void __asan_set_error_report_callback(void (*callback)(const char *report));
__attribute__((weak)) int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *));
__attribute__((weak)) int __sanitizer_get_ownership(const volatile void *block);
__attribute__((weak)) void __sanitizer_print_stack_trace(void);

static const char *name_at(uintptr_t address) {
  Entry *entry = &__unheap_names_v1[address / CELL % ENTRIES];
  return entry->cell == address / CELL ? entry->name : nullptr;
}

static void blame(const char *name, const char *fault) {
  dprintf(STDERR, "%sunheap: the block %s\n", name, fault);
}

static void on_report(const char *report) {
  // The sanitizer's interface has no address for a bad free, but each report begins with it.
  const char *address = __builtin_strstr(report, " 0x");
  const char *name = address ? name_at(strtoul(address, nullptr, 16)) : nullptr;
  if (name && __builtin_strstr(report, "AddressSanitizer: stack-use-after-return"))
    blame(name, "was used after its owner had returned");
  else if (name && __builtin_strstr(report, "AddressSanitizer: attempting"))
    blame(name, "reached the real free or realloc");
}

static void on_malloc(const volatile void *block, size_t size) { (void)block, (void)size; }

// Left to itself, the sanitizer may take the end of the block before this one for a heap header.
static void on_free(const volatile void *block) {
  const char *name = name_at((uintptr_t)block);
  if (!name || __sanitizer_get_ownership(block))
    return;
  __sanitizer_print_stack_trace();
  blame(name, "reached the real free or realloc");
  _exit(1);
}

static void listen(void) {
  if (!__asan_set_error_report_callback) {
    dprintf(STDERR, "unheap: the option check needs -fsanitize=address\n");
    _exit(1);
  }
  __asan_set_error_report_callback(on_report);
  __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

// Inlined, it would be instrumented along with the program.
__attribute__((noinline)) static void remember(uintptr_t block, size_t size, const char *name) {
  if (!__unheap_is_listening_v1 &&
      !__c11_atomic_exchange(&__unheap_is_listening_v1, true, __ATOMIC_RELAXED))
    listen();
  for (uintptr_t cell = block / CELL; cell <= (block + (size ? size - 1 : 0)) / CELL; cell++) {
    Entry *entry = &__unheap_names_v1[cell % ENTRIES];
    __c11_atomic_store(&entry->name, name, __ATOMIC_RELAXED);
    __c11_atomic_store(&entry->cell, cell, __ATOMIC_RELEASE);
  }
}

void __unheap_name_block(bool is_on_stack, const void *block, size_t size, const char *const *names,
                         size_t row) {
  if (is_on_stack)
    remember((uintptr_t)block, size, names[row]);
}

Arena *__unheap_claim_at(void *buffer, size_t bytes, const void *frame) {
  if (!bytes)
    return __unheap_empty();
  __unheap_enter(frame, bytes);
  __unheap_open(buffer, bytes);
  return buffer;
}

void __unheap_release_at(Arena *arena, const void *frame) {
  if (arena != __unheap_empty())
    __unheap_leave(frame);
}
