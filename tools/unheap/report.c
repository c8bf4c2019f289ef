// `unheap report`: the verdicts on a whole build's allocations, and their totals.
#include "records.h"

#include <stdlib.h>
#include <string.h>

// The verdicts that share a placement, or a reason.
typedef struct {
  const Record *example;
  size_t count;
} Total;

typedef Vec(Total) Totals;

static int by_count_and_name(const void *left, const void *right) {
  const Total *a = left, *b = right;
  int order = compare_numbers(b->count, a->count);
  return order ? order : strcmp(a->example->name, b->example->name);
}

static Totals totals_of(Pool *pool, const Records *verdicts, RecordKind kind) {
  Totals totals = {};
  each (verdict, *verdicts) {
    if (verdict->kind != kind)
      continue;
    uint32_t i = 0;
    while (i < totals.count && strcmp(totals.at[i].example->name, verdict->name) != 0)
      i++;
    if (i == totals.count)
      push(pool, totals, {verdict, 0});
    totals.at[i].count++;
  }
  if (totals.count)
    qsort(totals.at, totals.count, sizeof(Total), by_count_and_name);
  return totals;
}

static void print_totals(Totals totals, const char *where) {
  size_t sum = 0;
  each (total, totals)
    sum += total->count;
  printf("%zu %s\n", sum, where);
  each (total, totals) {
    const Record *example = total->example;
    printf("%8zu  %s%s%s\n", total->count, example->name, *example->remedy ? ": " : "",
           example->remedy);
  }
}

static void print_text(Pool *pool, const Records *verdicts) {
  each (verdict, *verdicts)
    print_record(stdout, verdict);
  if (verdicts->count)
    putchar('\n');
  print_totals(totals_of(pool, verdicts, RECORD_STACK), "on the stack");
  print_totals(totals_of(pool, verdicts, RECORD_HEAP), "on the heap");
}

static void print_json_totals(Totals totals, const char *before) {
  printf("%s{", before);
  each (total, totals) {
    print_json_string(total == totals.at ? "" : ", ", total->example->name);
    printf(": %zu", total->count);
  }
  putchar('}');
}

static void print_json(Pool *pool, const Records *verdicts) {
  fputs("{\"verdicts\": [", stdout);
  each (verdict, *verdicts) {
    print_json_string(verdict == verdicts->at ? "\n  {\"file\": " : ",\n  {\"file\": ",
                      verdict->position.file);
    printf(", \"line\": %u, \"column\": %u, \"escapes\": %s", verdict->position.line,
           verdict->position.column, verdict->kind == RECORD_HEAP ? "true" : "false");
    print_json_string(", \"function\": ", verdict->function);
    print_json_string(", \"name\": ", verdict->name);
    print_json_string(", \"message\": ", verdict->message);
    print_json_string(", \"remedy\": ", verdict->remedy);
    putchar('}');
  }
  print_json_totals(totals_of(pool, verdicts, RECORD_STACK), "],\n \"totals\": {\"stack\": ");
  print_json_totals(totals_of(pool, verdicts, RECORD_HEAP), ", \"heap\": ");
  puts("}}");
}

int report_command(Pool *pool, char **arguments) {
  bool as_json = false;
  Words paths = {};
  for (; *arguments; arguments++)
    if (strcmp(*arguments, "--json") == 0)
      as_json = true;
    else if (**arguments == '-')
      fail("report has no option '%s'; try unheap --help", *arguments);
    else
      push(pool, paths, *arguments);
  if (!paths.count)
    fail("report needs a record, or a folder with records; try unheap --help");

  Records records = {};
  each (path, paths)
    if (!read_records(pool, &records, *path))
      fail("no optimization records in %s: build with -fsave-optimization-record", *path);
  settle_records(&records);
  Records verdicts = {.at = records.at};
  each (record, records)
    if (record->kind == RECORD_STACK || record->kind == RECORD_HEAP)
      verdicts.at[verdicts.count++] = *record;
  (as_json ? print_json : print_text)(pool, &verdicts);
  return 0;
}
