#include "report/allocations.h"

#include "report/flow.h"
#include "report/spelling.h"
#include "report/wording.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>

// A verdict's allocation as the user sees it.
typedef struct {
  const char *expression;
  Location location; // the innermost line of the user's that leads to it
  const char *via;   // the function in between, if the verdict is about an outer one
  Location via_location;
} Site;

static LLVMValueRef allocator_call(const Verdict *verdict) {
  return verdict->calls.at[verdict->calls.count - 1];
}

// These leave the object to the callers, who have verdicts of their own.
static bool is_left_to_callers(const Verdict *verdict) {
  if (verdict->placement != ON_HEAP)
    return false;
  ReasonKind kind = reason_cause(verdict->reason)->kind;
  return kind == WHY_RETURNED || kind == WHY_IN_PARAMETER || kind == WHY_CALLBACK;
}

// One call on the way to the allocator, inlined or not.
typedef struct {
  Location location;
  LLVMValueRef function; // that holds the call; NULL if it was inlined
} Frame;

typedef Vec(Frame) Frames;

// The allocator's call comes first.
static Frames frames_of(Source *source, const Verdict *verdict) {
  Frames frames = {};
  for (uint32_t i = verdict->calls.count; i-- > 0;) {
    Location location = location_of(verdict->calls.at[i]);
    for (; location && LLVMDILocationGetInlinedAt(location);
         location = LLVMDILocationGetInlinedAt(location))
      push(source->pool, frames, {location, nullptr});
    push(source->pool, frames, {location, ir_function_of(verdict->calls.at[i])});
  }
  return frames;
}

// Where no frame is the user's: the library keeps the object to itself, or the line is lost.
static Location fallback_location(Source *source, const Verdict *verdict) {
  Location function = location_of_function(source, verdict->function);
  if (!function || is_users(source, function))
    return function;
  Location call = is_left_to_callers(verdict) ? nullptr : users_call_of(source, verdict->function);
  return call ? call : location_of(allocator_call(verdict));
}

static Site site_of(Source *source, const Verdict *verdict) {
  Site site = {.expression = spell_allocation(source, allocator_call(verdict), verdict->allocator)};
  Frames frames = frames_of(source, verdict);
  uint32_t users = 0;
  while (users < frames.count && !is_users(source, frames.at[users].location))
    users++;
  site.location =
      users < frames.count ? frames.at[users].location : fallback_location(source, verdict);
  if (frames.count > 1) {
    const Frame *callee = &frames.at[frames.count - 2];
    site.via = callee->function ? function_name(source, callee->function)
                                : subprogram_name(source, subprogram_at(callee->location));
    site.via_location = frames.at[frames.count - 1].location;
  }
  return site;
}

static void say_function(Message *message, const Verdict *verdict) {
  say_keyed(message, "Caller", function_name(message->source, verdict->function),
            location_of_function(message->source, verdict->function));
}

static void say_via(Message *message, const Site *site) {
  say(message, "via ");
  say_keyed(message, "Callee", site->via, site->via_location);
  say(message, ")");
}

static void say_limit(Message *message, const Verdict *verdict) {
  say(message, " up to ");
  say_keyed(message, "Bytes", pool_printf(message->source->pool, "%" PRIu64, verdict->bytes),
            nullptr);
  say(message, " bytes");
}

static Message demotion(Source *source, const Verdict *verdict, const Site *site) {
  Message message = {.source = source};
  say_keyed(&message, "Callee", site->expression, nullptr);
  say(&message, " does not escape");
  if (site->via) {
    say(&message, " ");
    say_function(&message, verdict);
    say(&message, " (in its frame");
    if (verdict->placement == IN_GUARDED_SLOT)
      say_limit(&message, verdict);
    say(&message, ", ");
    say_via(&message, site);
  } else if (verdict->placement != IN_SLOT) {
    say(&message, " (on the stack");
    say_limit(&message, verdict);
    say(&message, ")");
  }
  return message;
}

