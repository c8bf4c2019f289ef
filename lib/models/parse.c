//   description = "(" parameters ")" ["->" "int"] [":" statement {(";" | line end) statement}]
//   statement   = (word | "*" term) "=" pointer {"|" pointer}  |  word ["(" arguments ")"]
//   pointer     = term {"+" number | "-" number | "+" "?" ["*" parameter]}
//   term        = word | "*" term | "(" pointer ")"
#include "models/parse.h"

#include <stdio.h>
#include <string.h>

enum { MOST_VARIABLES = 256, DEEPEST_TERM = 16 };

typedef struct {
  const char *name; // "" for the temporary that holds a loaded pointer
  ParameterType type;
  int line;
  bool used;
} Variable;

typedef struct {
  Scanner *scanner;
  Model model;
  Vec(Variable) variables;
  bool returns_integer, only_64_bit, only_linux;
  int first_line;
} Parser;

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static ModelPointer pointer_to(int variable) {
  return (ModelPointer){.variable = variable, .stride = MODEL_NONE};
}

static Effect effect_of(EffectKind kind, ModelPointer to, ModelPointer from) {
  return (Effect){.kind = kind, .to = to, .from = from, .size = MODEL_NONE};
}

static void add_effect(Parser *parser, Effect effect) {
  push(parser->scanner->pool, parser->model.effects, effect);
}

// A stray indent makes a new entry read as more of the last one.
static void explain_indent(Parser *parser) {
  Scanner *scanner = parser->scanner;
  if (scanner->rest.line != parser->first_line)
    scanner->error = pool_printf(scanner->pool, "%s (indented, so part of the entry on line %d)",
                                 scanner->error, parser->first_line);
}

// Variables

static int find_variable(const Parser *parser, const char *name) {
  for (uint32_t variable = 0; variable < parser->variables.count; variable++)
    if (is(parser->variables.at[variable].name, name))
      return (int)variable;
  return MODEL_NONE;
}

static int add_variable(Parser *parser, const char *name, ParameterType type) {
  Scanner *scanner = parser->scanner;
  if (parser->variables.count == MOST_VARIABLES)
    scan_fail(scanner, "the model has too many variables");
  push(scanner->pool, parser->variables, (Variable){name, type, scanner->rest.line, !*name});
  return (int)parser->variables.count - 1;
}

static int use_variable(Parser *parser, const char *name, ParameterType type) {
  static const char *const type_names[] = {
      [TYPE_POINTER] = "a pointer", [TYPE_INTEGER] = "an integer", [TYPE_FLOAT] = "a float"};
  int number = find_variable(parser, name);
  if (number == MODEL_NONE) {
    scan_failf(parser->scanner, "'%s' is not a parameter, and has not been assigned", name);
    return MODEL_NONE;
  }
  Variable *variable = &parser->variables.at[number];
  if (number == parser->model.parameter_count)
    scan_fail(parser->scanner, "'result' can only be assigned");
  else if (variable->type != TYPE_ANY && variable->type != type)
    scan_failf(parser->scanner, "'%s' is %s, but is used as %s", name, type_names[variable->type],
               type_names[type]);
  variable->type = type;
  variable->used = true;
  return number;
}

static int parse_parameter(Parser *parser, ParameterType type) {
  const char *name = scan_word(parser->scanner, "a parameter");
  int variable = find_variable(parser, name);
  if (variable == MODEL_NONE || variable >= parser->model.parameter_count)
    scan_failf(parser->scanner, "'%s' is not a parameter", name);
  return use_variable(parser, name, type);
}

static void parse_signature(Parser *parser) {
  Scanner *scanner = parser->scanner;
  scan_expect(scanner, "(");
  for (bool more = scan_peek(scanner) != ')'; more; more = scan_accept(scanner, ",")) {
    parser->model.variadic = scan_accept(scanner, "...");
    if (parser->model.variadic)
      break;
    const char *name = scan_word(scanner, "a parameter");
    ParameterType type = is(name, "int") ? TYPE_INTEGER : is(name, "float") ? TYPE_FLOAT : TYPE_ANY;
    if (type != TYPE_ANY)
      name = scan_word(scanner, "the parameter's name");
    if (is(name, "result") || is(name, "unknown") || is(name, "void"))
      scan_failf(scanner, "a parameter cannot be named '%s'", name);
    if (find_variable(parser, name) != MODEL_NONE)
      scan_failf(scanner, "two parameters are named '%s'", name);
    add_variable(parser, name, type);
  }
  scan_expect(scanner, ")");
  parser->returns_integer = scan_accept(scanner, "->");
  if (parser->returns_integer)
    scan_expect(scanner, "int");
  parser->model.parameter_count = add_variable(parser, "result", TYPE_POINTER);
}

// Pointers. The recursion is no deeper than DEEPEST_TERM.
// NOLINTBEGIN(misc-no-recursion)

static ModelPointer parse_pointer(Parser *parser, int depth);

