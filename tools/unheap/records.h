// Our remarks, read back from optimization records.
#ifndef UNHEAP_RECORDS_H
#define UNHEAP_RECORDS_H

#include "command.h"

#include <stdio.h>

typedef struct {
  const char *file; // as Go prints it, such as "./a.c"; "" if the remark has no place
  unsigned line, column;
} Position;

// In the order in which those of one position are printed.
typedef enum {
  RECORD_FLOW,
  RECORD_STACK,
  RECORD_HEAP,
  RECORD_VARIABLE,
  RECORD_PARAMETER
} RecordKind;

typedef struct {
  RecordKind kind;
  Position position;
  Position subject; // of the allocation or the parameter that it is about
  bool at_link;
  const char *name, *function, *message;
  const char *remedy; // "" where there is none
} Record;

typedef Vec(Record) Records;

// Adds the records in a file, or in those below a folder. Returns how many files it read.
size_t read_records(Pool *pool, Records *records, const char *path);
// `name` is the file's, and tells a link's record from a compilation's.
void parse_records(Pool *pool, Records *records, Text text, const char *name);
// Sorts by position, and drops duplicates and whatever the link decided anew.
void settle_records(Records *records);
// Starts each line of the message with "./a.c:12:5: ".
void print_record(FILE *out, const Record *record);

#endif
