#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

// In `words`, $ is the subject, # the number, and @ " at FILE:LINE". The opening words, up to one
// of these or a bracket, are the record's Reason.
typedef struct {
  const char *name, *label, *words, *remedy;
} Wording;

static const Wording wordings[] = {
    [STEP_PASSED] = {"Passed", "call parameter", "passed to $()@", nullptr},
    [STEP_HELD] = {"Held", "assign", "stored in another object@", nullptr},
    [STEP_TIED] = {"Tied", "pointer difference", "compared by distance with another object@",
                   nullptr},

    [WHY_GLOBAL] = {"StoredInGlobal", "assign", "stored in global '$'@", nullptr},
    [WHY_UNKNOWN_MEMORY] = {"StoredInUnknownMemory", "assign",
                            "stored in memory that other code can reach@", nullptr},
    [WHY_THROWN] = {"Thrown", "thrown", "stored in an exception@", "throw a copy"},
    [WHY_NO_BODY] = {"NoBody", "call parameter, no body", "no body for $()",
                     "build with -flto or give it a model"},
    [WHY_REPLACEABLE] = {"Replaceable", "call parameter, replaceable body",
                         "the linker may replace $()", "make it static or hidden, and not weak"},
    [WHY_NOT_ANALYSED] = {"NotAnalysed", "call parameter, not analysed",
                          "passed to unanalysed function $()@", nullptr},
    [WHY_KEPT] = {"Kept", "call parameter, kept", "kept by $()@", nullptr},
    [WHY_INDIRECT_CALL] = {"IndirectCall", "call parameter, unknown callee",
                           "passed to a function pointer with unknown targets@",
                           "call the function directly, or build with -flto"},
    [WHY_VARIADIC] = {"Variadic", "variadic argument", "passed as a variadic argument@",
                      "pass it as a named parameter"},
    [WHY_MUSTTAIL] = {"MustTail", "musttail argument", "passed to a musttail call@",
                      "make it an ordinary call"},
    [WHY_ASSEMBLY] = {"InlineAssembly", "assembly operand", "given to inline assembly@", nullptr},
    [WHY_INTEGER] = {"UsedAsNumber", "used as a number", "its address is used as a number@",
                     "hash or print an index instead"},
    [WHY_BYTES] = {"ReadAsBytes", "read as bytes",
                   "memory that may hold its address is read as raw data@",
                   "keep pointers and data in separate fields"},
    [WHY_DIFFERENCE] = {"PointerDifference", "pointer difference",
                        "its distance from another object is kept@",
                        "subtract only pointers into one object"},
    [WHY_UNSUPPORTED] = {"Unsupported", "unknown operation",
                         "used by an operation that unheap does not know@", nullptr},

    [WHY_RETURNED] = {"Returned", "return", "returned from $()@",
                      "let unheap see the callers, with static or -flto"},
    [WHY_IN_PARAMETER] = {"StoredInParameter", "assign", "stored through parameter '$'@",
                          "let unheap see the callers, with static or -flto"},
    [WHY_CALLBACK] = {"Callback", "call parameter, callback",
                      "passed to a caller's function pointer@",
                      "let unheap see the callers, with static or -flto"},

    [WHY_NEEDS_HEAP] = {"NeedsHeap", "needs a heap block", "a real heap block is needed by $()@",
                        nullptr},
    [WHY_NOT_CLONABLE] = {"NotClonable", "cannot be cloned",
                          "cannot clone $(), which allocates or frees it",
                          "allocate and free it in the caller"},
    [WHY_NOBUILTIN] = {"NoBuiltin", "not a builtin call", "the call may not be replaced",
                       "drop -fno-builtin and -ffreestanding; in C++, use new or std::allocator"},
    [WHY_OWN_ALLOCATOR] = {"OwnAllocator", "own allocator", "the program defines its own $()",
                           "define it in a file of its own, built without -flto"},
    [WHY_TOO_LARGE] = {"TooLarge", "too large for stack", "too large for stack (over # bytes)",
                       "shrink it, or raise -unheap-max-slot and -unheap-max-frame"},
    [WHY_OVERALIGNED] = {"Overaligned", "overaligned", "used with more alignment than it asks for",
                         "use aligned_alloc, or the aligned new of C++17"},
    [WHY_FRAME_FULL] = {"FrameFull", "frame is full", "the frame is full (# bytes)",
                        "raise -unheap-max-frame"},
    [WHY_STACK_BOUND] = {"StackBound", "stack bound", "the stack cannot be checked on entry to $()",
                         "move the allocation to a function that only calls known code"},
    [WHY_NO_ARENA] = {"NoArena", "no arena", "it needs an arena, and this target has none",
                      "allocate and free it in one function, one block at a time"},
    [WHY_CLONE_BUDGET] = {"CloneBudget", "clone budget", "the clones would be too large",
                          "raise -unheap-clone-budget"},
    [WHY_COLD] = {"Cold", "cold path", "only allocated on the way to an exception or an abort",
                  nullptr},
    [WHY_RARE] = {"Rare", "rare path",
                  "allocated too seldom to repay a check of the stack on every call",
                  "move the code that allocates to a function of its own"},
    [WHY_MAX_REWRITES] = {"MaxRewrites", "rewrite limit", "the limit on rewrites is reached (#)",
                          "raise -unheap-max-rewrites"},

    [WHY_OPTNONE] = {"NotOptimized", "not optimized", "optimization is off in $()",
                     "build with -O1 or higher, or with -Xclang -disable-O0-optnone"},
    [WHY_SANITIZED] = {"Sanitized", "sanitized", "a sanitizer checks $()",
                       "build without -fsanitize"},
    [WHY_DISABLED] = {"Disabled", "disabled", "an annotation turns unheap off in $()", nullptr},
    [WHY_COROUTINE] = {"Coroutine", "coroutine", "no stack frame yet in coroutine $()",
                       "move the allocation to a function that does not suspend"},
    [WHY_RETURNS_TWICE] = {"ReturnsTwice", "setjmp", "setjmp or the like is called in $()",
                           "move the allocation to a function without it"},
    [WHY_CONVENTION] = {"CallingConvention", "calling convention",
                        "unknown calling convention in $()",
                        "move the allocation to an ordinary function"},
    [WHY_TOO_COMPLEX] = {"TooComplex", "too complex", "the analysis hit its work limit in $()",
                         "split the function"},
};

