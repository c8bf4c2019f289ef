#include "report/message.h"

#include <string.h>

void say(Message *message, const char *words) {
  RemarkArgument *parts = message->parts.at;
  uint32_t count = message->parts.count;
  if (count && strcmp(parts[count - 1].key, "String") == 0)
    parts[count - 1].text =
        pool_printf(message->source->pool, "%s%s", parts[count - 1].text, words);
  else
    push(message->source->pool, message->parts, {"String", words, nullptr});
}

void say_keyed(Message *message, const char *key, const char *text, Location link) {
  // opt-viewer escapes HTML only under the keys Caller and Callee.
  if (strpbrk(text, "<>&") && strcmp(key, "Caller") != 0)
    key = "Callee";
  push(message->source->pool, message->parts, {key, text, link});
}

const char *message_text(const Message *message) {
  size_t length = 0;
  each (part, message->parts)
    length += strlen(part->text);
  char *text = pool_alloc(message->source->pool, length + 1), *end = text;
  each (part, message->parts)
    end = stpcpy(end, part->text);
  return text;
}

void message_send(const Message *message, Map *sent, LLVMValueRef function, RemarkKind kind,
                  const char *name, Location location) {
  Source *source = message->source;
  // Without a location, equal words may be about different things.
  if (location) {
    const char *key =
        pool_printf(source->pool, "%s %s", position_text(source, location), message_text(message));
    if (map_at_bytes(source->pool, sent, key, strlen(key))->number++)
      return;
  }
  shim_remark(function, kind, name, location, message->parts.at, message->parts.count);
}
