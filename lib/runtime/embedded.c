#include "runtime/embedded.h"

#include <llvm-c/Core.h>
#include <string.h>

// The bitcode reader loads whole words.
alignas(8) static const unsigned char x86_64_runtime[] = {
#embed "runtime-x86_64.bc"
};
alignas(8) static const unsigned char aarch64_runtime[] = {
#embed "runtime-aarch64.bc"
};
alignas(8) static const unsigned char host_strings[] = {
#embed "strings.bc"
};

// Whether two triples, or a triple and a bare name, begin with the same architecture.
static bool same_architecture(const char *triple, const char *other) {
  size_t length = strcspn(triple, "-");
  return length == strcspn(other, "-") && strncmp(triple, other, length) == 0;
}

// "gnu" for x86_64-pc-linux-gnu, and for x86_64-redhat-linux; "" if the system is not Linux.
static const char *linux_environment(const char *triple) {
  const char *system = strstr(triple, "-linux");
  if (!system)
    return "";
  const char *dash = strchr(system + 1, '-');
  return dash ? dash + 1 : "gnu";
}

Bitcode embedded_runtime(LLVMModuleRef module) {
  const char *triple = LLVMGetTarget(module);
  const char *environment = linux_environment(triple);
  if (strcmp(environment, "gnu") != 0 && strcmp(environment, "musl") != 0)
    return (Bitcode){};
  if (same_architecture(triple, "x86_64"))
    return (Bitcode){x86_64_runtime, sizeof x86_64_runtime};
  if (same_architecture(triple, "aarch64"))
    return (Bitcode){aarch64_runtime, sizeof aarch64_runtime};
  return (Bitcode){};
}

Bitcode embedded_strings(LLVMModuleRef module) {
  const char *triple = LLVMGetTarget(module);
  const char *environment = linux_environment(triple);
  if (!*environment || strcmp(environment, linux_environment(UNHEAP_HOST_TRIPLE)) != 0 ||
      !same_architecture(triple, UNHEAP_HOST_TRIPLE))
    return (Bitcode){};
  return (Bitcode){host_strings, sizeof host_strings};
}
