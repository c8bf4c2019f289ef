// `unheap profile`: runs a program that was built with --profile, and ranks its allocations.
#include "runtime/profile.h"
#include "command.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A site or an arena.
typedef struct {
  const char *file, *function, *detail;
  unsigned line, column;
  Counters counters;
} Entry;

typedef Vec(Entry) Entries;

typedef struct {
  Entries sites, arenas;
  size_t modules;
  Counters total;
} Profile;

// Reading

// Returns false if the text ends too soon.
static bool read_entry(Pool *pool, Profile *profile, Counters counters, const char **text,
                       const char *end) {
  const char *fields[PROFILE_FIELDS];
  for (size_t i = 0; i < countof(fields); i++) {
    if (*text >= end)
      return false;
    fields[i] = *text;
    *text += strlen(*text) + 1;
  }
  Entry entry = {.file = as_go_prints(pool, fields[FIELD_FILE]),
                 .function = fields[FIELD_FUNCTION],
                 .detail = fields[FIELD_DETAIL],
                 .line = (unsigned)strtoul(fields[FIELD_LINE], nullptr, 10),
                 .column = (unsigned)strtoul(fields[FIELD_COLUMN], nullptr, 10),
                 .counters = counters};
  bool is_arena = strcmp(fields[FIELD_KIND], KIND_ARENA) == 0;
  if (is_arena && counters.frames)
    push(pool, profile->arenas, entry);
  else if (!is_arena && (counters.stack.allocations || counters.heap.allocations))
    push(pool, profile->sites, entry);
  return true;
}

static bool read_module(Pool *pool, Profile *profile, Text text) {
  ProfileHeader header = {};
  if (text.count >= sizeof header)
    memcpy(&header, text.bytes, sizeof header);
  // The program was stopped while it made this file, and has counted nothing in it.
  if (!header.version)
    return true;
  if (header.version != PROFILE_VERSION ||
      header.count > (text.count - sizeof header) / sizeof(Counters))
    return false;
  const char *description = text.bytes + sizeof header + header.count * sizeof(Counters);
  for (size_t i = 0; i < header.count; i++) {
    Counters counters;
    memcpy(&counters, text.bytes + sizeof header + i * sizeof counters, sizeof counters);
    if (!read_entry(pool, profile, counters, &description, text.bytes + text.count))
      return false;
  }
  profile->modules++;
  return true;
}

static bool read_folder(Pool *pool, Profile *profile, const char *folder) {
  DIR *files = opendir(folder);
  if (!files)
    fail("cannot read %s: %s", folder, strerror(errno));
  bool is_sound = true;
  for (struct dirent *file; is_sound && (file = readdir(files));) {
    const char *path = pool_printf(pool, "%s/%s", folder, file->d_name);
    if (*file->d_name != '.')
      is_sound = read_module(pool, profile, read_all(pool, open(path, O_RDONLY), path));
  }
  closedir(files);
  return is_sound;
}

// Ranking

static int by_identity(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  int order = strcmp(a->file, b->file);
  order = order ? order : compare_numbers(a->line, b->line);
  order = order ? order : compare_numbers(a->column, b->column);
  order = order ? order : strcmp(a->function, b->function);
  return order ? order : strcmp(a->detail, b->detail);
}

// What still goes to the heap is what there is to fix, so it counts first.
static int by_heat(const void *left, const void *right) {
  const Counters *a = &((const Entry *)left)->counters, *b = &((const Entry *)right)->counters;
  int order = compare_numbers(b->heap.allocations, a->heap.allocations);
  order = order ? order : compare_numbers(b->heap.bytes, a->heap.bytes);
  order = order ? order : compare_numbers(b->stack.allocations, a->stack.allocations);
  return order ? order : by_identity(left, right);
}

static int by_spills(const void *left, const void *right) {
  const Counters *a = &((const Entry *)left)->counters, *b = &((const Entry *)right)->counters;
  int order = compare_numbers(b->spills.allocations, a->spills.allocations);
  order = order ? order : compare_numbers(b->frames, a->frames);
  return order ? order : by_identity(left, right);
}

static void add_tally(Tally *sum, Tally more) {
  sum->allocations += more.allocations;
  sum->bytes += more.bytes;
}

static void add_site(Counters *sum, const Counters *more) {
  add_tally(&sum->stack, more->stack);
  add_tally(&sum->heap, more->heap);
}

static void add_arena(Counters *sum, const Counters *more) {
  sum->frames += more->frames;
  if (sum->high_water < more->high_water)
    sum->high_water = more->high_water;
  add_tally(&sum->spills, more->spills);
}

// One line of source may be in many modules and processes, and inlined in many places of each.
static void rank(Entries *entries, void (*add)(Counters *, const Counters *),
                 int (*order)(const void *, const void *)) {
  if (!entries->count)
    return;
  qsort(entries->at, entries->count, sizeof(Entry), by_identity);
  Entry *last = entries->at;
  for (uint32_t i = 1; i < entries->count; i++)
    if (by_identity(last, &entries->at[i]) == 0)
      add(&last->counters, &entries->at[i].counters);
    else
      *++last = entries->at[i];
  entries->count = (uint32_t)(last + 1 - entries->at);
  qsort(entries->at, entries->count, sizeof(Entry), order);
}

// Printing

static Words verdicts_of(Pool *pool, const Entry *site) {
  Words verdicts = {};
  for (char *rest = pool_printf(pool, "%s", site->detail); rest;)
    push(pool, verdicts, strsep(&rest, "\n"));
  return verdicts;
}

static const char *place_of(Pool *pool, const Entry *entry) {
  return *entry->file ? pool_printf(pool, "%s:%u:%u", entry->file, entry->line, entry->column)
                      : pool_printf(pool, "in %s()", entry->function);
}

