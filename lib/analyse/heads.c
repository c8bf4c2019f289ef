// Heads: a linked structure may begin with a node that has links and no element.
//
//   struct Head { struct Links links; size_t count; };
//   struct Node { struct Links links; T item; };
//
// A search ends at a node or at the head, and only control flow keeps the program from using the
// head's element. To the graph that element would lie over whatever follows the head. A model says
// which argument is a head, and the typed access to its count tells its struct. A pointer to such a
// struct that serves as a link then leads to nothing but the links. The model vouches that no
// larger struct begins with the head, since a pointer to that would look the same.
#include "analyse/layout.h"
#include "shim/shim.h"
#include "support/text.h"

enum { LARGEST_WEB = 24, MOST_USES = 32 };

typedef struct {
  LLVMMetadataRef type, links; // as TBAA describes them
  uint8_t extent;
} Head;

typedef Vec(Head) Kinds;

// A tag names a struct, and the offset of a field in it.
static LLVMMetadataRef accessed_struct(const Context *context, LLVMValueRef access,
                                       int64_t *field) {
  if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
    return nullptr;
  LLVMMetadataRef tag = shim_attachment(access, context->tbaa_kind);
  return shim_metadata_number(shim_node_operand(tag, 2), field) ? shim_node_operand(tag, 0)
                                                                : nullptr;
}

static const Effect *head_effect(const Context *context, LLVMValueRef function) {
  const Model *model = function && LLVMIsDeclaration(function)
                           ? model_of(context->analysis->models, function)
                           : nullptr;
  if (model)
    each (effect, model->effects)
      if (effect->kind == EFFECT_HEAD && effect->from.variable >= 0 &&
          effect->from.variable < model->parameter_count && effect->from.offset > 0 &&
          effect->from.offset < NOWHERE)
        return effect;
  return nullptr;
}

// The struct of the access to the head's count that follows the call. Past another call, something
// else might lie there.
static LLVMMetadataRef struct_after(const Context *context, LLVMValueRef call, ModelPointer count) {
  int64_t start, offset, field;
  LLVMValueRef base =
      constant_base(context, LLVMGetOperand(call, (unsigned)count.variable), &start);
  for (LLVMValueRef next = LLVMGetNextInstruction(call); next && !ir_is_call(next);
       next = LLVMGetNextInstruction(next)) {
    LLVMMetadataRef type = accessed_struct(context, next, &field);
    if (type && constant_base(context, ir_accessed_pointer(next), &offset) == base &&
        offset == start + count.offset)
      return field == count.offset ? type : nullptr;
  }
  return nullptr;
}

static void learn_kinds(const Context *context, LLVMValueRef function, Kinds *kinds) {
  const Effect *effect = head_effect(context, function);
  if (!effect)
    return;
  each_use (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!ir_is_call(call) || ir_callee(call) != function ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
      continue;
    LLVMMetadataRef type = struct_after(context, call, effect->from);
    bool is_new = type;
    each (kind, *kinds)
      is_new &= kind->type != type;
    if (is_new)
      push(context->analysis->pool, *kinds,
           (Head){type, shim_node_operand(type, 1), (uint8_t)effect->from.offset});
  }
}

static void note_head(Context *context, const Head *kind, LLVMValueRef access) {
  Pool *pool = context->analysis->pool;
  int64_t field = 0, offset;
  if (accessed_struct(context, access, &field) != kind->type)
    return;
  LLVMValueRef base = constant_base(context, ir_accessed_pointer(access), &offset);
  if (LLVMIsAConstant(base))
    return;
  MapValue *here = map_at(pool, &context->heads, key_of(base), (uint64_t)(offset - field));
  if (!here->pointer)
    here->pointer = pool_copy(pool, kind, sizeof *kind);
  add_witness(context, access, here->pointer);
}

// Through a reference, a load of the first link names only that link's own type.
static void note_first_link(Context *context, const Head *kind, LLVMValueRef access) {
  int64_t field, offset;
  LLVMMetadataRef type = accessed_struct(context, access, &field);
  for (unsigned i = 1; type && shim_metadata_number(shim_node_operand(kind->links, i + 1), &field);
       i += 2) {
    if (type != shim_node_operand(kind->links, i) || !starts_with(tbaa_name(type), "p1 "))
      continue;
    LLVMValueRef base = constant_base(context, ir_accessed_pointer(access), &offset);
    const Head *head = map_get(&context->heads, key_of(base), (uint64_t)(offset - field)).pointer;
    if (head && head->type == kind->type)
      add_witness(context, access, head);
    return;
  }
}

