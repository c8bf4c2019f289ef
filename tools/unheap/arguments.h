// What a compiler's command line asks for, as far as that matters to us.
#ifndef UNHEAP_ARGUMENTS_H
#define UNHEAP_ARGUMENTS_H

#include "command.h"

typedef struct {
  Words clang;      // the user's arguments without ours, up to any "--"
  Words inputs;     // "--" and what follows it
  Words options;    // -unheap-...
  Words libraries;  // the folders of -isystem and the like
  int detail;       // 0, or the level of -m
  bool has_source;  // an input may be something other than an object or a library
  bool reads_stdin; // an input is "-"
  bool checks, profiles;
  bool makes_no_code, stops_before_link, lto, other_linker, keeps_records;
} Arguments;

Arguments read_arguments(Pool *pool, char **words);

#endif
