#include "records.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <llvm-c/Remarks.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Clang's a.opt.yaml; lld's a.opt.ld.yaml or a-opt.ld.yaml, and its NAME.thin.N for each module.
#define LINK_RECORDS "*@([.-]opt.ld.*|.thin.[0-9]*)"
#define RECORDS "*@(.opt|[.-]opt.ld).@(yaml|bitstream)?(.thin.*)"

typedef struct {
  Pool *pool;
  bool is_yaml, at_link;
  char folder[PATH_MAX]; // the current one
} Reader;

static char *unescape_double_quoted(char *text, const char *from, const char *end) {
  while (from < end) {
    char c = *from++;
    if (c == '\\' && *from == 'x' && end - from > 2) {
      c = (char)strtoul((char[]){from[1], from[2], 0}, nullptr, 16);
      from += 3;
    } else if (c == '\\' && from < end) {
      c = *from == 'n' ? '\n' : *from == 't' ? '\t' : *from == 'r' ? '\r' : *from;
      from++;
    }
    *text++ = c;
  }
  return text;
}

// Copies a string to `text`, and returns its end. LLVM's YAML parser leaves the escapes in.
static char *append(const Reader *reader, char *text, LLVMRemarkStringRef string) {
  const char *from = LLVMRemarkStringGetData(string), *end = from + LLVMRemarkStringGetLen(string);
  if (reader->is_yaml && end - from >= 2 && *from == '"' && end[-1] == '"')
    return unescape_double_quoted(text, from + 1, end - 1);
  for (; from < end; from++) {
    *text++ = *from;
    from += reader->is_yaml && *from == '\'' && from + 1 < end && from[1] == '\'';
  }
  return text;
}

static const char *text_of(const Reader *reader, LLVMRemarkStringRef string) {
  char *text = pool_alloc(reader->pool, LLVMRemarkStringGetLen(string) + 1);
  append(reader, text, string);
  return text;
}

static bool is(LLVMRemarkStringRef string, const char *text) {
  return LLVMRemarkStringGetLen(string) == strlen(text) &&
         memcmp(LLVMRemarkStringGetData(string), text, strlen(text)) == 0;
}

static Position position_of(const Reader *reader, LLVMRemarkDebugLocRef location) {
  if (!location)
    return (Position){"", 0, 0};
  const char *file = text_of(reader, LLVMRemarkDebugLocGetSourceFilePath(location));
  size_t length = strlen(reader->folder);
  if (length && starts_with(file, reader->folder) && file[length] == '/')
    file += length + 1;
  return (Position){as_go_prints(reader->pool, file), LLVMRemarkDebugLocGetSourceLine(location),
                    LLVMRemarkDebugLocGetSourceColumn(location)};
}

static RecordKind kind_of(LLVMRemarkEntryRef entry) {
  LLVMRemarkStringRef name = LLVMRemarkEntryGetRemarkName(entry);
  switch (LLVMRemarkEntryGetType(entry)) {
  case LLVMRemarkTypePassed:
    return RECORD_STACK;
  case LLVMRemarkTypeMissed:
    return is(name, "MovedToHeap") ? RECORD_VARIABLE : RECORD_HEAP;
  default:
    return is(name, "Flow") ? RECORD_FLOW : RECORD_PARAMETER;
  }
}

#define each_argument(argument, entry)                                                             \
  for (LLVMRemarkArgRef argument = LLVMRemarkEntryGetFirstArg(entry); argument;                    \
       argument = LLVMRemarkEntryGetNextArg(argument, entry))

static Record record_of(const Reader *reader, LLVMRemarkEntryRef entry) {
  Record record = {.kind = kind_of(entry),
                   .position = position_of(reader, LLVMRemarkEntryGetDebugLoc(entry)),
                   .at_link = reader->at_link,
                   .name = text_of(reader, LLVMRemarkEntryGetRemarkName(entry)),
                   .function = text_of(reader, LLVMRemarkEntryGetFunctionName(entry)),
                   .remedy = ""};
  record.subject = record.position;
  Words parts = {};
  size_t length = 0;
  each_argument(argument, entry) {
    LLVMRemarkStringRef key = LLVMRemarkArgGetKey(argument);
    LLVMRemarkDebugLocRef link = LLVMRemarkArgGetDebugLoc(argument);
    const char *part = text_of(reader, LLVMRemarkArgGetValue(argument));
    if (is(key, "Remedy")) {
      record.remedy = part;
    } else if (is(key, "Variable") && link) {
      record.subject = position_of(reader, link);
    } else if (is(key, "Position") && link) {
      Position step = position_of(reader, link);
      part = pool_printf(reader->pool, "%s:%u:%u", step.file, step.line, step.column);
    }
    push(reader->pool, parts, part);
    length += strlen(part);
  }
  char *end = pool_alloc(reader->pool, length + 1);
  record.message = end;
  each (part, parts)
    end = stpcpy(end, *part);
  return record;
}

