// RUN: %clang -std=c23 -I %lib --embed-dir=%build/lib -isystem %llvm_include \
// RUN:   %s %lib/runtime/embedded.c \
// RUN:   -DUNHEAP_HOST_TRIPLE='"x86_64-pc-linux-gnu"' -o %t && %t
#include "Inputs/expect.h"
#include "runtime/embedded.h"

// Here a module is nothing but its triple.
const char *LLVMGetTarget(LLVMModuleRef module) { return (const char *)module; }

static const void *runtime(const char *triple) {
  return embedded_runtime((LLVMModuleRef)triple).start;
}

static const void *strings(const char *triple) {
  return embedded_strings((LLVMModuleRef)triple).start;
}

int main(void) {
  const void *x86 = runtime("x86_64-linux-gnu"), *arm = runtime("aarch64-unknown-linux-gnu");
  expect(x86 && arm && x86 != arm);
  expect(runtime("x86_64-redhat-linux") == x86);
  expect(runtime("aarch64-alpine-linux-musl") == arm);
  expect(strings("x86_64-unknown-linux-gnu"));
  expect(!strings("x86_64-alpine-linux-musl"));
  expect(!strings("aarch64-unknown-linux-gnu"));

  const char *others[] = {"",
                          "x86_64",
                          "x86_64-pc-linux-gnux32",
                          "x86_64-unknown-freebsd",
                          "i386-pc-linux-gnu",
                          "aarch64-unknown-linux-android21",
                          "aarch64_be-unknown-linux-gnu"};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    expect(!runtime(others[i]) && !strings(others[i]));
}
