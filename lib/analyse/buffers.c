// Small buffers: byte arrays that their own struct points to, as in a string with a short form.
//
//   struct { char *data; size_t length; char local[16]; };     s->data = s->local;
//
// The language keeps `s->data[i]` within `local`, but the IR only says `s + 16 + i`, which would
// cover every pointer that lies behind the string. A typed access to a neighbouring member shows
// which struct is there, and so where the buffer ends. The same bytes may be another type at other
// times, as in a variant. So each use of the address must itself involve the struct's own fields.
#include "analyse/hints.h"
#include "analyse/layout.h"
#include "shim/shim.h"

enum { MOST_USES = 32 }; // of one value, that are looked at

typedef struct {
  int64_t offset, size;
  bool is_pointed_to; // by its own struct, somewhere in the module
} Buffer;

static Map read_hints(const Context *context) {
  Pool *pool = context->analysis->pool;
  LLVMModuleRef module = context->analysis->module;
  unsigned count = LLVMGetNamedMetadataNumOperands(module, BUFFER_HINTS);
  LLVMValueRef *hints = pool_array(pool, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, BUFFER_HINTS, hints);
  Map buffers_of = {};
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef hint = LLVMValueAsMetadata(hints[i]);
    Buffer buffer = {};
    if (!shim_metadata_number(shim_node_operand(hint, 1), &buffer.offset) ||
        !shim_metadata_number(shim_node_operand(hint, 2), &buffer.size))
      continue;
    MapValue *entry = map_at(pool, &buffers_of, key_of(shim_node_operand(hint, 0)), 0);
    Buffer *known = entry->pointer;
    if (!known)
      entry->pointer = pool_copy(pool, &buffer, sizeof buffer);
    else if (known->size != buffer.size)
      known->size = 0;
  }
  return buffers_of;
}

// A struct with a buffer, at a constant offset from some pointer.
typedef struct Sighting {
  Buffer *buffer;
  LLVMMetadataRef type;
  int64_t start;
  bool is_disputed;
  struct Sighting *next; // from the same pointer
} Sighting;

typedef struct {
  LLVMValueRef instruction, base;
  int64_t offset;
  LLVMMetadataRef tag;
} TypedAccess;

static Sighting *sightings_from(const Context *context, LLVMValueRef base) {
  return map_get(&context->buffers, key_of(base), 0).pointer;
}

static Sighting *sighting_at(const Context *context, LLVMValueRef base, int64_t buffer_offset) {
  Sighting *sighting = sightings_from(context, base);
  while (sighting && sighting->start + sighting->buffer->offset != buffer_offset)
    sighting = sighting->next;
  return sighting;
}

static void note_sighting(Context *context, const Map *buffers_of, const TypedAccess *access) {
  LLVMMetadataRef type = shim_node_operand(access->tag, 0);
  Buffer *buffer = map_get(buffers_of, key_of(type), 0).pointer;
  int64_t member;
  if (!buffer || !shim_metadata_number(shim_node_operand(access->tag, 2), &member))
    return;
  Pool *pool = context->analysis->pool;
  int64_t start = access->offset - member;
  if (sighting_at(context, access->base, start + buffer->offset))
    return;
  MapValue *first = map_at(pool, &context->buffers, key_of(access->base), 0);
  first->pointer = pool_new(pool, Sighting, .buffer = buffer, .type = type, .start = start,
                            .next = first->pointer);
}

// The pointer is often wrapped in a struct of its own.
static bool names_field(const Sighting *sighting, LLVMMetadataRef tag) {
  LLVMMetadataRef type = shim_node_operand(tag, 0);
  return type && (type == sighting->type || (type == shim_node_operand(sighting->type, 1) &&
                                             type != shim_node_operand(tag, 1)));
}

static bool stores_own_address(const Context *context, const Sighting *sighting,
                               LLVMValueRef store) {
  int64_t field, stored;
  return LLVMIsAStoreInst(store) &&
         constant_base(context, LLVMGetOperand(store, 0), &stored) ==
             constant_base(context, LLVMGetOperand(store, 1), &field) &&
         stored == sighting->start + sighting->buffer->offset && field >= sighting->start &&
         field < stored && names_field(sighting, shim_attachment(store, context->tbaa_kind));
}

