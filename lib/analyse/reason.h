// Why an object stays on the heap: a path of steps, of which the last is the cause.
#ifndef UNHEAP_ANALYSE_REASON_H
#define UNHEAP_ANALYSE_REASON_H

#include <llvm-c/Types.h>
#include <stdint.h>

typedef enum {
  // Steps on the way. `then` goes on from there.
  STEP_PASSED, // it is, or is reached from, an argument of the call `at` of `subject`
  STEP_HELD,   // `at` stores it in another object, and `then` is about that one
  STEP_TIED,   // `at` subtracts another object's address from its own, and `then` is about that one

  // The address gets out.
  WHY_GLOBAL,         // stored in the global variable `subject`
  WHY_UNKNOWN_MEMORY, // stored through a pointer that is not tracked
  WHY_THROWN,         // stored in an exception
  WHY_NO_BODY,        // passed to `subject`, which has neither a body nor a model
  WHY_REPLACEABLE,    // passed to `subject`, whose body the linker may replace
  WHY_NOT_ANALYSED,   // passed to `subject`, which was left alone or closes a large cycle of calls
  WHY_KEPT,           // passed to `subject`, whose model keeps it
  WHY_INDIRECT_CALL,  // passed to a function pointer whose targets are not known
  WHY_VARIADIC,       // passed as a variadic argument (of `subject`, if that is known)
  WHY_MUSTTAIL,       // passed to a musttail call
  WHY_ASSEMBLY,       // given to inline assembly
  WHY_INTEGER,        // its address is used as a number
  WHY_BYTES,          // memory that may hold its address is read as bytes or numbers
  WHY_DIFFERENCE,     // its distance from an untracked object is kept
  WHY_UNSUPPORTED,    // used by an instruction, intrinsic or address space that we do not know

  // It outlives every frame that is in sight.
  WHY_RETURNED,     // returned from the function `subject`
  WHY_IN_PARAMETER, // stored in memory that the parameter `subject` leads to
  WHY_CALLBACK,     // passed to a function pointer that comes from a caller

  // It does not escape, but cannot move.
  WHY_NEEDS_HEAP,    // `subject` frees, resizes or inspects it where we cannot rewrite
  WHY_NOT_CLONABLE,  // allocated or freed in `subject`, which cannot be cloned
  WHY_NOBUILTIN,     // the call is `nobuiltin`, or a direct call of operator new
  WHY_OWN_ALLOCATOR, // the module defines the allocator `subject`
  WHY_TOO_LARGE,     // above the limit of `number` bytes
  WHY_OVERALIGNED,   // its uses expect more alignment than the call asks for
  WHY_FRAME_FULL,    // the frame's `number` bytes of buffers are taken
  WHY_STACK_BOUND,   // `subject` needs a check of the stack on entry, and cannot have one
  WHY_NO_ARENA,      // it needs an arena, and this target has none
  WHY_CLONE_BUDGET,  // the clones would be too large
  WHY_COLD,          // it is only allocated on the way to an exception or an abort
  WHY_RARE,          // `subject` allocates too seldom to repay a check on every call
  WHY_MAX_REWRITES,  // the limit of `number` rewrites was reached

  // Its function, `subject`, is left alone.
  WHY_OPTNONE,
  WHY_SANITIZED,
  WHY_DISABLED,      // by an annotation
  WHY_COROUTINE,     // not yet split
  WHY_RETURNS_TWICE, // it calls setjmp or the like
  WHY_CONVENTION,    // naked, or with a calling convention or parameters that we do not know
  WHY_TOO_COMPLEX,   // past the analysis's work limit
} ReasonKind;

typedef struct Reason {
  ReasonKind kind;
  LLVMValueRef at; // an instruction, or NULL
  LLVMValueRef subject;
  uint64_t number;
  const struct Reason *then;
} Reason;

static inline const Reason *reason_cause(const Reason *reason) {
  while (reason->then)
    reason = reason->then;
  return reason;
}

#endif