static ModelPointer parse_term(Parser *parser, int depth) {
  Scanner *scanner = parser->scanner;
  if (depth == DEEPEST_TERM)
    scan_fail(scanner, "the pointer is nested too deeply");
  if (scan_accept(scanner, "*")) {
    ModelPointer address = parse_term(parser, depth + 1);
    ModelPointer loaded = pointer_to(add_variable(parser, "", TYPE_POINTER));
    add_effect(parser, effect_of(EFFECT_LOAD, loaded, address));
    return loaded;
  }
  if (scan_accept(scanner, "(")) {
    ModelPointer inner = parse_pointer(parser, depth + 1);
    scan_expect(scanner, ")");
    return inner;
  }
  const char *name = scan_word(scanner, "a pointer");
  return pointer_to(is(name, "unknown") ? MODEL_UNKNOWN : use_variable(parser, name, TYPE_POINTER));
}

static ModelPointer parse_pointer(Parser *parser, int depth) {
  Scanner *scanner = parser->scanner;
  ModelPointer pointer = parse_term(parser, depth);
  while (true) {
    if (scan_accept(scanner, "-")) {
      pointer.offset -= scan_number(scanner);
    } else if (!scan_accept(scanner, "+")) {
      return pointer;
    } else if (scan_accept(scanner, "?")) {
      int stride = scan_accept(scanner, "*") ? parse_parameter(parser, TYPE_INTEGER) : MODEL_NONE;
      pointer.stride = pointer.roams && pointer.stride != stride ? MODEL_NONE : stride;
      pointer.roams = true;
    } else if (scan_is_number(scanner)) {
      pointer.offset += scan_number(scanner);
    } else {
      scan_fail_expecting(scanner, "a number or '?'");
    }
  }
}

// NOLINTEND(misc-no-recursion)

// Statements

static void parse_sources(Parser *parser, EffectKind kind, ModelPointer to) {
  do
    add_effect(parser, effect_of(kind, to, parse_pointer(parser, 0)));
  while (scan_accept(parser->scanner, "|"));
}

static void parse_assignment(Parser *parser, const char *name) {
  int variable = find_variable(parser, name);
  if (is(name, "unknown") || (variable != MODEL_NONE && variable < parser->model.parameter_count))
    scan_failf(parser->scanner, "'%s' cannot be assigned; to store through it, write '*%s = ...'",
               name, name);
  if (variable == MODEL_NONE)
    variable = add_variable(parser, name, TYPE_POINTER);
  parser->model.sets_result |= variable == parser->model.parameter_count;
  parse_sources(parser, EFFECT_ASSIGN, pointer_to(variable));
}

static void parse_size(Parser *parser, Effect *effect) {
  if (!scan_accept(parser->scanner, ","))
    return;
  if (!scan_is_number(parser->scanner)) {
    effect->size = parse_parameter(parser, TYPE_INTEGER);
    return;
  }
  effect->bytes = scan_number(parser->scanner);
  if (!effect->bytes)
    scan_fail(parser->scanner, "a size cannot be 0");
}

static void parse_effect(Parser *parser, EffectKind kind) {
  Scanner *scanner = parser->scanner;
  Effect effect = effect_of(kind, pointer_to(MODEL_NONE), pointer_to(MODEL_NONE));
  if (kind == EFFECT_PRINTF || kind == EFFECT_SCANF) {
    effect.from = pointer_to(parse_parameter(parser, TYPE_POINTER));
    bool has_list =
        kind == EFFECT_PRINTF && effect.from.variable + 2 == parser->model.parameter_count;
    if (!parser->model.variadic && !has_list)
      scan_fail(scanner, "a format needs '...' at the end of the parameters");
  } else if (kind == EFFECT_WRITE) {
    effect.to = parse_pointer(parser, 0);
  } else if (kind == EFFECT_COPY) {
    effect.to = parse_pointer(parser, 0);
    scan_expect(scanner, ",");
    effect.from = parse_pointer(parser, 0);
  } else {
    effect.from = parse_pointer(parser, 0);
  }
  if (kind == EFFECT_COPY || kind == EFFECT_READ || kind == EFFECT_WRITE)
    parse_size(parser, &effect);
  while (kind == EFFECT_CALL && scan_accept(scanner, ","))
    push(scanner->pool, effect.arguments, parse_pointer(parser, 0));
  add_effect(parser, effect);
}

static int parse_option_value(Parser *parser, ParameterType type) {
  scan_expect(parser->scanner, "=");
  return parse_parameter(parser, type);
}

static void parse_option(Parser *parser, const char *verb) {
  Allocator *allocator = &parser->model.allocator;
  bool allocates = allocator->role == ROLE_ALLOCATE;
  const char *option = scan_word(parser->scanner, "an option");
  if (is(option, "count") && (allocates || allocator->role == ROLE_REALLOCATE))
    allocator->count = parse_option_value(parser, TYPE_INTEGER);
  else if (is(option, "align") && allocates)
    allocator->alignment = parse_option_value(parser, TYPE_INTEGER);
  else if (is(option, "out") && allocates)
    allocator->out = parse_option_value(parser, TYPE_POINTER);
  else if (is(option, "zeroed") && allocates)
    allocator->zeroed = true;
  else if (is(option, "builtin"))
    allocator->needs_builtin = true;
  else
    scan_failf(parser->scanner, "'%s' is not an option of %s", option, verb);
}

