#include "runtime/profile.h"

// This file is compiled without the target's headers. These hold for glibc and musl alike.
enum { STDERR = 2, PATH_BYTES = 4096, PROT_READ_WRITE = 3, MAP_SHARED = 1 };

int *__errno_location(void);
char *secure_getenv(const char *name);
int dprintf(int descriptor, const char *format, ...);
int mkstemp(char *path);
long pwrite(int descriptor, const void *bytes, size_t count, long offset);
void *mmap(void *address, size_t bytes, int protection, int flags, int descriptor, long offset);
int close(int descriptor);

static void add(uint64_t *counter, uint64_t amount) {
  __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

static void add_allocation(Tally *tally, size_t size) {
  add(&tally->allocations, 1);
  add(&tally->bytes, size);
}

static ProfileHeader *map_file(int file, size_t bytes, const char *description,
                               size_t description_bytes) {
  // With the NUL after the description, so that even a file with no counters gets its length.
  if (pwrite(file, description, description_bytes + 1, (long)bytes) != (long)description_bytes + 1)
    return nullptr;
  void *mapping = mmap(nullptr, bytes, PROT_READ_WRITE, MAP_SHARED, file, 0);
  return mapping == (void *)-1 ? nullptr : mapping;
}

void __unheap_share_counters(Counters **counters, size_t count, const char *description,
                             size_t description_bytes) {
  const char *folder = secure_getenv(PROFILE_VARIABLE);
  if (!folder)
    return;
  int saved_errno = *__errno_location();
  char path[PATH_BYTES];
  __builtin_snprintf(path, sizeof path, "%s/XXXXXX", folder);
  int file = mkstemp(path);
  size_t bytes = sizeof(ProfileHeader) + count * sizeof(Counters);
  ProfileHeader *header =
      file < 0 ? nullptr : map_file(file, bytes, description, description_bytes);
  if (header) {
    *header = (ProfileHeader){PROFILE_VERSION, count};
    *counters = (Counters *)(header + 1);
  } else {
    dprintf(STDERR, "unheap: cannot keep a profile in %s: %m\n", folder);
  }
  if (file >= 0)
    close(file);
  *__errno_location() = saved_errno;
}

void __unheap_count(Counters *counters, size_t row, bool succeeded, bool is_on_stack, size_t size) {
  if (counters && succeeded)
    add_allocation(is_on_stack ? &counters[row].stack : &counters[row].heap, size);
}

typedef struct {
  Counters *counters;
  size_t most_used; // frees are not seen, so the arena may hold less
} Gauge;

static_assert(sizeof(Gauge) == GAUGE_BYTES, "a gauge ends where its arena starts");

void __unheap_start_gauge(Arena *arena, size_t bytes, Counters *counters, size_t row) {
  ((Gauge *)arena)[-1] = (Gauge){counters ? &counters[row] : nullptr, bytes};
  if (counters && bytes)
    add(&counters[row].frames, 1);
}

void __unheap_gauge(Arena *arena, const void *block, size_t size) {
  if (!block || arena == __unheap_empty())
    return;
  Gauge *gauge = (Gauge *)arena - 1;
  if (!gauge->counters)
    return;
  if (!__unheap_holds(arena, block)) {
    add_allocation(&gauge->counters->spills, size);
    return;
  }
  // The arena is walked only when this block might set a record.
  uint64_t *high_water = &gauge->counters->high_water;
  gauge->most_used += size + ARENA_ALIGNMENT - 1;
  if (gauge->most_used > __atomic_load_n(high_water, __ATOMIC_RELAXED)) {
    gauge->most_used = __unheap_used(arena);
    __atomic_fetch_max(high_water, gauge->most_used, __ATOMIC_RELAXED);
  }
}

size_t __unheap_text_size(const char *text) { return text ? __builtin_strlen(text) + 1 : 0; }
