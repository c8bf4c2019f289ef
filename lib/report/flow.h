// The whole path of an escape, in the grammar of Go's -m=2.
#ifndef UNHEAP_REPORT_FLOW_H
#define UNHEAP_REPORT_FLOW_H

#include "analyse/reason.h"
#include "report/message.h"

// Where a path starts: an allocation, or a parameter.
typedef struct {
  const char *name;       // "&{storage for malloc(4)}", "p", "*p"
  const char *expression; // "malloc(4)", "p"
  Location location;
  Values calls; // as in a Verdict; none for a parameter
} FlowStart;

// Says each `flow:` line and its `from` lines, with a newline before each.
void say_flow(Message *message, const FlowStart *start, const Reason *path);

#endif
