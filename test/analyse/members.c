// A subscript or a length stays within its array member.
// RUN: %verify
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

typedef struct Item {
  char name[24];
  char *block;
} Item;

typedef struct Raw {
  long size;
  char bytes[24];
} Raw;

char copy[64];

NOINLINE void set_block(Item *item, char *block) { item->block = block; }
NOINLINE int letter(const Item *item, long index) { return item->name[index] + !item->block; }
NOINLINE int raw_byte(const Raw *raw, long index) { return raw->bytes[index] + !raw->size; }

int subscript(long index) {
  Item item = {"name"};
  set_block(&item, malloc(1)); // expected-remark {{does not escape}}
  return letter(&item, index);
}

int subscript_of_another_struct(long index) {
  Item item = {"name"};
  set_block(&item, malloc(1)); // expected-remark {{read as raw data}}
  return raw_byte((const Raw *)&item, index);
}

typedef struct Page {
  char bytes[64];
  long used;
} Page;

NOINLINE int page_byte(const Page *page, long index) { return page->bytes[index] + !page->used; }

int subscript_of_a_struct_around_it(long index) {
  Page page = {{0}, 1};
  set_block((Item *)page.bytes, malloc(1)); // expected-remark {{read as raw data}}
  return page_byte(&page, index);
}

typedef struct Shelf {
  long count;
  char *blocks[4];
} Shelf;

char *sink;

NOINLINE void put(Shelf *shelf, char *block) { shelf->blocks[shelf->count] = block; }
NOINLINE void keep_element(const Shelf *shelf, long index) { sink = shelf->blocks[index]; }

void same_member(long index) {
  Shelf shelf = {1};
  put(&shelf, malloc(1)); // expected-remark {{stored in global 'sink'}}
  keep_element(&shelf, index);
}

NOINLINE void copy_name(const Item *item, size_t length) { memcpy(copy, item->name, length); }
NOINLINE void copy_item(const Item *item, size_t length) { memcpy(copy, item, length); }
NOINLINE void copy_raw(const Raw *raw, size_t length) { memcpy(copy, raw->bytes, length); }

void length_of_member(size_t length) {
  Item item = {"name"};
  set_block(&item, malloc(1)); // expected-remark {{does not escape}}
  copy_name(&item, length);
}

void length_of_struct(size_t length) {
  Item item = {"name"};
  set_block(&item, malloc(1)); // expected-remark {{stored in global 'copy'}}
  copy_item(&item, length);
}

void length_of_last_member(size_t length) {
  struct {
    Raw raw;
    char *block;
  } longer = {{0}, malloc(1)}; // expected-remark {{stored in global 'copy'}}
  copy_raw(&longer.raw, length);
}

typedef struct Table {
  char widths[32];
  short codes[64];
} Table;

typedef struct Decoder {
  char *block;
  Table table;
  Item items[4];
  long count;
} Decoder;

NOINLINE void set_output(Decoder *decoder, char *block) { decoder->block = block; }
NOINLINE int width(const Table *table, long index) { return table->widths[index]; }
NOINLINE int item_letter(const Decoder *decoder, long item, long index) {
  return decoder->items[item].name[index];
}

int subscript_in_a_nested_struct(long index) {
  Decoder decoder = {0};
  set_output(&decoder, malloc(1)); // expected-remark {{does not escape}}
  return width(&decoder.table, index) + item_letter(&decoder, index, index);
}

int subscript_of_an_unrelated_struct(long index) {
  Decoder decoder = {0};
  set_output(&decoder, malloc(1)); // expected-remark {{read as raw data}}
  return page_byte((const Page *)&decoder, index);
}

typedef struct Key {
  char *block;
  unsigned char id[16];
} Key;

NOINLINE void set_key(Key *keys, long index, char *block) { keys[index].block = block; }
NOINLINE int nibble(const unsigned char *bytes, long index) { return bytes[index & 15]; }

int bounded_index_in_each_element(long index) {
  Key keys[8] = {0};
  set_key(keys, index, malloc(1)); // expected-remark {{does not escape}}
  return nibble(keys[index].id, index);
}

int bounded_index_that_reaches_the_next(long index) {
  Key keys[8] = {0};
  set_key(keys, index, malloc(1)); // expected-remark {{read as raw data}}
  return nibble(keys[index].id + 1, index);
}
