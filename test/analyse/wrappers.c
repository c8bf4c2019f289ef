// A small buffer is recognised by the store that wraps its address, with no other typed access.
// RUN: %verify
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

// Text is a string with a short form, and Wrapper holds its pointer.
#define DEFINE(Text, Wrapper)                                                                      \
  typedef struct Wrapper {                                                                         \
    char *pointer;                                                                                 \
  } Wrapper;                                                                                       \
  typedef struct Text {                                                                            \
    Wrapper data;                                                                                  \
    size_t length;                                                                                 \
    char local[16];                                                                                \
  } Text;                                                                                          \
  void start_##Text(Text *text) {                                                                  \
    text->data.pointer = text->local;                                                              \
    text->length = 0;                                                                              \
  }

DEFINE(Name, NamePointer)
DEFINE(Title, TitlePointer)

NOINLINE int character(char *const *pointer, long index) { return (*pointer)[index]; }
NOINLINE void put(char **place, char *block) { *place = block; }

static void wrap_name(NamePointer *self, char *pointer) { self->pointer = pointer; }

int beside_a_wrapped_buffer(long index) {
  struct {
    Name name;
    char *value;
  } entry;
  put(&entry.value, malloc(1)); // expected-remark {{does not escape}}
  wrap_name(&entry.name.data, entry.name.local);
  return character(&entry.name.data.pointer, index);
}

typedef struct {
  TitlePointer cursor;
  size_t length;
  char *blocks[4];
} Message;

static void wrap_title(TitlePointer *self, char *pointer) { self->pointer = pointer; }

void before(Title *title) { wrap_title(&title->data, title->local); }

int wrapper_in_another_struct(long index) {
  Message message;
  put(&message.blocks[3], malloc(1)); // expected-remark {{read as raw data}}
  wrap_title(&message.cursor, (char *)message.blocks);
  return character(&message.cursor.pointer, index);
}

void after(Title *title) { wrap_title(&title->data, title->local); }

static void wrap_next(NamePointer *self, NamePointer *next, char *pointer) {
  self = next;
  self->pointer = pointer;
}

int parameter_that_changes(Name *name, long index) {
  struct {
    NamePointer cursor;
    size_t length;
    char *blocks[4];
  } message;
  put(&message.blocks[3], malloc(1)); // expected-remark {{read as raw data}}
  wrap_next(&name->data, &message.cursor, (char *)message.blocks);
  return character(&message.cursor.pointer, index);
}