static void parse_role(Parser *parser, AllocatorRole role, const char *verb) {
  Scanner *scanner = parser->scanner;
  Allocator *allocator = &parser->model.allocator;
  if (allocator->role != ROLE_NONE)
    scan_fail(scanner, "a function can have only one allocator role");
  allocator->role = role;
  if (role != ROLE_ALLOCATE)
    allocator->pointer = parse_parameter(parser, TYPE_POINTER);
  if (role == ROLE_REALLOCATE)
    scan_expect(scanner, ",");
  if (role == ROLE_DUPLICATE ? scan_accept(scanner, ",") : role != ROLE_FREE)
    allocator->size = parse_parameter(parser, TYPE_INTEGER);
  while (scan_accept(scanner, ","))
    parse_option(parser, verb);
}

static void parse_verb(Parser *parser, const char *verb) {
  static const struct {
    const char *name;
    EffectKind effect;
    AllocatorRole role;
  } verbs[] = {
      {"copy", .effect = EFFECT_COPY},       {"read", .effect = EFFECT_READ},
      {"write", .effect = EFFECT_WRITE},     {"escape", .effect = EFFECT_ESCAPE},
      {"pin", .effect = EFFECT_PIN},         {"call", .effect = EFFECT_CALL},
      {"head", .effect = EFFECT_HEAD},       {"printf", .effect = EFFECT_PRINTF},
      {"scanf", .effect = EFFECT_SCANF},     {"allocate", .role = ROLE_ALLOCATE},
      {"duplicate", .role = ROLE_DUPLICATE}, {"reallocate", .role = ROLE_REALLOCATE},
      {"free", .role = ROLE_FREE},
  };
  for (size_t i = 0; i < countof(verbs); i++) {
    if (!is(verb, verbs[i].name))
      continue;
    scan_expect(parser->scanner, "(");
    if (verbs[i].role != ROLE_NONE)
      parse_role(parser, verbs[i].role, verb);
    else
      parse_effect(parser, verbs[i].effect);
    scan_expect(parser->scanner, ")");
    return;
  }
  scan_failf(parser->scanner, "'%s' is not an effect", verb);
  explain_indent(parser);
}

static void parse_statement(Parser *parser) {
  Scanner *scanner = parser->scanner;
  if (scan_accept(scanner, "*")) {
    ModelPointer address = parse_term(parser, 0);
    scan_expect(scanner, "=");
    parse_sources(parser, EFFECT_STORE, address);
    return;
  }
  const char *word = scan_word(scanner, "an effect");
  if (scanner->error)
    return;
  if (scan_accept(scanner, "="))
    parse_assignment(parser, word);
  else if (is(word, "reenters"))
    parser->model.reenters = true;
  else if (is(word, "switches_stack"))
    parser->model.switches_stack = true;
  else if (is(word, "only_64_bit"))
    parser->only_64_bit = true;
  else if (is(word, "only_linux"))
    parser->only_linux = true;
  else
    parse_verb(parser, word);
}

static bool accept_separators(Scanner *scanner) {
  bool found = false;
  while (scan_accept(scanner, ";") || scan_accept(scanner, "\n"))
    found = true;
  return found;
}

static void parse_statements(Parser *parser) {
  Scanner *scanner = parser->scanner;
  scanner->spans_lines = false;
  accept_separators(scanner);
  do {
    parse_statement(parser);
    if (!accept_separators(scanner) && scan_peek(scanner) != EOF)
      scan_fail_expecting(scanner, "';' or a new line");
  } while (scan_peek(scanner) != EOF);
}

static void check(Parser *parser) {
  const Model *model = &parser->model;
  if (model->allocator.role != ROLE_NONE &&
      (model->effects.count || model->variadic || model->reenters || model->switches_stack))
    scan_fail(parser->scanner, "an allocator role cannot be combined with effects or '...'");
  // Otherwise a misspelled `result` would quietly lose a pointer.
  for (int number = model->parameter_count + 1; number < model->variable_count; number++) {
    const Variable *temporary = &parser->variables.at[number];
    if (!temporary->used) {
      parser->scanner->rest.line = temporary->line;
      scan_failf(parser->scanner, "'%s' is assigned but never used", temporary->name);
    }
  }
}

Description parse_description(Scanner *scanner) {
  Parser parser = {
      .scanner = scanner, .model.allocator = no_allocator(), .first_line = scanner->rest.line};
  parse_signature(&parser);
  if (scan_accept(scanner, ":")) {
    parse_statements(&parser);
  } else if (scan_peek(scanner) != EOF) {
    scan_fail_expecting(scanner, "':'");
    explain_indent(&parser);
  }
  parser.model.variable_count = (int)parser.variables.count;
  check(&parser);

  ParameterType *types = pool_array(scanner->pool, ParameterType, parser.variables.count);
  for (int parameter = 0; parameter < parser.model.parameter_count; parameter++)
    types[parameter] = parser.variables.at[parameter].type;
  return (Description){parser.model, types, parser.returns_integer, parser.only_64_bit,
                       parser.only_linux};
}
