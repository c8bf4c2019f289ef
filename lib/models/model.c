// Finds models by name. Every module pays for the index, so a built-in entry is parsed beyond its
// names only when it is asked for. Users' entries are parsed at once, to report their mistakes.
#include "models/model.h"

#include "models/allockind.h"
#include "models/annotations.h"
#include "models/fit.h"
#include "models/names.h"
#include "models/tables.h"
#include "support/map.h"

#include <assert.h>
#include <string.h>

// What follows a list of names, which all share it.
typedef struct {
  Passage text;
  bool is_users;
} Entry;

struct Models {
  Pool *pool;
  Map entries;      // by name
  Map descriptions; // by name, for those that have been asked for
};

static Scanner scanner_of(Pool *pool, Passage text) {
  return (Scanner){.pool = pool, .rest = text, .spans_lines = true};
}

// Returns the first mistake, or NULL.
static const char *add_entries(Models *models, Passage text, bool is_users) {
  Names names = {};
  for (Passage passage; next_entry(&text, &passage); names.count = 0) {
    Scanner scanner = scanner_of(models->pool, passage);
    parse_names(&scanner, &names);
    Entry *entry = pool_new(models->pool, Entry, scanner.rest, is_users);
    if (is_users)
      parse_description(&scanner);
    if (scanner.error)
      return scanner.error;
    each (name, names)
      map_at_bytes(models->pool, &models->entries, *name, strlen(*name))->pointer = entry;
  }
  return nullptr;
}

static const char *add_file(Models *models, const char *path) {
  LLVMMemoryBufferRef buffer;
  char *cause;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &cause)) {
    const char *error = pool_printf(models->pool, "cannot read models from '%s': %s", path, cause);
    LLVMDisposeMessage(cause);
    return error;
  }
  Passage text =
      passage_of(models->pool, path, 1, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return add_entries(models, text, true);
}

Models *models_load(Pool *pool, LLVMModuleRef module, const char *const *files, size_t file_count,
                    const char **error) {
  Models *models = pool_new(pool, Models, .pool = pool);
  *error = nullptr;
  for (size_t i = 0; i < model_table_count && !*error; i++) {
    const char *text = model_tables[i].text;
    *error = add_entries(models, (Passage){text, strchr(text, 0), model_tables[i].name, 1}, false);
  }
  for (size_t i = 0; i < file_count && !*error; i++)
    *error = add_file(models, files[i]);
  Passages annotated = annotated_models(pool, module);
  for (size_t i = 0; i < annotated.count && !*error; i++)
    *error = add_entries(models, annotated.at[i], true);
  return *error ? nullptr : models;
}

static const Description *describe_entry(Pool *pool, const Entry *entry, const char *name) {
  Scanner scanner = scanner_of(pool, entry->text);
  Description description = parse_description(&scanner);
  assert(!scanner.error && "a built-in table has a mistake");
  description.model.name = pool_printf(pool, "%s", name);
  description.model.is_users = entry->is_users;
  return scanner.error ? nullptr : pool_copy(pool, &description, sizeof description);
}

static const Description *describe(Models *models, LLVMValueRef function) {
  const char *name = ir_name(function);
  size_t length = strlen(name);
  const Description *description = map_get_bytes(&models->descriptions, name, length).pointer;
  if (description || !length)
    return description;
  const Entry *entry = map_get_bytes(&models->entries, name, length).pointer;
  description = entry ? describe_entry(models->pool, entry, name)
                      : describe_allockind(models->pool, function);
  if (description)
    map_at_bytes(models->pool, &models->descriptions, name, length)->pointer = (void *)description;
  return description;
}

const Model *model_of(Models *models, LLVMValueRef function) {
  if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
    return nullptr;
  const Description *description = describe(models, function);
  return description && description_fits(description, function) ? &description->model : nullptr;
}
