// Sets of byte offsets, and the places in an object that they describe.
#ifndef UNHEAP_ANALYSE_RANGE_H
#define UNHEAP_ANALYSE_RANGE_H

#include <stdint.h>
#include <string.h>

enum {
  NO_LOW = INT32_MIN,
  NO_HIGH = INT32_MAX,
  FAR = 1 << 29, // offsets beyond this count as unbounded, and a size of FAR as "all the rest"
  LARGEST_WORD = 8,
  NOWHERE = UINT8_MAX, // the extent of a pointer that no correct program follows
};

// The offsets from `low` to `high` that equal `phase` modulo `stride`. One offset has stride 0.
typedef struct {
  int32_t low, high, stride, phase;
} Range;

Range range_at(int64_t offset);
Range range_between(int64_t low, int64_t high);
Range range_multiples(int64_t stride);
Range range_add(Range a, Range b);
Range range_scale(Range range, int64_t factor);
Range range_join(Range a, Range b);
// `joined`, with each bound that moved since `old` removed, so that growth comes to an end.
Range range_widen(Range old, Range joined);
// What any number of steps by `step` add up to.
Range range_repeat(Range step);
// Drops the offsets outside [low, high]. Returns false if none is left.
bool range_clip(Range *range, int64_t low, int64_t high);
bool range_covers(Range outer, Range inner);
// The same, in a caller too. There a subscript may stay within a window that a constant step
// leaves.
bool range_stands_for(Range outer, Range inner);

static inline bool range_is_exact(Range range) { return range.stride == 0; }

// `size` bytes that start at one of the offsets.
typedef struct {
  Range at;
  int32_t size;
} Span;

// Bytes that two spans share, counted from the start of each.
typedef struct {
  Range in_first, in_second;
  int32_t size;
} Overlap;

// Whether nothing is known of how the span lines up with fields.
static inline bool is_lost(Span span) { return span.at.stride == 1; }
bool spans_overlap(Span a, Span b);
bool span_covers(Span outer, Span inner);
Span span_everything(void);
// Either span may start first, so there are up to two overlaps. Returns their number.
int span_overlaps(Span first, Span second, Overlap overlaps[2]);

// Whether `size` bytes at any of these offsets in a span, which are next to each other, seem to run
// past its end. What the spans share never does, so the span itself is then the better answer.
bool overruns(Span span, Range offset, int32_t size);

// Where in an object a pointer points. A pointer to a small buffer inside the object has that
// buffer's size as its `window`: `at` stays the buffer's start, and `moved` says that the pointer
// may have left the start. Bytes accessed through it lie within the buffer. A window of at most
// LARGEST_WORD is a single pointer that serves as an array, and that holds for any access.
typedef struct {
  Range at;
  uint16_t window;
  uint8_t moved;
  uint8_t extent; // for the head of a linked structure, the bytes of its links; or NOWHERE
} Position;

static inline bool is_in_word(Position position) {
  return position.window && position.window <= LARGEST_WORD;
}
static inline Position position_at(Range at) { return (Position){.at = at}; }
Position position_move(Position position, Position move);

// Moves `position` by `move.at`, into `move`'s window unless it stays within its own. Most moves
// are none.
static inline Position position_advance(Position position, Position move) {
  return memcmp(&move, &(Position){}, sizeof move) ? position_move(position, move) : position;
}

// The offsets that the pointer may have, with no regard to its window.
Range position_range(Position position);

#endif
