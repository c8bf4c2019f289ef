// What a profiled program tells `unheap profile`.
//
// Each module makes a file in the folder that PROFILE_VARIABLE names, and counts in a shared
// mapping of it, so that nothing is lost however the program ends. The file is a ProfileHeader, the
// Counters, and for each of those PROFILE_FIELDS strings that end in NUL.
#ifndef UNHEAP_RUNTIME_PROFILE_H
#define UNHEAP_RUNTIME_PROFILE_H

#include "runtime/runtime.h"

#include <stdint.h>

#define PROFILE_VARIABLE "UNHEAP_PROFILE"
#define KIND_SITE "site"
#define KIND_ARENA "arena"

enum { PROFILE_VERSION = 1, GAUGE_BYTES = ARENA_ALIGNMENT };

// The detail is a site's verdicts, one to a line, or an arena's bytes.
enum {
  FIELD_KIND,
  FIELD_FILE,
  FIELD_LINE,
  FIELD_COLUMN,
  FIELD_FUNCTION,
  FIELD_DETAIL,
  PROFILE_FIELDS
};

typedef struct {
  uint64_t version; // 0 until the file is complete
  uint64_t count;
} ProfileHeader;

typedef struct {
  uint64_t allocations, bytes;
} Tally;

typedef union {
  struct {
    Tally stack, heap;
  };
  struct {
    uint64_t frames, high_water;
    Tally spills;
  };
} Counters;

// Points `*counters` at the file's, if the program runs under `unheap profile`. Until then it is
// NULL, and the functions below count nothing.
void __unheap_share_counters(Counters **counters, size_t count, const char *description,
                             size_t description_bytes);
void __unheap_count(Counters *counters, size_t row, bool succeeded, bool is_on_stack, size_t size);
// A gauged arena has GAUGE_BYTES before it. `bytes` is 0 if its frame was refused.
void __unheap_start_gauge(Arena *arena, size_t bytes, Counters *counters, size_t row);
// Notes the answer to a request that was put to a gauged arena, or to the empty one.
void __unheap_gauge(Arena *arena, const void *block, size_t size);
// The bytes of a string with its NUL; 0 for NULL.
size_t __unheap_text_size(const char *text);

#endif
