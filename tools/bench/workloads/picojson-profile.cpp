// Parses a user's JSON profile with picojson, updates it and writes the reply.
// NEEDS: picojson-dev
// FLAGS: -std=c++17
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <picojson.h>

__attribute__((noinline)) uint64_t handle_request(const char *body) {
  picojson::value document;
  if (!picojson::parse(document, body).empty() || !document.is<picojson::object>())
    return 0;
  picojson::object &profile = document.get<picojson::object>();
  double total = 0;
  for (const picojson::value &score : profile["scores"].get<picojson::array>())
    total += score.get<double>();
  profile["total"] = picojson::value(total);
  profile.erase("password");

  uint64_t etag = 0;
  for (char c : document.serialize())
    etag = etag * 131 + c;
  return etag;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? std::strtol(argv[1], NULL, 10) : 60000;
  uint64_t sum = 0;
  for (long i = 0; i < n; i++) {
    char body[256];
    std::snprintf(body, sizeof body,
                  R"({"id":%ld,"email":"customer%ld@example.com","password":"secret",)"
                  R"("scores":[%ld,17,%ld],"address":{"city":"Lisbon","zip":"1100-148"}})",
                  i, i % 977, i % 100, i % 31);
    sum = sum * 31 + handle_request(body);
  }
  std::printf("%llu\n", static_cast<unsigned long long>(sum));
  return 0;
}