void parse_records(Pool *pool, Records *records, Text text, const char *name) {
  // A compilation with nothing to say leaves an empty file, which the parser refuses.
  if (!text.count)
    return;
  Reader reader = {pool, !starts_with(text.bytes, "RMRK"),
                   fnmatch(LINK_RECORDS, basename(name), FNM_EXTMATCH) == 0, ""};
  if (!getcwd(reader.folder, sizeof reader.folder))
    *reader.folder = 0;
  LLVMRemarkParserRef parser = reader.is_yaml
                                   ? LLVMRemarkParserCreateYAML(text.bytes, text.count)
                                   : LLVMRemarkParserCreateBitstream(text.bytes, text.count);
  for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));) {
    if (is(LLVMRemarkEntryGetPassName(entry), "unheap"))
      push(pool, *records, record_of(&reader, entry));
    LLVMRemarkEntryDispose(entry);
  }
  if (LLVMRemarkParserHasError(parser)) {
    const char *error = LLVMRemarkParserGetErrorMessage(parser);
    error += starts_with(error, "YAML:") ? strlen("YAML:") : 0;
    fail("%s is damaged, or is no optimization record: %.*s", name, (int)strcspn(error, "\n"),
         error);
  }
  LLVMRemarkParserDispose(parser);
}

static bool is_record_file(const FTSENT *entry) {
  if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
    return false;
  return entry->fts_level == FTS_ROOTLEVEL || fnmatch(RECORDS, entry->fts_name, FNM_EXTMATCH) == 0;
}

size_t read_records(Pool *pool, Records *records, const char *path) {
  FTS *walk = fts_open((char *[]){(char *)path, nullptr},
                       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, nullptr);
  if (!walk)
    fail("cannot read '%s': %s", path, strerror(errno));
  size_t files = 0;
  for (FTSENT *entry; (entry = fts_read(walk));) {
    if (entry->fts_errno)
      fail("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    if (!is_record_file(entry))
      continue;
    int file = open(entry->fts_path, O_RDONLY);
    if (file < 0)
      fail("cannot read %s: %s", entry->fts_path, strerror(errno));
    // Most of a file is other passes' remarks, so its text is not kept.
    Pool scratch = {};
    parse_records(pool, records, read_all(&scratch, file, entry->fts_path), entry->fts_path);
    pool_release(&scratch);
    files++;
  }
  fts_close(walk);
  return files;
}

static int compare_positions(const Position *a, const Position *b) {
  int order = strcmp(a->file, b->file);
  order = order ? order : compare_numbers(a->line, b->line);
  return order ? order : compare_numbers(a->column, b->column);
}

static int by_subject_and_link_first(const void *left, const void *right) {
  const Record *a = left, *b = right;
  int order = compare_positions(&a->subject, &b->subject);
  return order ? order : compare_numbers(b->at_link, a->at_link);
}

static int compare_lines(const Record *a, const Record *b) {
  int order = compare_positions(&a->position, &b->position);
  order = order ? order : compare_numbers(a->kind, b->kind);
  return order ? order : strcmp(a->message, b->message);
}

static int by_line_and_function(const void *left, const void *right) {
  const Record *a = left, *b = right;
  int order = compare_lines(a, b);
  return order ? order : strcmp(a->function, b->function);
}

// The link sees again whatever a compilation left on the heap, and knows more.
static void drop_superseded(Records *records) {
  qsort(records->at, records->count, sizeof(Record), by_subject_and_link_first);
  uint32_t kept = 0;
  Position linked = {"", 0, 0};
  each (record, *records) {
    if (record->at_link)
      linked = record->subject;
    if (record->at_link || record->kind == RECORD_STACK || !linked.line ||
        compare_positions(&linked, &record->subject) != 0)
      records->at[kept++] = *record;
  }
  records->count = kept;
}

void settle_records(Records *records) {
  if (!records->count)
    return;
  drop_superseded(records);
  qsort(records->at, records->count, sizeof(Record), by_line_and_function);
  uint32_t kept = 0;
  // Without a place, equal words may be about different things.
  each (record, *records)
    if (!kept || !record->position.line || compare_lines(&records->at[kept - 1], record) != 0)
      records->at[kept++] = *record;
  records->count = kept;
}

void print_record(FILE *out, const Record *record) {
  const Position *position = &record->position;
  for (const char *line = record->message; *line;) {
    int length = (int)strcspn(line, "\n");
    if (*position->file)
      fprintf(out, "%s:%u:%u: %.*s\n", position->file, position->line, position->column, length,
              line);
    else
      fprintf(out, "%s: %.*s\n", record->function, length, line);
    line += length + (line[length] != 0);
  }
}
