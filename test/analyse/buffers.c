// What the types of structs say about where an access falls: small buffers, and names of fields.
// RUN: %verify
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

typedef struct {
  char *data;
  size_t length;
  char local[16];
} Text;

typedef struct {
  Text name;
  char *value;
} Entry;

void *sink;

NOINLINE static void start(Text *text, char first) {
  text->data = text->local;
  text->length = 1;
  text->local[0] = first;
}

NOINLINE static int character(const Text *text, long index) { return text->data[index]; }

int beside_a_short_text(long index, char first) {
  Entry entry;
  entry.value = calloc(1, 8); // expected-remark {{calloc(8) does not escape}}
  start(&entry.name, first);
  puts(entry.value);
  return character(&entry.name, index);
}

NOINLINE static void keep_value(const Text *text) {
  sink = ((const Entry *)(text->data - __builtin_offsetof(Text, local)))->value;
}

void found_from_the_buffer(char first) {
  Entry entry;
  entry.value = calloc(1, 8); // expected-remark {{stored in global 'sink'}}
  start(&entry.name, first);
  keep_value(&entry.name);
}

// An array of one is the old spelling of a flexible member.
typedef struct Packet {
  char *data;
  size_t length;
  char rest[1];
} Packet;

NOINLINE static void open_packet(Packet *packet, char *payload) {
  packet->data = packet->rest;
  packet->length = 64;
  memcpy(packet->rest + 32, (void *)&payload, sizeof payload);
}

NOINLINE static int packet_byte(const Packet *packet, long index) { return packet->data[index]; }

int behind_a_flexible_member(long index) {
  union {
    Packet packet;
    char room[128];
  } storage;
  open_packet(&storage.packet, calloc(1, 8)); // expected-remark {{read as raw data}}
  return packet_byte(&storage.packet, index);
}

// C gives this struct the same type description as the next one.
typedef struct {
  char *data;
  unsigned long long length;
  char local[16];
} Short;

typedef struct {
  char *data;
  unsigned long long length;
  char local[64];
} Long;

void start_short(Short *text) {
  text->data = text->local;
  text->length = 0;
}

char copy[64];

static inline int byte_at(const char *bytes, size_t index) {
  memcpy(copy, bytes, index + 1);
  return copy[index];
}

NOINLINE int long_character(const Long *text) { return byte_at(text->local, text->length); }

int in_a_lookalike(int index) {
  Long text = {.length = index};
  char *block = malloc(1); // expected-remark {{stored in global 'copy'}}
  memcpy(text.local + 36, (void *)&block, sizeof block);
  return long_character(&text);
}

// Nothing points to this array from its own struct, so it may be the start of a longer one.
typedef struct Header {
  long length;
  char rest[16];
} Header;

NOINLINE int header_byte(const Header *header) { return byte_at(header->rest, header->length); }

int behind_a_header(long index) {
  struct {
    Header header;
    char *block;
  } message = {{index}, malloc(1)}; // expected-remark {{stored in global 'copy'}}
  return header_byte(&message.header);
}

// Steps that lead out of a buffer.
typedef struct {
  char *value;
  Text name;
} Named;

NOINLINE int before(const char *local) { return local[-24]; }
NOINLINE int from_the_start(const char *local, unsigned char index) { return local[index - 24L]; }
NOINLINE int next_element(const char *local, long index) { return local[index * 24]; }

#define READ_BY(read)                                                                              \
  Named named[2] = {[0].value = block, [1].value = block};                                         \
  start(&named[0].name, (char)index);                                                              \
  return read

int constant_step(long index) {
  char *block = malloc(1); // expected-remark {{read as raw data}}
  READ_BY(before(named[0].name.data));
}

int step_back_and_on(long index) {
  char *block = malloc(1); // expected-remark {{read as raw data}}
  READ_BY(from_the_start(named[0].name.data, index));
}

int long_stride(long index) {
  char *block = malloc(1); // expected-remark {{read as raw data}}
  READ_BY(next_element(named[0].name.data, index));
}

// The same bytes are a Text at other times.
typedef struct Pointers {
  long count, room;
  char *first, *second, *third, *last;
} Pointers;

NOINLINE int text_or_pointers(const void *either, int is_text, long index) {
  if (is_text)
    return puts(((const Text *)either)->data);
  return byte_at((const char *)&((const Pointers *)either)->first, index) + 1;
}

NOINLINE int both(const void *either) {
  long count = ((const Pointers *)either)->count;
  if (((const Text *)either)->length)
    count += byte_at((const char *)either + 16, ((const Text *)either)->length);
  return (int)count;
}

int where_no_access_shows_a_text(int is_text, long index) {
  Pointers pointers = {.last = malloc(1)}; // expected-remark {{stored in global 'copy'}}
  return text_or_pointers(&pointers, is_text, index);
}

int where_accesses_disagree(long index) {
  Pointers pointers = {0, index, .last = malloc(1)}; // expected-remark {{stored in global 'copy'}}
  return both(&pointers);
}

// Where an offset is lost, the names of fields tell them apart.
typedef struct Record {
  char *mine, *shared;
} Record;

NOINLINE static void keep_shared(char *base, long offset) {
  sink = ((Record *)(base + offset))->shared;
}

NOINLINE void set_record(Record *record, char *mine, char *shared) {
  record->mine = mine;
  record->shared = shared;
}

void at_a_lost_offset(long offset) {
  Record record;
  char *mine = malloc(1);   // expected-remark {{malloc(1) does not escape}}
  char *shared = malloc(2); // expected-remark {{stored in global 'sink'}}
  set_record(&record, mine, shared);
  keep_shared((char *)&record, offset);
}

// At a known offset they do not, since programs cast between structs that begin alike.
typedef struct Base {
  char *first;
} Base;

NOINLINE void keep_as_base(const Base *base) { sink = base->first; }

void cast_to_base(void) {
  Record record;
  set_record(&record, malloc(1), NULL); // expected-remark {{stored in global 'sink'}}
  keep_as_base((const Base *)&record);
}
