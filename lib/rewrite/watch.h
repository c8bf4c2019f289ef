// Watches allocations at run time, for checked mode and for the profiler.
//
// The allocators' calls are marked once the plan is made, so watching has no say in it. The marks
// go wherever the calls are copied or sent, and are then replaced by code.
#ifndef UNHEAP_REWRITE_WATCH_H
#define UNHEAP_REWRITE_WATCH_H

#include "report/allocations.h"
#include "rewrite/rewrite.h"
#include "rewrite/rewriter.h"

// What is said of an allocator's call, when it is reached from one line of the user's.
typedef struct {
  LLVMValueRef users_call; // NULL if that is the allocator's own, and for any other way there
  Vec(Statement) statements;
} Row;

// A call of an allocator in the program as it was. Its first row is for no particular caller.
typedef struct {
  const char *allocator_name;
  const Allocator *allocator;
  unsigned parameter_count;
  Indices rows;
  LLVMValueRef row_finder; // a function, made when it is first needed
  bool shares_call;        // an indirect call may also reach the allocator of `next`
  uint32_t next;
} WatchedSite;

typedef struct {
  Rewriter *rewriter;
  Source source;
  Watching wanted;
  bool is_last_run; // otherwise the link will decide about what is still on the heap
  Vec(Row) rows;
  Vec(WatchedSite) sites;
  Map site_of, number_of;    // by the allocator's call, and by the user's
  LLVMValueRef current_call; // thread-local: the number of the user's call that is under way
  Values library_functions;  // that lie between the two
  LLVMValueRef names;        // for checked mode, a table with a text for each row
  LLVMValueRef counters;     // for the profiler, a variable that points to them
} Watch;

// What a call has just allocated, as values where the builder stands.
typedef struct {
  LLVMValueRef block, size, row, is_on_stack;
  LLVMValueRef arena; // NULL if the call was given none
} Allocation;

// watch.c

// Before the first edit. NULL if nothing is wanted.
Watch *start_watch(Rewriter *rewriter, const Options *options, Watching wanted);
// Once every call has been redirected, and before any is inlined.
void finish_watch(Watch *watch, const Plan *plan, const Frames *frames);
// A variable of the module's own.
LLVMValueRef add_variable(const Rewriter *rewriter, const char *name, LLVMValueRef value,
                          bool is_constant);
LLVMValueRef add_text(const Rewriter *rewriter, const char *bytes, size_t count);

// checking.c

void start_checking(Watch *watch, const Plan *plan, const Frames *frames);
void check_allocation(const Watch *watch, const Allocation *allocation);

// profiling.c

// Leaves the link a note that this module is profiled. Returns whether no link will run the pass.
bool note_profiling(LLVMModuleRef module);
bool was_profiled(LLVMModuleRef module);
void start_profiling(Watch *watch, const Plan *plan, const Frames *frames);
void count_allocation(const Watch *watch, const Allocation *allocation);

#endif
