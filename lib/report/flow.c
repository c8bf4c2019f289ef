#include "report/flow.h"

#include "report/spelling.h"
#include "report/wording.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
  Message *message;
  Map entered;   // the calls, and inlined calls, that the path is known to be inside
  Location last; // the latest place in the user's code
} Flow;

// In a program that has debug info, code without any comes from a library too.
static bool is_in_library(const Flow *flow, Location location) {
  return flow->last && !is_users(flow->message->source, location);
}

static void say_from(Flow *flow, const char *expression, const char *label, Location location) {
  Message *message = flow->message;
  say(message, "\n    from ");
  say_keyed(message, "Expression", expression, nullptr);
  say(message, pool_printf(message->source->pool, " (%s)", label));
  if (location) {
    say(message, " at ");
    say_keyed(message, "Position", position_text(message->source, location), location);
    flow->last = location;
  }
}

typedef Vec(Location) Locations;

// The inliner erased these calls, but the reader still sees them in the source. Returns the
// locations inside them, innermost first.
static Locations enter_inlined_calls(Flow *flow, Location location) {
  Source *source = flow->message->source;
  Locations inside = {};
  for (Location call; location && (call = LLVMDILocationGetInlinedAt(location)); location = call)
    if (!map_at(source->pool, &flow->entered, key_of(call), 0)->number++ && is_users(source, call))
      push(source->pool, inside, location);
  return inside;
}

static void say_inlined_call(Flow *flow, Location inside, const char *label) {
  Source *source = flow->message->source;
  const char *callee = subprogram_name(source, subprogram_at(inside));
  say_from(flow, pool_printf(source->pool, "%s(...)", callee), label,
           LLVMDILocationGetInlinedAt(inside));
}

// From the allocator's call out to the function that the verdict is about.
static void say_origin(Flow *flow, const FlowStart *start) {
  Source *source = flow->message->source;
  for (uint32_t i = start->calls.count; i-- > 0;) {
    LLVMValueRef call = start->calls.at[i];
    Location location = location_of(call);
    map_at(source->pool, &flow->entered, key_of(call), 0)->number = true;
    if (i + 1 == start->calls.count)
      say_from(flow, start->expression, "spill", start->location);
    else if (!is_in_library(flow, location))
      say_from(flow, spell_instruction(source, call), "allocating call", location);
    Locations inlined = enter_inlined_calls(flow, location);
    each (inside, inlined)
      say_inlined_call(flow, *inside, "allocating call");
  }
}

static const char *somewhere_in(Source *source, LLVMValueRef instruction) {
  Subprogram subprogram = subprogram_at(location_of(instruction));
  return pool_printf(source->pool, "... in %s",
                     subprogram ? subprogram_name(source, subprogram)
                                : function_name(source, ir_function_of(instruction)));
}

static void say_step(Flow *flow, const FlowStart *start, const Reason *step) {
  Source *source = flow->message->source;
  const char *label = reason_label(step->kind);
  if (!step->at || (start->calls.count && step->at == start->calls.at[start->calls.count - 1])) {
    say_from(flow, start->expression, label, start->location);
    return;
  }
  if (step->kind == STEP_PASSED && step->then &&
      map_get(&flow->entered, key_of(step->at), 0).number)
    return;
  Location location = location_of(step->at);
  Locations inlined = enter_inlined_calls(flow, location);
  while (inlined.count)
    say_inlined_call(flow, pop(inlined), reason_label(STEP_PASSED));
  // Of a library's steps, only the cause is of use to its user.
  if (!is_in_library(flow, location))
    say_from(flow, spell_instruction(source, step->at), label, location);
  else if (!step->then)
    say_from(flow, somewhere_in(source, step->at), label, flow->last);
}

static const char *destination_of(Source *source, const Reason *step) {
  if (!step->then && cause_of(step).kind == WHY_RETURNED)
    return "~r0";
  if (step->kind == WHY_IN_PARAMETER && step->subject)
    return argument_name(source, step->subject);
  if (!step->then)
    return "{heap}";
  const char *holder = spell_holder(source, step->at);
  return holder ? holder : "{temp}";
}

// An edge ends where the path goes on with another object, or ends itself.
static bool ends_edge(const Flow *flow, const Reason *step) {
  return !step->then || (step->kind != STEP_PASSED && !is_in_library(flow, location_of(step->at)));
}

void say_flow(Message *message, const FlowStart *start, const Reason *path) {
  Flow flow = {.message = message, .last = start->location};
  const char *from = start->name;
  for (const Reason *step = path; step;) {
    const Reason *last = step;
    while (!ends_edge(&flow, last))
      last = last->then;
    const char *to = destination_of(message->source, last);
    say(message, "\n  flow: ");
    say_keyed(message, "To", to, nullptr);
    say(message, " ← ");
    say_keyed(message, "From", from, nullptr);
    say(message, ":");
    if (step == path)
      say_origin(&flow, start);
    for (; step != last->then; step = step->then)
      say_step(&flow, start, step);
    from = to;
  }
}
