// Small buffers: byte arrays that their own struct points to, as in a string with a short form.
//
//   struct { char *data; size_t length; char local[16]; };     s->data = s->local;
//
// The language keeps `s->data[i]` within `local`, but the IR only says `s + 16 + i`, which would
// cover every pointer that lies behind the string. A typed access to a neighbouring member shows
// which struct is there, and so where the buffer ends.
#include "analyse/hints.h"
#include "analyse/layout.h"
#include "shim/shim.h"

typedef struct Buffer {
  int64_t offset, size;
  bool is_pointed_to; // by its own struct, somewhere in the module
  struct Buffer *next;
} Buffer;

static Map read_hints(const Context *context) {
  Pool *pool = context->analysis->pool;
  LLVMModuleRef module = context->analysis->module;
  unsigned count = LLVMGetNamedMetadataNumOperands(module, BUFFER_HINTS);
  LLVMValueRef *hints = pool_array(pool, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, BUFFER_HINTS, hints);
  Map buffers_of = {0}, seen = {0};
  for (unsigned i = 0; i < count; i++) {
    LLVMMetadataRef hint = LLVMValueAsMetadata(hints[i]);
    Buffer buffer = {0};
    if (map_at(pool, &seen, key_of(hint), 0)->number++ || !shim_node_operand(hint, 2) ||
        !shim_metadata_number(shim_node_operand(hint, 1), &buffer.offset) ||
        !shim_metadata_number(shim_node_operand(hint, 2), &buffer.size))
      continue;
    MapValue *first = map_at(pool, &buffers_of, key_of(shim_node_operand(hint, 0)), 0);
    for (Buffer *other = first->pointer; other; other = other->next)
      if (other->offset == buffer.offset)
        other->size = buffer.size = 0;
    buffer.next = first->pointer;
    first->pointer = pool_copy(pool, &buffer, sizeof buffer);
  }
  return buffers_of;
}

static Buffer *buffer_at(const Context *context, LLVMValueRef pointer, int64_t extra) {
  int64_t offset;
  LLVMValueRef base = constant_base(context, pointer, &offset);
  return map_get(&context->buffers, key_of(base), (uint64_t)(offset + extra)).pointer;
}

static void note_access(Context *context, const Map *buffers_of, LLVMValueRef access) {
  LLVMMetadataRef tag = shim_attachment(access, context->tbaa_kind);
  Buffer *buffer = tag ? map_get(buffers_of, key_of(shim_node_operand(tag, 0)), 0).pointer : NULL;
  int64_t offset, member;
  if (!buffer || !shim_metadata_number(shim_node_operand(tag, 2), &member))
    return;
  LLVMValueRef base = constant_base(context, ir_accessed_pointer(access), &offset);
  for (; buffer; buffer = buffer->next)
    map_at(context->analysis->pool, &context->buffers, key_of(base),
           (uint64_t)(offset - member + buffer->offset))
        ->pointer = buffer;
}

static void note_self_pointer(const Context *context, LLVMValueRef store) {
  int64_t buffer_offset, field_offset;
  LLVMValueRef value = LLVMGetOperand(store, 0);
  Buffer *buffer = buffer_at(context, value, 0);
  if (buffer &&
      constant_base(context, value, &buffer_offset) ==
          constant_base(context, LLVMGetOperand(store, 1), &field_offset) &&
      field_offset < buffer_offset && buffer_offset - field_offset <= buffer->offset)
    buffer->is_pointed_to = true;
}

void find_buffers(Context *context) {
  Map buffers_of = read_hints(context);
  if (!buffers_of.count)
    return;
  Values stores = {0};
  each_function (function, context->analysis->module) {
    each_instruction (instruction, function) {
      LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
      if (opcode == LLVMLoad || opcode == LLVMStore)
        note_access(context, &buffers_of, instruction);
      if (opcode == LLVMStore && LLVMIsAGetElementPtrInst(LLVMGetOperand(instruction, 0)))
        push(context->analysis->pool, stores, instruction);
    }
    while (stores.count)
      note_self_pointer(context, pop(stores));
  }
}

Position gep_move(const Context *context, LLVMValueRef gep) {
  Position move = position_at(gep_offset(context, gep));
  if (!context->buffers.count || !range_is_exact(move.at))
    return move;
  const Buffer *buffer = buffer_at(context, LLVMGetOperand(gep, 0), move.at.low);
  if (buffer && buffer->is_pointed_to)
    move.window = (uint16_t)buffer->size;
  return move;
}
