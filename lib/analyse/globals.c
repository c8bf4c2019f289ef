// A table is a global whose contents are known: a constant, such as a vtable, or a struct of hooks
// that only this module can name and only constants are stored in. Any other global is memory that
// has escaped.
#include "analyse/globals.h"

#include "analyse/layout.h"
#include "shim/shim.h"

#include <string.h>

enum { LARGEST_TABLE = 200, SMALLEST_ADDRESS = 4096 };

typedef struct {
  Span span;
  LLVMValueRef value; // NULL for "anything"
} Entry;

typedef struct {
  Vec(Entry) entries;
  bool is_known, has_addresses;
} Table;

static bool is_aggregate(LLVMValueRef constant) {
  return LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant) ||
         LLVMIsAConstantVector(constant);
}

// Null, small numbers and the like lead nowhere.
static bool is_inert(const Context *context, LLVMValueRef constant) {
  int64_t number;
  return !can_carry(context, LLVMTypeOf(constant)) || LLVMIsNull(constant) ||
         LLVMIsUndef(constant) ||
         (ir_constant(constant, &number) && number > -SMALLEST_ADDRESS &&
          number < SMALLEST_ADDRESS);
}

// NOLINTNEXTLINE(misc-no-recursion): LLVM itself recurses over nested constants
static void add_entries(const Context *context, Table *table, Range at, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMIsAConstant(value) && is_inert(context, value))
    return;
  if (!is_aggregate(value)) {
    table->has_addresses |= LLVMIsAConstant(value) && ir_is_pointer(value);
    push(context->analysis->pool, table->entries,
         (Entry){{at, size_of(context, type)}, LLVMIsAConstant(value)});
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(value) && table->entries.count <= LARGEST_TABLE; i++) {
    LLVMValueRef element = LLVMGetOperand(value, (unsigned)i);
    uint64_t offset = LLVMIsAConstantStruct(value)
                          ? LLVMOffsetOfElement(context->layout, type, (unsigned)i)
                          : (uint64_t)i * LLVMABISizeOfType(context->layout, LLVMTypeOf(element));
    add_entries(context, table, range_add(at, range_at((int64_t)offset)), element);
  }
}

// A setter that only this module calls stores what its callers pass.
static void add_stored(const Context *context, Table *table, Range at, LLVMValueRef value) {
  LLVMValueRef setter = LLVMIsAArgument(value) ? LLVMGetParamParent(value) : nullptr;
  if (LLVMIsASelectInst(value)) {
    add_entries(context, table, at, LLVMGetOperand(value, 1));
    add_entries(context, table, at, LLVMGetOperand(value, 2));
  } else if (!setter || !ir_is_local(setter) || shim_is_address_taken(setter) ||
             ir_attribute(setter, ir_parameter_index(value) + 1, "byval")) {
    add_entries(context, table, at, value);
  } else {
    each_use (use, setter)
      if (ir_is_call(LLVMGetUser(use)))
        add_entries(context, table, at,
                    LLVMGetOperand(LLVMGetUser(use), ir_parameter_index(value)));
  }
}

typedef struct {
  LLVMValueRef pointer;
  Range at;
} Alias;

static bool add_all_stores(const Context *context, Table *table, LLVMValueRef global) {
  Vec(Alias) aliases = {};
  push(context->analysis->pool, aliases, (Alias){global, range_at(0)});
  for (uint32_t i = 0; i < aliases.count && i <= LARGEST_TABLE; i++) {
    Alias alias = aliases.at[i];
    each_use (use, alias.pointer) {
      LLVMValueRef user = LLVMGetUser(use);
      if (ir_opcode(user) == LLVMGetElementPtr)
        push(context->analysis->pool, aliases,
             (Alias){user, range_add(alias.at, gep_offset(context, user))});
      else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != alias.pointer)
        add_stored(context, table, alias.at, LLVMGetOperand(user, 0));
      else if (!LLVMIsALoadInst(user) &&
               !(LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != alias.pointer))
        return false;
    }
  }
  return aliases.count <= LARGEST_TABLE;
}

static void note_entries(Analysis *analysis, LLVMValueRef global, const Table *table) {
  each (entry, table->entries) {
    Function *function =
        function_of(analysis, entry->value ? ir_through_aliases(entry->value) : nullptr);
    if (function)
      push(analysis->pool, function->entries, (TableEntry){global, entry->span.at.low});
  }
}

