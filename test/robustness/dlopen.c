// The hazards pass in a library that is loaded late, on the main thread and on another.
// RUN: %clang -O2 %s -o %t
// DEFINE: %{build} = %clang -O2 -shared -fPIC -fpass-plugin=%plugin -o %t.so
// RUN: %{build} %S/../programs/hazards-escapes.c && %t %t.so
// RUN: %{build} %S/../programs/hazards-allocators.c && %t %t.so
// RUN: %{build} %S/../programs/hazards-frees.c && %t %t.so
// RUN: llvm-nm %t.so | FileCheck %s
// CHECK: __unheap_thread
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *load_and_run(void *path) {
  void *library = dlopen(path, RTLD_NOW);
  int (*run)(void) = library ? (int (*)(void))dlsym(library, "main") : NULL;
  if (!run) {
    fprintf(stderr, "%s\n", dlerror());
    exit(1);
  }
  if (run() || dlclose(library))
    exit(1);
  return NULL;
}

int main(int count, char **arguments) {
  pthread_t thread;
  load_and_run(arguments[count - 1]);
  return pthread_create(&thread, NULL, load_and_run, arguments[count - 1]) ||
         pthread_join(thread, NULL);
}
