// The program's copy of a template replaces the library's, and hands out the address of the
// program's own copy of a hidden function.
// DEFINE: %{way} =
// DEFINE: %{build} = %clangxx -O2 -fvisibility-inlines-hidden -D%{way} %s
// DEFINE: %{check} = %{build} -fPIC -shared -fpass-plugin=%plugin -o %t.so && \
// DEFINE:   %{build} -DMAIN %t.so -o %t && %t
// REDEFINE: %{way} = AS_POINTER_TO_MEMBER
// RUN: %{check}
// REDEFINE: %{way} = IN_AGGREGATE
// RUN: %{check}
// REDEFINE: %{way} = THROUGH_CALLEE
// RUN: %{check}
#include "../programs/Inputs/cases.h"

struct Holder;

struct Hooks {
  void (*look)(char *);
  void (*drop)(char *);
};

struct Holder {
  char *block;
  void (Holder::*member)();
  Hooks hooks;

  void release() { free(block); }
  static void look(char *block) { ++*block; }
  static void drop(char *block) { free(block); }
  NOINLINE void set_drop() { hooks.drop = drop; }
};

#if defined(AS_POINTER_TO_MEMBER)
template <class T> NOINLINE void start(T &holder) { holder.member = &T::release; }
static inline void finish(Holder &holder) { (holder.*holder.member)(); }
#elif defined(IN_AGGREGATE)
template <class T> NOINLINE Hooks hooks_of() { return {&T::look, &T::drop}; }
static inline void start(Holder &holder) { holder.hooks = hooks_of<Holder>(); }
static inline void finish(Holder &holder) { holder.hooks.drop(holder.block); }
#else
template <class T> NOINLINE void start(T &holder) {
  holder.set_drop();
  holder.block = nullptr;
}
static inline void finish(Holder &holder) { holder.hooks.drop(holder.block); }
#endif

void work();

#ifdef MAIN
Holder unused;

int main() {
  start(unused);
  work();
}
#else
CASE use(Holder &holder) {
  expect(holds(holder.block, SIZE, 1));
  finish(holder);
}

void work() {
  Holder holder;
  start(holder);
  holder.block = new_block(1);
  use(holder);
}
#endif