// Whether an access at this offset in the struct names the member struct that lies there.
static bool names_member(const Sighting *sighting, LLVMMetadataRef tag, int64_t offset) {
  int64_t inner, start;
  if (!shim_metadata_number(shim_node_operand(tag, 2), &inner))
    return false;
  for (unsigned i = 1; shim_metadata_number(shim_node_operand(sighting->type, i + 1), &start);
       i += 2)
    if (start + inner == offset &&
        shim_node_operand(sighting->type, i) == shim_node_operand(tag, 0))
      return true;
  return false;
}

// An access that names no struct says nothing either way.
static void weigh(Context *context, Sighting *sighting, const TypedAccess *access) {
  int64_t offset = access->offset - sighting->start;
  if (offset < 0 || offset >= sighting->buffer->offset + sighting->buffer->size)
    return;
  if (shim_node_operand(access->tag, 0) == sighting->type)
    add_witness(context, access->instruction, sighting);
  sighting->buffer->is_pointed_to |= stores_own_address(context, sighting, access->instruction);
  sighting->is_disputed |= !names_field(sighting, access->tag) &&
                           !names_member(sighting, access->tag, offset) &&
                           shim_node_operand(access->tag, 0) != shim_node_operand(access->tag, 1);
}

void find_buffers(Context *context) {
  Map buffers_of = read_hints(context);
  if (!buffers_of.count)
    return;
  Vec(TypedAccess) accesses = {};
  each_function (function, context->analysis->module) {
    accesses.count = 0;
    each_instruction (instruction, function) {
      TypedAccess access = {.instruction = instruction,
                            .tag = shim_attachment(instruction, context->tbaa_kind)};
      if (!access.tag || !(LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)))
        continue;
      if (shim_attachment(instruction, context->outer_kind))
        access.tag = shim_attachment(instruction, context->outer_kind);
      access.base = constant_base(context, ir_accessed_pointer(instruction), &access.offset);
      if (LLVMIsAConstant(access.base))
        continue;
      note_sighting(context, &buffers_of, &access);
      push(context->analysis->pool, accesses, access);
    }
    each (access, accesses)
      for (Sighting *sighting = sightings_from(context, access->base); sighting;
           sighting = sighting->next)
        weigh(context, sighting, access);
  }
}

// Whether a value, give or take a constant, comes from a field of such a struct or goes into one.
static bool is_field_value(const Context *context, const Sighting *sighting, LLVMValueRef value) {
  if (LLVMGetInstructionOpcode(value) == LLVMAdd && LLVMIsAConstant(LLVMGetOperand(value, 1)))
    value = LLVMGetOperand(value, 0);
  if (LLVMIsAConstant(value))
    return false;
  if (LLVMIsALoadInst(value) && names_field(sighting, shim_attachment(value, context->tbaa_kind)))
    return true;
  int uses = 0;
  each_use (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (uses++ == MOST_USES)
      break;
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value &&
        names_field(sighting, shim_attachment(user, context->tbaa_kind)))
      return true;
  }
  return false;
}

// Whether `user` stores it as the struct's pointer, chooses between the two, or goes by the length.
static bool is_about_struct(const Context *context, const Sighting *sighting, LLVMValueRef user,
                            LLVMValueRef pointer) {
  if (LLVMIsAStoreInst(user))
    return names_field(sighting, shim_attachment(user, context->tbaa_kind));
  bool is_choice = LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
  if (is_choice && is_field_value(context, sighting, user))
    return true;
  for (int i = 0; i < LLVMGetNumOperands(user) && i < MOST_USES; i++) {
    LLVMValueRef other = LLVMGetOperand(user, (unsigned)i);
    if (other != pointer && ir_is_pointer(other) == is_choice &&
        is_field_value(context, sighting, other))
      return true;
  }
  return false;
}

Position buffer_window(const Context *context, LLVMValueRef user, LLVMValueRef pointer) {
  if (!context->buffers.count || !LLVMIsAGetElementPtrInst(pointer))
    return (Position){};
  int64_t offset;
  LLVMValueRef base = constant_base(context, pointer, &offset);
  const Sighting *sighting = sighting_at(context, base, offset);
  bool applies = sighting && !sighting->is_disputed && sighting->buffer->is_pointed_to &&
                 is_about_struct(context, sighting, user, pointer) &&
                 is_witnessed(context, sighting, user, pointer);
  return (Position){.window = applies ? (uint16_t)sighting->buffer->size : 0};
}
