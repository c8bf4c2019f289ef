// One remark, built from keyed parts.
#ifndef UNHEAP_REPORT_MESSAGE_H
#define UNHEAP_REPORT_MESSAGE_H

#include "report/source.h"

typedef struct {
  Source *source;
  Vec(RemarkArgument) parts;
} Message;

// Adds our own words. Neighbours merge, which keeps records small.
void say(Message *message, const char *words);
// Adds a part that tools can find by its key. `link` may be NULL.
void say_keyed(Message *message, const char *key, const char *text, Location link);
const char *message_text(const Message *message);
// Emits the remark, unless `sent` shows that the same was already said of the same place.
void message_send(const Message *message, Map *sent, LLVMValueRef function, RemarkKind kind,
                  const char *name, Location location);

#endif
