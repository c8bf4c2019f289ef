// Parses a Cookie header into a khash table, and looks up the visitor's settings.
// NEEDS: libhts-dev
#include <htslib/khash.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(clang-analyzer-*): the analyzer cannot follow khash's bucket flags.
KHASH_MAP_INIT_STR(cookies, char *)

static const char *cookie(const khash_t(cookies) * jar, const char *name, const char *otherwise) {
  khint_t at = kh_get(cookies, jar, name);
  return at == kh_end(jar) ? otherwise : kh_value(jar, at);
}

__attribute__((noinline)) uint64_t handle_request(const char *header) {
  khash_t(cookies) *jar = kh_init(cookies);
  if (!jar)
    abort();
  while (*header) {
    size_t length = strcspn(header, ";");
    const char *equals = memchr(header, '=', length);
    if (equals) {
      char *name = strndup(header, equals - header);
      int added;
      khint_t at = kh_put(cookies, jar, name, &added);
      if (added < 0)
        abort();
      if (!added) {
        free(name);
        free(kh_value(jar, at));
      }
      kh_value(jar, at) = strndup(equals + 1, header + length - equals - 1);
    }
    header += length;
    header += strspn(header, "; ");
  }
  uint64_t result = strtoul(cookie(jar, "user", "0"), NULL, 10) * 100 + kh_size(jar) * 2 +
                    (strcmp(cookie(jar, "theme", "light"), "dark") == 0);
  for (khint_t at = kh_begin(jar); at != kh_end(jar); at++) {
    if (kh_exist(jar, at)) {
      free((char *)kh_key(jar, at));
      free(kh_value(jar, at));
    }
  }
  kh_destroy(cookies, jar);
  return result;
}

// NOLINTEND(clang-analyzer-*)

int main(int argc, char **argv) {
  long n = argc > 1 ? strtol(argv[1], NULL, 10) : 300000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++) {
    char header[256];
    snprintf(header, sizeof header, "user=%ld; lang=en-GB; theme=light; token=%lx; consent=yes%s",
             i, i * 2654435761, i % 3 ? "" : "; theme=dark; cart=3");
    sum = sum * 31 + handle_request(header);
  }
  printf("%llu\n", (unsigned long long)sum);
  return 0;
}
