#include "report/parameters.h"

#include "report/flow.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// A parameter as the source declares it.
typedef struct {
  Source *source;
  Map *sent;
  LLVMValueRef function;
  const char *name;
  Location location;
} Parameter;

static Message naming(const Parameter *parameter, const char *before) {
  Message message = {.source = parameter->source};
  if (*before)
    say(&message, before);
  say_keyed(&message, "Parameter", parameter->name, nullptr);
  return message;
}

static void send(const Parameter *parameter, const Message *message, const char *name) {
  message_send(message, parameter->sent, parameter->function, REMARK_ANALYSIS, name,
               parameter->location);
}

static void explain(const Parameter *parameter, const Reason *path, const char *to, int loads) {
  Source *source = parameter->source;
  if (!source->options->explain)
    return;
  Message message = naming(parameter, "parameter ");
  say(&message, pool_printf(source->pool, " leaks to %s for ", to));
  say_keyed(&message, "Caller", function_name(source, parameter->function),
            location_of_function(source, parameter->function));
  say(&message, pool_printf(source->pool, " with derefs=%d:", loads));
  char *stars = memset(pool_alloc(source->pool, (size_t)loads + 1), '*', (size_t)loads);
  FlowStart start = {.name = pool_printf(source->pool, "%s%s", stars, parameter->name),
                     .expression = parameter->name,
                     .location = parameter->location};
  say_flow(&message, &start, path);
  send(parameter, &message, "Flow");
}

// As in Go, a result goes unmentioned when the path to the heap is as short.
static void report_tag(const Parameter *parameter, const ParameterTag *tag) {
  if (tag->leak) {
    explain(parameter, tag->leak, "{heap}", 0);
    Message message = naming(parameter, "leaking param: ");
    send(parameter, &message, "LeakingParam");
    return;
  }
  if (tag->content_leak) {
    explain(parameter, tag->content_leak, "{heap}", tag->content_level);
    Message message = naming(parameter, "leaking param content: ");
    send(parameter, &message, "LeakingParamContent");
  }
  if (tag->result_leak && (!tag->content_leak || tag->result_level < tag->content_level)) {
    explain(parameter, tag->result_leak, "~r0", tag->result_level);
    Message message = naming(parameter, "leaking param: ");
    say(&message, " to result ~r0 level=");
    say_keyed(&message, "Level", pool_printf(parameter->source->pool, "%d", tag->result_level),
              nullptr);
    send(parameter, &message, "LeakingParamToResult");
  }
  if (!tag->content_leak && !tag->result_leak) {
    Message message = naming(parameter, "");
    say(&message, " does not escape");
    send(parameter, &message, "ParamDoesNotEscape");
  }
}

static void report_variable(Source *source, Map *sent, LLVMValueRef function, Variable variable,
                            const ParameterTag *tag) {
  Location location = declaration_of(source, variable);
  // `this` is declared nowhere.
  if (!LLVMDILocationGetLine(location))
    location = location_of_function(source, function);
  report_tag(&(Parameter){source, sent, function, variable_name(variable), location}, tag);
}

// The variables of a function's source, where the debug info lists them.
static LLVMMetadataRef variables_of(LLVMValueRef function) {
  enum { RETAINED_NODES = 7 };
  return shim_node_operand(LLVMGetSubprogram(function), RETAINED_NODES);
}

// The tag of a pointer through which the parameter with this tag was loaded.
static ParameterTag behind_a_load(const ParameterTag *tag) {
  return (ParameterTag){.content_leak = tag->leak ? tag->leak : tag->content_leak,
                        .content_level = tag->leak ? 1 : tag->content_level + 1,
                        .result_leak = tag->result_leak,
                        .result_level = tag->result_level + 1};
}

// The optimizer drops a local function's unused pointer parameters, and replaces those that it only
// loads through by the loaded values. Such a pointer cannot escape. If a loaded value does, it is
// the content of the parameter that it came from, which is certain only when just one is gone.
static void report_removed(Source *source, Map *sent, LLVMValueRef function,
                           const ParameterTag *loaded_leak) {
  Vec(Variable) removed = {};
  Variable variable;
  for (unsigned i = 0; (variable = shim_node_operand(variables_of(function), i)); i++)
    if (shim_is_parameter_variable(variable) && variable_is_pointer(variable) &&
        !variable_has_value(source, function, variable))
      push(source->pool, removed, variable);
  ParameterTag tag = loaded_leak ? behind_a_load(loaded_leak) : (ParameterTag){};
  if (!loaded_leak || removed.count == 1)
    each (gone, removed)
      report_variable(source, sent, function, *gone, &tag);
}

static bool is_reported(Source *source, LLVMValueRef function) {
  Location location = location_of_function(source, function);
  return location ? is_users(source, location) : !source->options->users_only;
}

void report_parameters(Source *source, Map *sent, const Verdicts *verdicts) {
  Map loaded_leaks = {};
  each (tag, verdicts->parameters) {
    LLVMValueRef function = LLVMGetParamParent(tag->parameter);
    if (!is_reported(source, function) || ir_is_result_address(tag->parameter))
      continue;
    Variable variable = variable_of_argument(source, tag->parameter);
    if (variable) {
      report_variable(source, sent, function, variable, tag);
    } else if (!shim_node_operand(variables_of(function), 0)) {
      if (!source->options->users_only)
        report_tag(&(Parameter){source, sent, function, argument_name(source, tag->parameter),
                                location_of_function(source, function)},
                   tag);
    } else if (tag->leak || tag->content_leak || tag->result_leak) {
      map_at(source->pool, &loaded_leaks, key_of(function), 0)->pointer = tag;
    }
  }
  each_function (function, source->module)
    if (ir_is_local(function) && is_reported(source, function))
      report_removed(source, sent, function, map_get(&loaded_leaks, key_of(function), 0).pointer);
}
