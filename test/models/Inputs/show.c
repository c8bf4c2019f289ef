// show-models MODULE [FILE...]   prints the model of each function, then the marked functions
// show-models --built-in         parses every built-in entry, and prints it under each name
#include "models/annotations.h"
#include "models/names.h"
#include "models/parse.h"
#include "models/tables.h"

#include <inttypes.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <string.h>

static void show_flag(const char *name, bool set) {
  if (set)
    printf(" %s", name);
}

static void show_parameter(const char *name, int parameter) {
  if (parameter != MODEL_NONE)
    printf(" %s=%%%d", name, parameter);
}

static void show_pointer(ModelPointer pointer) {
  show_flag("unknown", pointer.variable == MODEL_UNKNOWN);
  if (pointer.variable >= 0)
    printf(" %%%d", pointer.variable);
  if (pointer.offset)
    printf("%+" PRId64, pointer.offset);
  if (pointer.roams)
    printf("+?");
  if (pointer.stride != MODEL_NONE)
    printf("*%%%d", pointer.stride);
}

static void show_effect(const Effect *effect) {
  static const char *const kinds[] = {"assign", "load", "store", "copy",   "read",  "write",
                                      "escape", "pin",  "call",  "printf", "scanf", "head"};
  printf("; %s", kinds[effect->kind]);
  show_pointer(effect->to);
  show_pointer(effect->from);
  each (argument, effect->arguments)
    show_pointer(*argument);
  show_parameter("size", effect->size);
  if (effect->bytes)
    printf(" bytes=%" PRId64, effect->bytes);
}

static void show_allocator(const Allocator *allocator) {
  static const char *const roles[] = {"", "allocate", "duplicate", "reallocate", "free"};
  show_flag(roles[allocator->role], allocator->role != ROLE_NONE);
  show_parameter("pointer", allocator->pointer);
  show_parameter("size", allocator->size);
  show_parameter("count", allocator->count);
  show_parameter("alignment", allocator->alignment);
  show_parameter("out", allocator->out);
  show_flag("zeroed", allocator->zeroed);
  show_flag("needs_builtin", allocator->needs_builtin);
  show_flag("rejects_null", allocator->rejects_null);
  if (allocator->family)
    printf(" family=%s", allocator->family);
}

static void show_model(const char *name, const Model *model) {
  printf("%s/%d", name, model->parameter_count);
  show_flag("variadic", model->variadic);
  show_flag("sets_result", model->sets_result);
  show_flag("reenters", model->reenters);
  show_flag("switches_stack", model->switches_stack);
  show_flag("is_users", model->is_users);
  show_allocator(&model->allocator);
  each (effect, model->effects)
    show_effect(effect);
  puts("");
}

static const char *show_table(Pool *pool, const ModelTable *table) {
  Passage text = {table->text, strchr(table->text, 0), table->name, 1};
  for (Passage entry; next_entry(&text, &entry);) {
    Scanner scanner = {.pool = pool, .rest = entry, .spans_lines = true};
    Names names = {0};
    parse_names(&scanner, &names);
    Description description = parse_description(&scanner);
    if (scanner.error)
      return scanner.error;
    each (name, names)
      show_model(*name, &description.model);
  }
  return NULL;
}

static const char *show_module(Pool *pool, LLVMModuleRef module, char **files, size_t count) {
  const char *error;
  Models *models = models_load(pool, module, (const char *const *)files, count, &error);
  if (!models)
    return error;
  each_function (function, module) {
    const Model *model = model_of(models, function);
    if (model)
      show_model(model->name, model);
    else
      printf("%s has no model\n", ir_name(function));
  }
  Annotations annotations = annotations_of(pool, module);
  each (function, annotations.off)
    printf("%s is off\n", ir_name(*function));
  each (function, annotations.no_heap)
    printf("%s must not use the heap\n", ir_name(*function));
  return NULL;
}

static const char *show_file(Pool *pool, const char *path, char **files, size_t count) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef buffer;
  LLVMModuleRef module;
  char *cause = NULL;
  bool failed = LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &cause) ||
                LLVMParseIRInContext(context, buffer, &module, &cause);
  const char *error =
      failed ? pool_printf(pool, "%s: %s", path, cause) : show_module(pool, module, files, count);
  LLVMDisposeMessage(cause);
  LLVMContextDispose(context);
  return error;
}

int main(int argc, char **argv) {
  Pool pool = {0};
  const char *error = NULL;
  if (argc < 2)
    error = "usage: show-models MODULE [FILE...] | --built-in";
  else if (strcmp(argv[1], "--built-in") != 0)
    error = show_file(&pool, argv[1], argv + 2, (size_t)argc - 2);
  else
    for (size_t i = 0; i < model_table_count && !error; i++)
      error = show_table(&pool, &model_tables[i]);
  if (error)
    fprintf(stderr, "%s\n", error);
  pool_release(&pool);
  return error != NULL;
}
