// The words for each reason, and its remedy.
#ifndef UNHEAP_REPORT_WORDING_H
#define UNHEAP_REPORT_WORDING_H

#include "analyse/reason.h"
#include "report/message.h"

// The end of a path. A store in the structure that a function returns counts as a return.
Reason cause_of(const Reason *path);
// The stable name of the remark for a cause, such as "StoredInGlobal".
const char *reason_name(ReasonKind kind);
// A step's label in a flow, such as "call parameter".
const char *reason_label(ReasonKind kind);
// Says the cause at the end of a path, where it is, and what to do about it.
void say_reason(Message *message, const Reason *path);

#endif