static const Table *table_of(Context *context, LLVMValueRef global) {
  Pool *pool = context->analysis->pool;
  MapValue *known = map_at(pool, &context->tables, key_of(global), 0);
  if (known->pointer)
    return known->pointer;
  Table *table = known->pointer = pool_array(pool, Table, 1);
  bool is_constant = LLVMIsGlobalConstant(global);
  if (!shim_has_definitive_initializer(global) || (!is_constant && !ir_is_local(global)))
    return table;
  add_entries(context, table, range_at(0), LLVMGetInitializer(global));
  // A variable in a section of its own may be reached through the section's bounds.
  bool is_closed =
      is_constant || (!LLVMGetSection(global) && add_all_stores(context, table, global));
  bool is_plain_data = is_constant && !table->entries.count;
  table->is_known =
      is_closed && (table->has_addresses || is_plain_data) && table->entries.count <= LARGEST_TABLE;
  if (table->is_known && !ir_is_final(global))
    note_entries(context->analysis, global, table);
  return table;
}

// Under -fno-semantic-interposition, a library's code takes the local address of a function that it
// exports. Its data gets the address that the whole program uses.
static bool has_two_addresses(LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  return !ir_is_local(function) && shim_is_dso_local(function) &&
         LLVMGetVisibility(function) == LLVMDefaultVisibility &&
         ir_module_flag(module, "PIC Level") && !ir_module_flag(module, "PIE Level");
}

static Ref global_ref(Graph *graph, LLVMValueRef global) {
  if (LLVMIsAFunction(global) && has_two_addresses(global))
    return ref_to(UNKNOWN_VAR);
  const Table *table = LLVMIsAFunction(global) ? nullptr : table_of(graph->context, global);
  NodeKind kind = !table ? NODE_FUNCTION : table->is_known ? NODE_TABLE : NODE_GLOBAL;
  // Tables with no entries, such as all string literals, are alike.
  uint64_t key = kind == NODE_TABLE && !table->entries.count ? 0 : key_of(global);
  MapValue *known = map_at(graph->pool, &graph->globals, key, 0);
  if (!known->number)
    known->number = address_of(graph, add_node(graph, kind, global, FAR)).var;
  return ref_to((VarId)known->number);
}

// NOLINTNEXTLINE(misc-no-recursion): LLVM itself recurses over nested constants
Ref constant_ref(Graph *graph, LLVMValueRef constant) {
  if (is_inert(graph->context, constant))
    return ref_to(NOTHING_VAR);
  if (LLVMIsAFunction(constant) || LLVMIsAGlobalVariable(constant))
    return global_ref(graph, constant);
  // An alias that another module may export has that module's address for it.
  if (LLVMIsAGlobalAlias(constant) && !shim_is_interposable(constant) &&
      shim_is_dso_local(constant))
    return constant_ref(graph, LLVMAliasGetAliasee(constant));
  if (ir_is_pointer_to_integer(constant) || ir_opcode(constant) == LLVMIntToPtr)
    return constant_ref(graph, LLVMGetOperand(constant, 0));
  if (ir_opcode(constant) == LLVMGetElementPtr && !LLVMIsNull(LLVMGetOperand(constant, 0)))
    return ref_plus(constant_ref(graph, LLVMGetOperand(constant, 0)),
                    gep_offset(graph->context, constant));
  if (!is_aggregate(constant) || LLVMGetNumOperands(constant) > LARGEST_TABLE)
    return ref_to(UNKNOWN_VAR);
  Ref any = new_var(graph);
  for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
    Ref element = constant_ref(graph, LLVMGetOperand(constant, (unsigned)i));
    set_merge(graph, set_of(graph, any.var), any.var, set_of(graph, element.var), element.move);
  }
  return any;
}

bool may_differ_between_copies(Graph *graph, LLVMValueRef function, const Node *node) {
  if (node->kind != NODE_FUNCTION &&
      (node->kind != NODE_TABLE || !table_of(graph->context, node->value)->entries.count))
    return false;
  if (ir_is_local(function) || LLVMGetLinkage(function) == LLVMExternalLinkage)
    return false;
  bool is_inline = node->kind == NODE_FUNCTION && ir_is_discardable(node->value);
  // Compilers name what they make for a lambda in their own ways.
  if (ir_is_local(node->value) || (is_inline && strstr(ir_name(node->value), "Ul")))
    return true;
  return !shim_is_dso_local(function) &&
         (is_inline || LLVMGetVisibility(node->value) == LLVMHiddenVisibility);
}

void fill_table(Graph *graph, NodeId id) {
  Node *node = node_at(graph, id);
  if (node->kind != NODE_TABLE || node->is_filled)
    return;
  node->is_filled = true;
  each (entry, table_of(graph->context, node->value)->entries) {
    Ref value = entry->value ? constant_ref(graph, entry->value) : ref_to(UNKNOWN_VAR);
    store_cell(graph, id,
               (Cell){.span = entry->span,
                      .access = ACCESS_UNTYPED,
                      .copies = 0,
                      .values = *set_of(graph, value.var)},
               value.move);
  }
}