// Returns how many characters that took.
static int print_tallies(const Counters *counters) {
  return printf("%10" PRIu64 " %11" PRIu64 " %10" PRIu64 " %11" PRIu64 "  ",
                counters->heap.allocations, counters->heap.bytes, counters->stack.allocations,
                counters->stack.bytes);
}

static void print_text(Pool *pool, const Profile *profile) {
  printf("%10s %11s %10s %11s  site\n", "heap", "bytes", "stack", "bytes");
  each (site, profile->sites) {
    int width = print_tallies(&site->counters);
    Words verdicts = verdicts_of(pool, site);
    each (verdict, verdicts)
      printf("%*s%s: %s\n", verdict == verdicts.at ? 0 : width, "", place_of(pool, site), *verdict);
  }
  print_tallies(&profile->total);
  puts("in all");
  if (profile->arenas.count)
    printf("\n%10s %11s %10s %11s %6s  arena\n", "spills", "bytes", "frames", "high water", "size");
  each (arena, profile->arenas) {
    const Counters *counters = &arena->counters;
    printf("%10" PRIu64 " %11" PRIu64 " %10" PRIu64 " %11" PRIu64 " %6s  ",
           counters->spills.allocations, counters->spills.bytes, counters->frames,
           counters->high_water, arena->detail);
    if (*arena->file)
      printf("%s:%u: ", arena->file, arena->line);
    puts(arena->function);
  }
}

static void print_json_tally(const char *before, Tally tally) {
  printf("%s{\"allocations\": %" PRIu64 ", \"bytes\": %" PRIu64 "}", before, tally.allocations,
         tally.bytes);
}

static void print_json_place(const Entry *entry, bool is_first) {
  print_json_string(is_first ? "\n  {\"file\": " : ",\n  {\"file\": ", entry->file);
  printf(", \"line\": %u", entry->line);
  print_json_string(", \"function\": ", entry->function);
}

static void print_json(Pool *pool, const Profile *profile) {
  fputs("{\"sites\": [", stdout);
  each (site, profile->sites) {
    print_json_place(site, site == profile->sites.at);
    printf(", \"column\": %u", site->column);
    print_json_tally(", \"heap\": ", site->counters.heap);
    print_json_tally(", \"stack\": ", site->counters.stack);
    Words verdicts = verdicts_of(pool, site);
    each (verdict, verdicts)
      print_json_string(verdict == verdicts.at ? ", \"verdicts\": [" : ", ", *verdict);
    fputs("]}", stdout);
  }
  fputs("],\n \"arenas\": [", stdout);
  each (arena, profile->arenas) {
    print_json_place(arena, arena == profile->arenas.at);
    printf(", \"size\": %llu, \"frames\": %" PRIu64 ", \"high_water\": %" PRIu64,
           strtoull(arena->detail, nullptr, 10), arena->counters.frames,
           arena->counters.high_water);
    print_json_tally(", \"spills\": ", arena->counters.spills);
    putchar('}');
  }
  print_json_tally("],\n \"totals\": {\"heap\": ", profile->total.heap);
  print_json_tally(", \"stack\": ", profile->total.stack);
  puts("}}");
}

// Running

// Unlike SIG_IGN, a handler is not passed on to the program.
static void outlast(int signal) { (void)signal; }

static int run_program(char **program, const char *folder) {
  // Ctrl-C ends the program, and then its profile is still wanted.
  struct sigaction action = {.sa_handler = outlast, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGQUIT, &action, nullptr);
  // The program may change its folder before it loads a library.
  char *absolute = realpath(folder, nullptr);
  setenv(PROFILE_VARIABLE, absolute ? absolute : folder, true);
  free(absolute);
  pid_t child;
  int error = posix_spawnp(&child, *program, nullptr, nullptr, program, environ);
  if (!error)
    return exit_status(child);
  remove_folder(folder);
  fail("cannot run %s: %s", *program, strerror(error));
}

typedef struct {
  bool as_json;
  const char *output; // NULL for the standard output
  char **program;
} Request;

static Request read_request(char **words) {
  Request request = {};
  for (; *words && **words == '-' && strcmp(*words, "--") != 0; words++)
    if (strcmp(*words, "--json") == 0)
      request.as_json = true;
    else if (strcmp(*words, "-o") != 0)
      fail("profile has no option '%s'; try unheap --help", *words);
    else if (!(request.output = *++words))
      fail("-o needs a file; try unheap --help");
  request.program = words + (*words && strcmp(*words, "--") == 0);
  if (!*request.program)
    fail("profile needs a program to run; try unheap --help");
  return request;
}

int profile_command(Pool *pool, char **arguments) {
  Request request = read_request(arguments);
  // First, so that a mistake in the path does not cost a long run.
  int output = request.output ? open(request.output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                              : STDOUT_FILENO;
  if (output < 0)
    fail("cannot write %s: %s", request.output, strerror(errno));
  const char *folder = make_folder(pool);
  int status = run_program(request.program, folder);
  Profile profile = {};
  bool is_sound = read_folder(pool, &profile, folder);
  remove_folder(folder);
  if (!is_sound)
    fail("the profile of %s is damaged, or from another version of unheap", *request.program);
  if (!profile.modules)
    fail("%s counted nothing: build it with unheap cc --profile", *request.program);

  rank(&profile.sites, add_site, by_heat);
  rank(&profile.arenas, add_arena, by_spills);
  each (site, profile.sites)
    add_site(&profile.total, &site->counters);
  dup2(output, STDOUT_FILENO);
  (request.as_json ? print_json : print_text)(pool, &profile);
  return status;
}
