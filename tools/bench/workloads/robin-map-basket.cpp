// Merges a basket's lines by product with tsl::robin_map, and prices it with bulk discounts.
// NEEDS: robin-map-dev
// FLAGS: -std=c++17
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

struct Line {
  char product[32];
  int seller, count, cents;
};

struct Total {
  int count = 0, cents = 0;
};

__attribute__((noinline)) uint64_t handle_request(const Line *lines, int count) {
  tsl::robin_map<std::string, Total> products;
  tsl::robin_set<int> sellers;
  for (int i = 0; i < count; i++) {
    Total &total = products[lines[i].product];
    total.count += lines[i].count;
    total.cents += lines[i].count * lines[i].cents;
    sellers.insert(lines[i].seller);
  }
  uint64_t price = 399 * sellers.size();
  for (const auto &[product, total] : products)
    price += total.count >= 5 ? total.cents * 9 / 10 : total.cents;
  return price;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? std::strtol(argv[1], NULL, 10) : 240000;
  Line lines[64];
  for (int i = 0; i < 64; i++) {
    lines[i] = {"", i % 5, 1 + i % 4, 250 + 10 * i};
    std::snprintf(lines[i].product, sizeof lines[i].product,
                  i % 2 ? "book-%d" : "kitchen-appliance-%d", i * i % 11);
  }
  uint64_t sum = 0;
  for (long i = 0; i < n; i++)
    sum = sum * 31 + handle_request(lines + i % 48, 4 + i % 13);
  std::printf("%llu\n", static_cast<unsigned long long>(sum));
  return 0;
}
