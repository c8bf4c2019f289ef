// A libFuzzer target for the text format. Whatever is accepted must be safe for the analysis.
#include "models/names.h"
#include "models/parse.h"

#include <assert.h>
#include <string.h>

static void check_parameter(const Description *description, int parameter, ParameterType type) {
  assert(parameter == MODEL_NONE ||
         (parameter >= 0 && parameter < description->model.parameter_count &&
          description->types[parameter] == type));
}

static void check_pointer(const Description *description, ModelPointer pointer) {
  assert(pointer.variable != MODEL_NONE && pointer.variable < description->model.variable_count);
  if (pointer.variable != MODEL_UNKNOWN && pointer.variable < description->model.parameter_count)
    check_parameter(description, pointer.variable, TYPE_POINTER);
  check_parameter(description, pointer.stride, TYPE_INTEGER);
}

static void check_effect(const Description *description, const Effect *effect) {
  bool assigns = effect->kind == EFFECT_ASSIGN || effect->kind == EFFECT_LOAD;
  assert(!assigns || effect->to.variable >= description->model.parameter_count);
  if (assigns || effect->kind == EFFECT_STORE || effect->kind == EFFECT_COPY ||
      effect->kind == EFFECT_WRITE)
    check_pointer(description, effect->to);
  if (effect->kind != EFFECT_WRITE)
    check_pointer(description, effect->from);
  each (argument, effect->arguments)
    check_pointer(description, *argument);
  check_parameter(description, effect->size, TYPE_INTEGER);
}

static void check(const Description *description) {
  const Allocator *allocator = &description->model.allocator;
  check_parameter(description, allocator->pointer, TYPE_POINTER);
  check_parameter(description, allocator->out, TYPE_POINTER);
  check_parameter(description, allocator->size, TYPE_INTEGER);
  check_parameter(description, allocator->count, TYPE_INTEGER);
  check_parameter(description, allocator->alignment, TYPE_INTEGER);
  each (effect, description->model.effects)
    check_effect(description, effect);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Pool pool = {0};
  Passage text = passage_of(&pool, "input", 1, (const char *)data, size);
  for (Passage entry; next_entry(&text, &entry);) {
    Scanner scanner = {.pool = &pool, .rest = entry, .spans_lines = true};
    Names names = {0};
    parse_names(&scanner, &names);
    Description description = parse_description(&scanner);
    if (scanner.error)
      assert(strncmp(scanner.error, "input:", 6) == 0 && !strchr(scanner.error, '\n'));
    else
      check(&description);
  }
  pool_release(&pool);
  return 0;
}
