// What every generated program starts with, in C and in C++. Nothing here calls
// unknown code, which would keep the plugin from seeing whole call trees.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <new>
extern "C" {
#endif

struct fuzz_program {
  unsigned seed;
  void (*run)(void);
  void (*collect)(void); // uses and frees whatever escaped from run
};

struct fuzz_catcher {
  jmp_buf target;
  void *volatile payload;
};

struct fuzz_thrown {
  void *payload;
};

extern const struct fuzz_program fuzz_programs[]; // ends with a null run
extern unsigned fuzz_sum;
extern unsigned fuzz_dice;
extern int fuzz_depth; // how often a cycle of calls may be followed
extern size_t fuzz_impossible_size;

#ifdef __cplusplus
}
#endif

#define REQUIRE(condition) ((condition) ? (void)0 : __builtin_trap())
#define NOTE(value) (fuzz_sum = fuzz_sum * 31U + (unsigned)(value))
// A number from 0 to 255 that the compiler cannot predict.
#define ROLL() ((fuzz_dice = fuzz_dice * 1664525U + 1013904223U) >> 24)

// Overwrites the frames of the calls that have just returned.
__attribute__((noinline, unused)) static void scribble(void) {
  volatile uint64_t junk[2048];
  for (size_t i = 0; i < sizeof junk / sizeof *junk; i++)
    junk[i] = 0xdbdbdbdbdbdbdbdbU;
}