static Message escape(Source *source, const Verdict *verdict, const Site *site) {
  Message message = {.source = source};
  say_keyed(&message, "Callee", site->expression, nullptr);
  say(&message, " escapes to heap");
  if (site->via) {
    say(&message, " in ");
    say_function(&message, verdict);
    say(&message, " (");
    say_via(&message, site);
  }
  say(&message, ": ");
  say_reason(&message, verdict->reason);
  return message;
}

static void say_path(Message *message, const Verdict *verdict, const Site *site) {
  const char *storage = pool_printf(message->source->pool, "&{storage for %s}", site->expression);
  say_flow(message, &(FlowStart){storage, site->expression, site->location, verdict->calls},
           verdict->reason);
}

static Message explanation(Source *source, const Verdict *verdict, const Site *site) {
  Message message = {.source = source};
  say_keyed(&message, "Callee", site->expression, nullptr);
  say(&message, " escapes to heap in ");
  say_function(&message, verdict);
  say(&message, ":");
  say_path(&message, verdict, site);
  return message;
}

static void report_variable(Source *source, Map *sent, const Verdict *verdict, const Site *site) {
  LLVMValueRef call = allocator_call(verdict);
  if (!is_users(source, location_of(call)) || !ir_is_pointer(call))
    return;
  Variable variable = variable_holding(source, call, subprogram_at(site->location));
  if (!variable)
    return;
  Message message = {.source = source};
  say(&message, "moved to heap: ");
  say_keyed(&message, "Variable", variable_name(variable), site->location);
  message_send(&message, sent, verdict->function, REMARK_MISSED, "MovedToHeap",
               declaration_of(source, variable));
}

void report_allocation(Source *source, Map *sent, const Verdict *verdict) {
  static const char *const placements[] = {
      [IN_SLOT] = "Slot", [IN_GUARDED_SLOT] = "GuardedSlot", [IN_ARENA] = "Arena"};
  Site site = site_of(source, verdict);
  if (source->options->users_only && !is_users(source, site.location))
    return;
  if (verdict->placement != ON_HEAP) {
    Message message = demotion(source, verdict, &site);
    message_send(&message, sent, verdict->function, REMARK_PASSED, placements[verdict->placement],
                 site.location);
    return;
  }
  if (source->options->explain) {
    Message flow = explanation(source, verdict, &site);
    message_send(&flow, sent, verdict->function, REMARK_ANALYSIS, "Flow", site.location);
  }
  Message message = escape(source, verdict, &site);
  message_send(&message, sent, verdict->function, REMARK_MISSED,
               reason_name(cause_of(verdict->reason).kind), site.location);
  report_variable(source, sent, verdict, &site);
}

const char *describe_escape(Source *source, const Verdict *verdict) {
  Site site = site_of(source, verdict);
  Message message = escape(source, verdict, &site);
  say_path(&message, verdict, &site);
  if (!site.location)
    return message_text(&message);
  return pool_printf(source->pool, "%s: %s", position_text(source, site.location),
                     message_text(&message));
}

static const char *function_at(Source *source, Location location, LLVMValueRef call) {
  return location ? subprogram_name(source, subprogram_at(location))
                  : function_name(source, ir_function_of(call));
}

Statement state_verdict(Source *source, const Verdict *verdict) {
  Site site = site_of(source, verdict);
  Message message = (verdict->placement == ON_HEAP ? escape : demotion)(source, verdict, &site);
  return (Statement){site.location, function_at(source, site.location, allocator_call(verdict)),
                     message_text(&message), true};
}

Statement state_call(Source *source, LLVMValueRef call, const Model *allocator) {
  Location users = users_location(source, location_of(call));
  Location location = users ? users : location_of(call);
  return (Statement){location, function_at(source, location, call),
                     pool_printf(source->pool, "%s has no verdict for this caller",
                                 spell_allocation(source, call, allocator)),
                     false};
}
