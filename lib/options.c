#include "options.h"

#include "support/pool.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "unheap-"
#define NUMBER(field, initial, least, most)                                                        \
  OPTION_NUMBER, offsetof(Options, field), initial, least, most
#define SWITCH(field) OPTION_SWITCH, offsetof(Options, field), 0, 0, 0

const OptionSpec option_specs[] = {
    {PREFIX "max-slot", "Bytes in the largest slot for a block of constant size",
     NUMBER(max_slot, 4096, 0, 32768)},
    {PREFIX "guarded-slot", "Bytes in the slot for a block of run-time size",
     NUMBER(guarded_slot, 1024, 0, 32768)},
    {PREFIX "max-frame", "Bytes in all of one frame's buffers",
     NUMBER(max_frame, 4096, 256, 32768)},
    {PREFIX "clone-budget", "Instructions that clones may add, in percent of the module's",
     NUMBER(clone_budget, 100, 0, 100000)},
    {PREFIX "max-rewrites", "Owners to rewrite in each module before stopping",
     NUMBER(max_rewrites, UINT64_MAX, 0, UINT64_MAX)},
    {PREFIX "report-only", "Give the verdicts, but change no code", SWITCH(report_only)},
    {PREFIX "check", "Stop the program on a wrong proof; needs -fsanitize=address", SWITCH(check)},
    {PREFIX "profile", "Count allocations at run time, for `unheap profile`", SWITCH(profile)},
    {PREFIX "models", "A file of models; may be repeated", OPTION_MODEL_FILE, 0, 0, 0, 0},
    {PREFIX "explain", "Add a remark with the whole path of each escape", SWITCH(explain)},
    {PREFIX "users-only", "Leave out remarks that have no place in your own code",
     SWITCH(users_only)},
    {PREFIX "library", "A folder of headers that are not yours; may be repeated", OPTION_LIBRARY, 0,
     0, 0, 0},
    {},
};

typedef struct {
  Pool pool;
  Options options;
  Vec(const char *) model_files, libraries;
} Parser;

static const char *name_of(const OptionSpec *spec) { return spec->flag + strlen(PREFIX); }

static void *field_of(Parser *parser, const OptionSpec *spec) {
  return (char *)&parser->options + spec->field;
}

static const char *set_number(Parser *parser, const OptionSpec *spec, const char *value) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(value, &end, 10);
  if (!isdigit((unsigned char)*value) || *end || errno || number < spec->least ||
      number > spec->most)
    return pool_printf(&parser->pool, "%s takes a number from %" PRIu64 " to %" PRIu64,
                       name_of(spec), spec->least, spec->most);
  *(uint64_t *)field_of(parser, spec) = number;
  return nullptr;
}

static const char *set_switch(Parser *parser, const OptionSpec *spec, const char *value) {
  bool on = !*value || strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
  if (!on && strcmp(value, "false") != 0 && strcmp(value, "0") != 0)
    return pool_printf(&parser->pool, "%s takes true, false or no value", name_of(spec));
  *(bool *)field_of(parser, spec) = on;
  return nullptr;
}

static const char *set_value(Parser *parser, const OptionSpec *spec, const char *value) {
  if (spec->kind == OPTION_NUMBER)
    return set_number(parser, spec, value);
  if (spec->kind == OPTION_SWITCH)
    return set_switch(parser, spec, value);
  if (!*value)
    return pool_printf(&parser->pool, "%s takes a path", name_of(spec));
  if (spec->kind == OPTION_MODEL_FILE)
    push(&parser->pool, parser->model_files, value);
  else
    push(&parser->pool, parser->libraries, value);
  return nullptr;
}

// Returns what is wrong with the setting, or NULL.
static const char *apply(Parser *parser, const char *text) {
  text += strspn(text, "-");
  if (starts_with(text, PREFIX))
    text += strlen(PREFIX);
  size_t length = strcspn(text, "=");
  for (const OptionSpec *spec = option_specs; spec->flag; spec++)
    if (strlen(name_of(spec)) == length && strncmp(name_of(spec), text, length) == 0)
      return set_value(parser, spec, text[length] ? text + length + 1 : "");

  const char *known = "the options are";
  for (const OptionSpec *spec = option_specs; spec->flag; spec++)
    known = pool_printf(&parser->pool, "%s %s%s", known, name_of(spec), spec[1].flag ? "," : "");
  return known;
}

static const char *parse(Parser *parser, const Setting *settings, size_t count) {
  for (const OptionSpec *spec = option_specs; spec->flag; spec++)
    if (spec->kind == OPTION_NUMBER)
      *(uint64_t *)field_of(parser, spec) = spec->initial;
  for (size_t i = 0; i < count; i++) {
    const char *mistake = apply(parser, settings[i].text);
    if (mistake)
      return pool_printf(&parser->pool, "bad option '%s' in %s: %s", settings[i].text,
                         settings[i].origin, mistake);
  }
  parser->options.model_files = parser->model_files.at;
  parser->options.model_file_count = parser->model_files.count;
  parser->options.libraries = parser->libraries.at;
  parser->options.library_count = parser->libraries.count;
  return nullptr;
}

bool run_with_settings(PassStep *step, Host *host, LLVMModuleRef module, const Setting *settings,
                       size_t count) {
  Parser parser = {};
  const char *error = parse(&parser, settings, count);
  if (error)
    shim_error(module, error);
  bool changed = !error && step(host, module, &parser.options);
  pool_release(&parser.pool);
  return changed;
}
