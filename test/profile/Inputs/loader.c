// loader LIBRARY: loads, uses and unloads it, twice.
#include <dlfcn.h>

int main(int count, char **arguments) {
  for (int i = 0; i < 2; i++) {
    void *library = dlopen(arguments[count - 1], RTLD_NOW);
    ((void (*)(void))dlsym(library, "churn"))();
    dlclose(library);
  }
}
