// A last member that is one pointer may serve as an array, as a hash table's only bucket does.
// RUN: %verify
#include <stddef.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

typedef struct {
  char **buckets;
  char *spare;
  char *single;
} Table;

typedef struct {
  Table table;
  char *block;
} Session;

char *sink;

NOINLINE void start(Table *table) { table->buckets = &table->single; }
NOINLINE void put(char **place, char *block) { *place = block; }
NOINLINE void keep_bucket(const Table *table, unsigned index) { sink = table->buckets[index]; }

void beside_the_table(unsigned index) {
  Session session;
  start(&session.table);
  put(&session.table.single, malloc(1)); // expected-remark {{stored in global 'sink'}}
  put(&session.block, malloc(1));        // expected-remark {{does not escape}}
  keep_bucket(&session.table, index);
}

NOINLINE void keep_next(const Table *table) { sink = table->buckets[1]; }
NOINLINE void keep_nearby(const Table *table, int index) { sink = table->buckets[index]; }
NOINLINE void keep_by_offset(const Table *table, unsigned offset) {
  sink = *(char **)((char *)table->buckets + offset);
}

void constant_step(void) {
  Session session;
  start(&session.table);
  put(&session.block, malloc(1)); // expected-remark {{stored in global 'sink'}}
  keep_next(&session.table);
}

void step_back(int index) {
  Session session;
  start(&session.table);
  put(&session.table.spare, malloc(1)); // expected-remark {{stored in global 'sink'}}
  keep_nearby(&session.table, index);
}

void step_in_bytes(unsigned offset) {
  Session session;
  start(&session.table);
  put(&session.block, malloc(1)); // expected-remark {{stored in global 'sink'}}
  keep_by_offset(&session.table, offset);
}

typedef struct Row {
  char **cursor;
  char *first, *second;
} Row;

NOINLINE void start_row(Row *row) { row->cursor = &row->first; }
NOINLINE void keep_column(const Row *row, unsigned index) { sink = row->cursor[index]; }

void member_that_is_not_last(unsigned index) {
  Row row;
  start_row(&row);
  put(&row.second, malloc(1)); // expected-remark {{stored in global 'sink'}}
  keep_column(&row, index);
}
