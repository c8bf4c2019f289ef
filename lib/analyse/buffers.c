// Small buffers: byte arrays that their own struct points to, as in a string with a short form.
//
//   struct { char *data; size_t length; char local[16]; };     s->data = s->local;
//
// The language keeps `s->data[i]` within `local`, but the IR only says `s + 16 + i`, which would
// cover every pointer that lies behind the string. A typed access to a neighbouring member shows
// which struct is there, and so where the buffer ends. The same bytes may be another type at other
// times, as in a variant, so that access must come first and no other may contradict it.
#include "analyse/hints.h"
#include "analyse/layout.h"
#include "shim/shim.h"

enum { MOST_WITNESSES = 32 };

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
  Map buffers_of = {0};
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef hint = LLVMValueAsMetadata(hints[i]);
    Buffer buffer = {0};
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
  Vec(LLVMBasicBlockRef) witnesses; // blocks that use it as that struct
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

static void add_witness(const Context *context, Sighting *sighting, LLVMValueRef instruction) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
  uint32_t count = sighting->witnesses.count;
  if (count < MOST_WITNESSES && (!count || sighting->witnesses.at[count - 1] != block))
    push(context->analysis->pool, sighting->witnesses, block);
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

// An access that names no struct, or the struct's first member, says nothing either way.
static void weigh(const Context *context, Sighting *sighting, const TypedAccess *access) {
  int64_t offset = access->offset - sighting->start, stored_offset;
  if (offset < 0 || offset >= sighting->buffer->offset + sighting->buffer->size)
    return;
  LLVMMetadataRef type = shim_node_operand(access->tag, 0);
  bool points_to_buffer =
      LLVMIsAStoreInst(access->instruction) && offset < sighting->buffer->offset &&
      constant_base(context, LLVMGetOperand(access->instruction, 0), &stored_offset) ==
          access->base &&
      stored_offset == sighting->start + sighting->buffer->offset;
  sighting->buffer->is_pointed_to |= points_to_buffer;
  if (type == sighting->type || points_to_buffer)
    add_witness(context, sighting, access->instruction);
  else if (type != shim_node_operand(access->tag, 1) &&
           type != shim_node_operand(sighting->type, 1))
    sighting->is_disputed = true;
}

void find_buffers(Context *context) {
  Map buffers_of = read_hints(context);
  if (!buffers_of.count)
    return;
  Vec(TypedAccess) accesses = {0};
  each_function (function, context->analysis->module) {
    accesses.count = 0;
    each_instruction (instruction, function) {
      TypedAccess access = {.instruction = instruction,
                            .tag = shim_attachment(instruction, context->tbaa_kind)};
      if (!access.tag || !(LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)))
        continue;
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

static bool is_witnessed(const Context *context, const Sighting *sighting,
                         LLVMBasicBlockRef block) {
  each (witness, sighting->witnesses)
    if (shim_dominator(context->analysis->host, *witness, block) == *witness)
      return true;
  return false;
}

// Comparing the address, or reading a word there, is the same with a window as without.
static bool is_use_witnessed(const Context *context, const Sighting *sighting, LLVMValueRef user,
                             LLVMValueRef address) {
  if (!LLVMIsAPHINode(user))
    return LLVMIsAICmpInst(user) || LLVMIsALoadInst(user) ||
           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) ||
           is_witnessed(context, sighting, LLVMGetInstructionParent(user));
  for (unsigned i = 0; i < LLVMCountIncoming(user); i++)
    if (LLVMGetIncomingValue(user, i) == address &&
        !is_witnessed(context, sighting, LLVMGetIncomingBlock(user, i)))
      return false;
  return true;
}

Position gep_move(const Context *context, LLVMValueRef gep) {
  Position move = position_at(gep_offset(context, gep));
  if (!context->buffers.count || !range_is_exact(move.at))
    return move;
  int64_t offset;
  LLVMValueRef base = constant_base(context, gep, &offset);
  const Sighting *sighting = sighting_at(context, base, offset);
  if (!sighting || sighting->is_disputed || !sighting->buffer->is_pointed_to)
    return move;
  each_use (use, gep)
    if (!is_use_witnessed(context, sighting, LLVMGetUser(use), gep))
      return move;
  move.window = (uint16_t)sighting->buffer->size;
  return move;
}
