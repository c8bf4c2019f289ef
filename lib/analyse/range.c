#include "analyse/range.h"

enum { SLIGHTLY_NEGATIVE = 7 };

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t modulo(int64_t number, int64_t stride) {
  int64_t rest = number % stride;
  return rest < 0 ? rest + stride : rest;
}

static int64_t common_divisor(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

static const Range anywhere = {NO_LOW, NO_HIGH, 1, 0};

// Finite bounds must be members. Far offsets are forgotten, since sums of them could wrap around.
static Range make(int64_t low, int64_t high, int64_t stride, int64_t phase) {
  if (low > FAR || high < -FAR)
    return anywhere;
  if (low == high)
    return (Range){(int32_t)low, (int32_t)low, 0, (int32_t)low};
  if (stride > FAR)
    stride = common_divisor(stride, FAR);
  return (Range){low < -FAR ? NO_LOW : (int32_t)low, high > FAR ? NO_HIGH : (int32_t)high,
                 (int32_t)stride, (int32_t)modulo(phase, stride)};
}

Range range_at(int64_t offset) { return make(offset, offset, 0, offset); }
Range range_between(int64_t low, int64_t high) { return make(low, high, 1, 0); }
Range range_multiples(int64_t stride) { return range_scale(anywhere, stride); }

Range range_add(Range a, Range b) {
  if (range_is_exact(b) && b.low == 0)
    return a;
  return make((int64_t)a.low + b.low, (int64_t)a.high + b.high, common_divisor(a.stride, b.stride),
              (int64_t)a.phase + b.phase);
}

Range range_scale(Range range, int64_t factor) {
  if (factor > FAR || factor < -FAR)
    return anywhere;
  int64_t first = range.low * factor, second = range.high * factor;
  return make(lesser(first, second), greater(first, second),
              range.stride * greater(factor, -factor), range.phase * factor);
}

Range range_join(Range a, Range b) {
  int64_t stride = common_divisor(common_divisor(a.stride, b.stride), (int64_t)a.phase - b.phase);
  return make(lesser(a.low, b.low), greater(a.high, b.high), stride, a.phase);
}

Range range_widen(Range old, Range joined) {
  return make(joined.low < old.low ? NO_LOW : joined.low,
              joined.high > old.high ? NO_HIGH : joined.high, joined.stride, joined.phase);
}

Range range_repeat(Range step) { return range_widen(range_at(0), range_join(range_at(0), step)); }

bool range_clip(Range *range, int64_t low, int64_t high) {
  if (range_is_exact(*range))
    return low <= range->low && range->low <= high;
  bool has_low = low > -FAR && low > range->low, has_high = high < FAR && high < range->high;
  low = has_low ? low + modulo(range->phase - low, range->stride) : range->low;
  high = has_high ? high - modulo(high - range->phase, range->stride) : range->high;
  if (low > high)
    return false;
  *range = make(low, high, range->stride, range->phase);
  return true;
}

bool range_covers(Range outer, Range inner) {
  if (inner.low < outer.low || inner.high > outer.high)
    return false;
  return range_is_exact(outer) ||
         (inner.stride % outer.stride == 0 && modulo(inner.phase, outer.stride) == outer.phase);
}

// What `items[i]` adds to a pointer to pointers.
static bool is_word_subscript(Range range) {
  return range.low == 0 && range.high == NO_HIGH && (range.stride == 4 || range.stride == 8);
}

bool range_stands_for(Range outer, Range inner) {
  return range_covers(outer, inner) && (inner.low == 0 || !is_word_subscript(outer));
}

static Range distance(Span from, Span to) { return range_add(to.at, range_scale(from.at, -1)); }

// The last offset within `size` bytes.
static int64_t last_of(int32_t size) { return size >= FAR ? NO_HIGH : size - 1; }

bool spans_overlap(Span a, Span b) {
  if (a.at.high + last_of(a.size) < b.at.low || b.at.high + last_of(b.size) < a.at.low)
    return false;
  if (range_is_exact(a.at) && range_is_exact(b.at))
    return true;
  Range gap = distance(a, b);
  return range_clip(&gap, -last_of(b.size), last_of(a.size));
}

bool span_covers(Span outer, Span inner) {
  if (range_is_exact(outer.at))
    return outer.at.low <= inner.at.low &&
           (outer.size >= FAR || inner.at.high + last_of(inner.size) < outer.at.low + outer.size);
  return inner.size <= outer.size && range_stands_for(outer.at, inner.at);
}

Span span_everything(void) { return (Span){anywhere, FAR}; }

// What is left of `size` bytes after the first `skipped`.
static int32_t rest_of(int32_t size, int32_t skipped) { return size >= FAR ? FAR : size - skipped; }

int span_overlaps(Span first, Span second, Overlap overlaps[2]) {
  int count = 0;
  Range ahead = distance(first, second), behind = range_scale(ahead, -1);
  if (range_clip(&ahead, 0, last_of(first.size)))
    overlaps[count++] = (Overlap){
        ahead, range_at(0),
        (int32_t)lesser(second.size, rest_of(first.size, (int32_t)greater(ahead.low, 0)))};
  if (range_clip(&behind, 1, last_of(second.size)))
    overlaps[count++] = (Overlap){
        range_at(0), behind,
        (int32_t)lesser(first.size, rest_of(second.size, (int32_t)greater(behind.low, 0)))};
  return count;
}

bool overruns(Span span, Range offset, int32_t size) {
  return offset.stride == 1 && span.size < FAR && (int64_t)offset.high + size > span.size;
}

Range position_range(Position position) { return position.moved ? anywhere : position.at; }

// A step out of the buffer is `container_of`, the way to an array's next element, or arithmetic
// that was reordered. An index that may be slightly negative, as in `data[length - 1]`, is none of
// those.
static bool leaves_window(Position position, Range step) {
  if (is_in_word(position) && range_is_exact(step))
    return step.low != 0;
  if (is_in_word(position))
    return !is_word_subscript(step) || step.stride != position.window;
  int32_t back = position.moved ? position.window : 0;
  if (range_is_exact(step))
    return step.low < -back || step.low > position.window;
  return step.stride > position.window ||
         (step.low != NO_LOW && step.low < -back - SLIGHTLY_NEGATIVE);
}

Position position_move(Position position, Position move) {
  if (position.extent == NOWHERE || move.extent == NOWHERE ||
      (position.extent && !range_clip(&move.at, NO_LOW, position.extent - 1)))
    return (Position){.extent = NOWHERE};
  if (!position.window || leaves_window(position, move.at))
    return (Position){range_add(position_range(position), move.at), move.window, move.moved,
                      move.extent};
  position.moved |= move.window || !range_is_exact(move.at) || move.at.low != 0;
  return position;
}
