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
