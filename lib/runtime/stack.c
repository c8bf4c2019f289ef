// Keeps the buffers on a thread's stack within a bound, however deep the program recurses. They
// must all lie in a window that opens at the outermost live owner. Nothing is counted, so an
// exception or a longjmp leaves nothing to undo: at worst the window stays where it was, until an
// owner runs at that height or above.
#include "runtime/runtime.h"

#include <stdint.h>

enum {
  MOST_ADDED_BYTES = 64 << 10,
  STACK_SHARE = 8,
  LARGEST_MAIN_STACK = 128 << 20, // Linux keeps other mappings at least this far away
  ALLOWANCE_BITS = 16,
};

typedef struct {
  // The outermost owner's buffer, shifted over the bytes that may follow below it; 0 if there is no
  // owner. It is one word so that a signal handler never sees half of it.
  uintptr_t outermost;
  uintptr_t low, span; // where the stack pointer may be; nowhere, until the look-up succeeds
  uint32_t window;
  bool looked_up;
} Thread;

__attribute__((weak, visibility("default"))) thread_local volatile Thread
    this_thread __asm__(UNHEAP_THREAD_STATE);

extern const char fiber_mark __asm__(UNHEAP_FIBER_MARK) __attribute__((weak));

// This file is compiled without the target's headers. These hold for glibc and musl alike.
enum { AT_RANDOM = 25, RLIMIT_STACK = 3 };
typedef struct {
  unsigned long current, maximum;
} ResourceLimit;
typedef struct {
  long opaque[8];
} ThreadAttributes;

int *__errno_location(void);
unsigned long __getauxval(unsigned long type);
__attribute__((weak)) uintptr_t pthread_self(void);
__attribute__((weak)) int pthread_getattr_np(uintptr_t thread, ThreadAttributes *attributes);
__attribute__((weak)) int pthread_attr_getstack(const ThreadAttributes *attributes, void **low,
                                                size_t *size);
__attribute__((weak)) int pthread_attr_destroy(ThreadAttributes *attributes);

// __builtin_frame_address would give the caller a frame.
#if defined(__x86_64__)
#define READ_STACK_POINTER "mov %%rsp, %0"
enum { SYS_GETPID = 39, SYS_GETRLIMIT = 97, SYS_GETTID = 186 };
#elif defined(__aarch64__)
#define READ_STACK_POINTER "mov %0, sp"
enum { SYS_GETRLIMIT = 163, SYS_GETPID = 172, SYS_GETTID = 178 };
#endif

// Not through the C library: a program may have its own `syscall` or `getpid`.
static long system_call(long number, long first, void *second) {
#if defined(__x86_64__)
  __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second) : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x0 __asm__("x0") = first, x8 __asm__("x8") = number;
  register void *x1 __asm__("x1") = second;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x8) : "memory");
  return x0;
#endif
}

typedef struct {
  uintptr_t low, high; // certainly part of the stack
  size_t size;         // of the whole stack; 0 if unknown
} Stack;

// pthread_getattr_np would allocate and read /proc.
static Stack main_stack(void) {
  ResourceLimit limit = {};
  uintptr_t high = __getauxval(AT_RANDOM);
  if (!high || system_call(SYS_GETRLIMIT, RLIMIT_STACK, &limit) != 0)
    return (Stack){};
  size_t size = limit.current < LARGEST_MAIN_STACK ? limit.current : LARGEST_MAIN_STACK;
  // The arguments and the environment lie above `high`, and may take a quarter of the limit.
  return (Stack){high - (size - size / 4), high, size};
}

static Stack thread_stack(void) {
  ThreadAttributes attributes;
  if (!pthread_self || !pthread_getattr_np || !pthread_attr_getstack || !pthread_attr_destroy ||
      pthread_getattr_np(pthread_self(), &attributes) != 0)
    return (Stack){};
  void *low;
  size_t size;
  int error = pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return error ? (Stack){} : (Stack){(uintptr_t)low, (uintptr_t)low + size, size};
}

static bool has_room(size_t bytes) {
  volatile Thread *thread = &this_thread;
  uintptr_t here;
  __asm__ volatile(READ_STACK_POINTER : "=r"(here));
  if (here - thread->low >= thread->span || bytes > thread->window)
    return false;
  uintptr_t outermost = thread->outermost;
  return here - bytes + (uint16_t)outermost >= outermost >> ALLOWANCE_BITS;
}

// preserve_most lets the caller leave its arguments in their registers.
__attribute__((noinline, cold, minsize, preserve_most)) static bool look_up_stack(size_t bytes) {
  volatile Thread *thread = &this_thread;
  // First, so that a signal handler or a malloc hook that comes back here is refused.
  thread->looked_up = true;
  int saved_errno = *__errno_location();
  bool is_main = system_call(SYS_GETTID, 0, nullptr) == system_call(SYS_GETPID, 0, nullptr);
  Stack stack = is_main ? main_stack() : thread_stack();
  *__errno_location() = saved_errno;

  size_t share = stack.size / STACK_SHARE;
  size_t added = share < MOST_ADDED_BYTES ? share : MOST_ADDED_BYTES;
  if (added <= UNCHECKED_STACK_BYTES || stack.high >> (64 - ALLOWANCE_BITS))
    return false;
  thread->window = added - UNCHECKED_STACK_BYTES;
  // Headroom: a buffer of ours must not be what overflows the stack.
  thread->low = stack.low + added;
  thread->span = stack.high - thread->low;
  return has_room(bytes);
}

bool __unheap_may_enter(size_t bytes) {
  // Tested on every entry: a library that is loaded later sees a mark that the look-up did not.
  if (__builtin_expect(&fiber_mark != nullptr, 0))
    return false;
  if (__builtin_expect(has_room(bytes), 1))
    return true;
  return !this_thread.looked_up && look_up_stack(bytes);
}

// Owners are ordered by `buffer` alone. `buffer + bytes` may reach into the caller's frame, and an
// inner owner that passed for the outermost would close the window on leaving.
void __unheap_enter(const void *buffer, size_t bytes) {
  volatile Thread *thread = &this_thread;
  uintptr_t height = (uintptr_t)buffer << ALLOWANCE_BITS;
  if ((height | UINT16_MAX) >= thread->outermost)
    thread->outermost = height | (thread->window - bytes);
}

void __unheap_leave(const void *buffer) {
  volatile Thread *thread = &this_thread;
  if (((uintptr_t)buffer << ALLOWANCE_BITS | UINT16_MAX) >= thread->outermost)
    thread->outermost = 0;
}

static thread_local Arena *volatile handed_over;

void __unheap_hand_over(Arena *arena) { handed_over = arena; }

// If a signal handler passes an arena in between, the interrupted function gets the empty one.
Arena *__unheap_take_over(void) {
  Arena *arena = handed_over;
  handed_over = __unheap_empty();
  return arena;
}