Reason cause_of(const Reason *path) {
  Reason cause = *reason_cause(path);
  if (cause.kind == WHY_IN_PARAMETER && ir_is_result_address(cause.subject)) {
    cause.kind = WHY_RETURNED;
    cause.subject = LLVMGetParamParent(cause.subject);
  }
  return cause;
}

const char *reason_name(ReasonKind kind) { return wordings[kind].name; }

const char *reason_label(ReasonKind kind) { return wordings[kind].label; }

// The last place on the path that is in the user's code, or failing that the cause's own.
static Location place_of(Source *source, const Reason *path) {
  Location place = nullptr;
  for (const Reason *step = path; step; step = step->then) {
    Location location = users_location(source, location_of(step->at));
    if (location)
      place = location;
  }
  return place ? place : location_of(reason_cause(path)->at);
}

static void say_subject(Message *message, const Reason *cause, Location link) {
  Source *source = message->source;
  LLVMValueRef subject = cause->subject;
  if (!subject)
    say(message, "...");
  else if (LLVMIsAArgument(subject))
    say_keyed(message, "Parameter", argument_name(source, subject), link);
  else if (LLVMIsAGlobalVariable(subject))
    say_keyed(message, "Global", symbol_name(source, ir_name(subject)), link);
  else
    say_keyed(message, "Callee", function_name(source, subject), link);
}

void say_reason(Message *message, const Reason *path) {
  Source *source = message->source;
  Reason cause = cause_of(path);
  const Wording *wording = &wordings[cause.kind];
  Location place = place_of(source, path);
  // The place is linked once: where it is written out, or else from the subject.
  Location subject_link = strchr(wording->words, '@') ? nullptr : place;
  const char *words = wording->words;
  size_t length = strcspn(words, "$#@(");
  while (strchr(" '", words[length - 1]))
    length--;
  say_keyed(message, "Reason", pool_printf(source->pool, "%.*s", (int)length, words), nullptr);
  for (words += length; *words; words += length ? length : 1) {
    length = strcspn(words, "$#@");
    if (length) {
      say(message, pool_printf(source->pool, "%.*s", (int)length, words));
    } else if (*words == '$') {
      say_subject(message, &cause, subject_link);
    } else if (*words == '#') {
      say_keyed(message, "Limit", pool_printf(source->pool, "%" PRIu64, cause.number), nullptr);
    } else if (place) {
      say(message, " at ");
      say_keyed(message, "Place", line_text(source, place), place);
    }
  }
  if (wording->remedy) {
    say(message, ": ");
    say_keyed(message, "Remedy", wording->remedy, nullptr);
  }
}
