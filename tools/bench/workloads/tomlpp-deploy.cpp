// Reads a deployment's TOML manifest with toml++ and works out the memory that it asks for.
// NEEDS: libtomlplusplus-dev
// FLAGS: -std=c++17 -Wno-deprecated-literal-operator
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <toml++/toml.h>

__attribute__((noinline)) uint64_t handle_request(std::string_view text) {
  try {
    toml::table manifest = toml::parse(text);
    uint64_t megabytes =
        manifest["service"]["replicas"].value_or(1) * manifest["limits"]["memory"].value_or(128);
    if (const toml::array *ports = manifest["service"]["ports"].as_array())
      megabytes += 4 * ports->size();
    if (manifest["service"]["region"].value_or(std::string("local")) != "local")
      megabytes += 64;
    return megabytes;
  } catch (const toml::parse_error &error) {
    return error.source().begin.line;
  }
}

int main(int argc, char **argv) {
  long n = argc > 1 ? std::strtol(argv[1], NULL, 10) : 50000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++) {
    char text[256];
    std::snprintf(text, sizeof text,
                  "[service]\nname = \"checkout-frontend-%ld\"\nregion = \"%s\"\nreplicas = %ld\n"
                  "ports = [80, 443, %ld]\n\n[limits]\nmemory = %ld\n",
                  i % 100, i % 3 ? "eu-west" : "local", 1 + i % 8, 8000 + i % 100, 64 + i % 512);
    sum = sum * 31 + handle_request(text);
  }
  std::printf("%llu\n", static_cast<unsigned long long>(sum));
  return 0;
}