void find_heads(Context *context) {
  Kinds kinds = {};
  each_function (function, context->analysis->module)
    learn_kinds(context, function, &kinds);
  if (!kinds.count)
    return;
  each_function (function, context->analysis->module)
    each (kind, kinds) {
      uint32_t known = context->heads.count;
      each_instruction (access, function)
        note_head(context, kind, access);
      if (context->heads.count > known)
        each_instruction (access, function)
          note_first_link(context, kind, access);
    }
}

// Values that are chosen among, compared with or passed to each other, and so have one type.
typedef struct {
  const Context *context;
  const Head *head;
  LLVMValueRef values[LARGEST_WEB];
  int count;
} Web;

static void add_to_web(Web *web, LLVMValueRef value) {
  for (int i = 0; i < web->count; i++)
    if (web->values[i] == value)
      return;
  if (web->count < LARGEST_WEB && ir_is_pointer(value))
    web->values[web->count++] = value;
}

static bool accesses_link(const Web *web, LLVMValueRef access) {
  int64_t field;
  LLVMMetadataRef type = accessed_struct(web->context, access, &field);
  return type && (type == web->head->type || type == web->head->links);
}

static bool is_choice(LLVMValueRef value) {
  return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static void add_operands(Web *web, LLVMValueRef user) {
  for (int i = 0; i < LLVMGetNumOperands(user) && i < MOST_USES; i++) {
    LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
    if (is_choice(operand) || LLVMIsALoadInst(operand))
      add_to_web(web, operand);
  }
}

// Whether the use shows `value` to be a link. If it only passes the value on, the web grows.
static bool follow_use(Web *web, LLVMValueRef user, LLVMValueRef value) {
  if (is_choice(user))
    add_to_web(web, user);
  if (LLVMIsAICmpInst(user))
    add_operands(web, user);
  LLVMValueRef callee = ir_is_call(user) ? ir_callee(user) : nullptr;
  if (!callee)
    return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value && accesses_link(web, user);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(user) && i < LLVMCountParams(callee); i++)
    if (LLVMGetOperand(user, i) == value && !LLVMIsDeclaration(callee))
      add_to_web(web, LLVMGetParam(callee, i));
  return head_effect(web->context, callee);
}

static bool follow_value(Web *web, LLVMValueRef value) {
  if (LLVMIsALoadInst(value) && accesses_link(web, value))
    return true;
  if (is_choice(value))
    add_operands(web, value);
  int uses = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && uses++ < MOST_USES;
       use = LLVMGetNextUse(use))
    if (follow_use(web, LLVMGetUser(use), value))
      return true;
  return false;
}

// The same bytes may be another type at other times, so each use must itself be about links.
static bool serves_as_link(Web *web, LLVMValueRef user, LLVMValueRef pointer) {
  if (follow_use(web, user, pointer))
    return true;
  for (int i = 0; i < web->count; i++)
    if (follow_value(web, web->values[i]))
      return true;
  return false;
}

static bool is_given_as_head(const Context *context, LLVMValueRef user, LLVMValueRef pointer) {
  const Effect *effect = ir_is_call(user) ? head_effect(context, ir_callee(user)) : nullptr;
  return effect && LLVMGetOperand(user, (unsigned)effect->from.variable) == pointer;
}

Position head_extent(const Context *context, LLVMValueRef user, LLVMValueRef pointer) {
  if (!context->heads.count || !ir_is_pointer(pointer) || LLVMIsAGetElementPtrInst(user))
    return (Position){};
  int64_t offset;
  LLVMValueRef base = constant_base(context, pointer, &offset);
  const Head *head = map_get(&context->heads, key_of(base), (uint64_t)offset).pointer;
  bool applies =
      head && serves_as_link(&(Web){.context = context, .head = head}, user, pointer) &&
      (is_given_as_head(context, user, pointer) || is_witnessed(context, head, user, pointer));
  return (Position){.extent = applies ? head->extent : 0};
}
