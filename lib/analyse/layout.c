#include "analyse/layout.h"

#include "analyse/hints.h"
#include "shim/shim.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_ARITHMETIC = 5, LONGEST_GEP_CHAIN = 8, DEEPEST_TBAA_TYPE = 16 };

// NOLINTNEXTLINE(misc-no-recursion): LLVM itself recurses over nested types
bool can_carry(const Context *context, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMPointerTypeKind:
    return true;
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) >= 8 * context->pointer_bytes;
  case LLVMVectorTypeKind:
  case LLVMScalableVectorTypeKind:
  case LLVMArrayTypeKind:
    return can_carry(context, LLVMGetElementType(type));
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (can_carry(context, LLVMStructGetTypeAtIndex(type, i)))
        return true;
    return false;
  default:
    return false;
  }
}

int32_t size_of(const Context *context, LLVMTypeRef type) {
  uint64_t size = shim_fixed_size(context->analysis->module, type, false);
  return size < FAR ? (int32_t)size : FAR;
}

const char *tbaa_name(LLVMMetadataRef type) {
  const char *name = shim_metadata_text(shim_node_operand(type, 0));
  return name ? name : "";
}

// A scalar TBAA type is a name and a parent. Only C's and C++'s tree of them is understood.
Access tagged_access(LLVMMetadataRef tag) {
  LLVMMetadataRef type = tag ? shim_node_operand(tag, 1) : nullptr;
  for (int depth = 0; type && depth < DEEPEST_TBAA_TYPE; depth++) {
    const char *name = tbaa_name(type);
    if (!*name)
      break;
    if (strcmp(name, "any pointer") == 0 || strcmp(name, "vtable pointer") == 0)
      return ACCESS_POINTER;
    if (strcmp(name, "omnipotent char") == 0)
      return depth ? ACCESS_NUMBER : ACCESS_BYTES;
    type = shim_node_operand(type, 1);
  }
  return ACCESS_BYTES;
}

Access access_of(Context *context, LLVMValueRef instruction, LLVMTypeRef type) {
  LLVMMetadataRef tag = shim_attachment(instruction, context->tbaa_kind);
  Access access = ACCESS_BYTES;
  if (tag) {
    MapValue *known = map_at(context->analysis->pool, &context->accesses, key_of(tag), 0);
    if (!known->number)
      known->number = 1 + tagged_access(tag);
    access = (Access)(known->number - 1);
  }
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  return access == ACCESS_BYTES && is_pointer ? ACCESS_UNTYPED : access;
}

Op access_op(Context *context, LLVMValueRef instruction, LLVMValueRef value, OpKind kind) {
  LLVMTypeRef type = LLVMTypeOf(value);
  Op op = {.kind = kind,
           .access = access_of(context, instruction, type),
           .size = size_of(context, type),
           .place = {instruction, instruction},
           .why = WHY_BYTES};
  op.tag = shim_attachment(instruction, context->member_kind);
  if (op.access == ACCESS_POINTER && !op.tag)
    op.tag = shim_attachment(instruction, context->tbaa_kind);
  return op;
}

// A TBAA tag is (struct, type, offset), and a member hint (struct, (offset, outer structs)).
static bool is_member_hint(LLVMMetadataRef tag) { return !shim_node_operand(tag, 2); }

static LLVMMetadataRef member_offset(LLVMMetadataRef hint) {
  return shim_node_operand(shim_node_operand(hint, 1), 0);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_TBAA_TYPE
static bool contains(Context *context, LLVMMetadataRef outer, LLVMMetadataRef inner, int depth) {
  uint64_t known = map_get(&context->nestings, key_of(outer), key_of(inner)).number;
  if (known || depth == DEEPEST_TBAA_TYPE)
    return known > 1;
  bool is_found = outer == inner;
  for (unsigned i = 1; !is_found && shim_node_operand(outer, i); i += 2)
    is_found = contains(context, shim_node_operand(outer, i), inner, depth + 1);
  map_at(context->analysis->pool, &context->nestings, key_of(outer), key_of(inner))->number =
      1 + is_found;
  return is_found;
}

// A tag's path never leads into an array, and its struct cannot lie inside a part of itself.
static bool is_field_around(Context *context, LLVMMetadataRef tag, LLVMMetadataRef hint) {
  LLVMMetadataRef type = shim_node_operand(tag, 0), place = shim_node_operand(hint, 1);
  for (unsigned i = 1; shim_node_operand(place, i); i++)
    if (contains(context, type, shim_node_operand(place, i), 0))
      return true;
  return contains(context, type, shim_node_operand(hint, 0), 0);
}

// A subscript stays within its member. Beyond that, programs do cast between structs that begin
// alike, and get away with it. So which field an access names only counts where its offset is lost,
// as after `(char *)link - table->link_offset`.
bool tags_may_meet(Context *context, LLVMMetadataRef a, LLVMMetadataRef b, bool is_offset_lost) {
  if (!a || !b || a == b)
    return true;
  if (is_member_hint(a) != is_member_hint(b))
    return is_member_hint(a) ? !is_field_around(context, b, a) : !is_field_around(context, a, b);
  if (is_member_hint(a))
    return shim_node_operand(a, 0) != shim_node_operand(b, 0) ||
           member_offset(a) == member_offset(b);
  if (!is_offset_lost)
    return true;
  MapValue *known = map_at(context->analysis->pool, &context->tag_pairs, key_of(a), key_of(b));
  if (!known->number)
    known->number = 1 + shim_tags_may_alias(a, b);
  return known->number > 1;
}

int64_t hinted_stride(const Context *context, LLVMValueRef value) {
  LLVMMetadataRef hint = LLVMGetInstructionOpcode(value) == LLVMSub
                             ? shim_attachment(value, context->stride_kind)
                             : nullptr;
  LLVMMetadataRef scope = shim_node_operand(hint, 0);
  const char *size = shim_metadata_text(shim_node_operand(scope, 0));
  const char *domain = shim_metadata_text(shim_node_operand(shim_node_operand(scope, 1), 0));
  return size && domain && strcmp(domain, STRIDE_HINT) == 0 ? strtoll(size, nullptr, 10) : 0;
}

static Range unbounded(Range range) {
  return range_is_exact(range) ? range : range_add(range, range_multiples(range.stride));
}

// A narrow result that may wrap around is only known modulo a power of two.
static Range with_wrapping(const Context *context, LLVMValueRef operation, Range range) {
  unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(operation));
  LLVMOpcode opcode = LLVMGetInstructionOpcode(operation);
  bool has_flags = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
  if (width >= 8 * context->pointer_bytes || !has_flags || LLVMGetNSW(operation))
    return range;
  return range_add(range, range_multiples(width < 29 ? INT64_C(1) << width : FAR));
}

static Range congruence(const Context *context, LLVMValueRef value, int depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_ARITHMETIC
static Range phi_congruence(const Context *context, LLVMValueRef phi, int depth) {
  if (LLVMCountIncoming(phi) != 2)
    return range_multiples(1);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef next = LLVMGetIncomingValue(phi, i);
    if (LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi)
      return range_add(
          congruence(context, LLVMGetIncomingValue(phi, 1 - i), depth),
          with_wrapping(context, next,
                        range_repeat(congruence(context, LLVMGetOperand(next, 1), depth))));
  }
  return range_join(congruence(context, LLVMGetIncomingValue(phi, 0), depth),
                    congruence(context, LLVMGetIncomingValue(phi, 1), depth));
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_ARITHMETIC
static Range binary_congruence(const Context *context, LLVMValueRef value, int depth) {
  LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
  int64_t number = 0;
  bool is_constant = ir_constant(right, &number);
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMAdd:
    return range_add(congruence(context, left, depth), congruence(context, right, depth));
  case LLVMSub:
    if (LLVMGetInstructionOpcode(right) == LLVMURem && LLVMGetOperand(right, 0) == left &&
        ir_constant(LLVMGetOperand(right, 1), &number) && number > 0)
      return range_multiples(number);
    return range_add(congruence(context, left, depth),
                     range_scale(congruence(context, right, depth), -1));
  case LLVMMul:
    return is_constant ? range_scale(congruence(context, left, depth), number) : range_multiples(1);
  case LLVMShl:
    return is_constant && number >= 0 && number < 30
               ? range_scale(congruence(context, left, depth), INT64_C(1) << number)
               : range_multiples(1);
  case LLVMAnd:
    return range_multiples(is_constant && number % FAR ? number & -number : 1);
  default:
    return range_multiples(1);
  }
}

// What an integer is, modulo some stride. The bounds of the result mean nothing.
// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_ARITHMETIC
static Range congruence(const Context *context, LLVMValueRef value, int depth) {
  int64_t number;
  if (ir_constant(value, &number))
    return range_at(number);
  if ((number = hinted_stride(context, value)))
    return range_multiples(number);
  if (depth++ == DEEPEST_ARITHMETIC)
    return range_multiples(1);
  if (LLVMIsABinaryOperator(value))
    return with_wrapping(context, value, binary_congruence(context, value, depth));
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMSExt:
  case LLVMFreeze:
    return congruence(context, LLVMGetOperand(value, 0), depth);
  case LLVMZExt: {
    LLVMValueRef narrow = LLVMGetOperand(value, 0);
    int64_t wrap = INT64_C(1) << LLVMGetIntTypeWidth(LLVMTypeOf(narrow)) % 32;
    Range range = congruence(context, narrow, depth);
    return LLVMGetNNeg(value) ? range : range_add(range, range_multiples(wrap > 1 ? wrap : FAR));
  }
  case LLVMSelect:
    return range_join(congruence(context, LLVMGetOperand(value, 1), depth),
                      congruence(context, LLVMGetOperand(value, 2), depth));
  case LLVMPHI:
    return phi_congruence(context, value, depth);
  default:
    return range_multiples(1);
  }
}

static Range index_range(const Context *context, LLVMValueRef integer, bool may_wrap) {
  LLVMTypeRef type = LLVMTypeOf(integer);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64)
    return range_multiples(1);
  Range range = unbounded(congruence(context, integer, 0));
  if (range_is_exact(range))
    return LLVMIsAConstantInt(integer) ? range : range_multiples(1);
  int64_t low, high;
  shim_integer_bounds(context->analysis->module, integer, &low, &high);
  if (may_wrap && (low < -FAR || high > FAR))
    return range;
  return range_clip(&range, low, high) ? range : range_multiples(1);
}

Range integer_range(const Context *context, LLVMValueRef integer) {
  return index_range(context, integer, true);
}

Range gep_offset(const Context *context, LLVMValueRef gep) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  bool is_unsigned = shim_gep_is_unsigned(gep), may_wrap = !LLVMIsInBounds(gep);
  Range offset = range_at(0);
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, (unsigned)i);
    int64_t field;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      if (!ir_constant(index, &field) || size_of(context, type) == FAR)
        return range_multiples(1);
      offset = range_add(
          offset, range_at((int64_t)LLVMOffsetOfElement(context->layout, type, (unsigned)field)));
      type = LLVMStructGetTypeAtIndex(type, (unsigned)field);
      continue;
    }
    if (i > 1)
      type = LLVMGetElementType(type);
    uint64_t size = shim_fixed_size(context->analysis->module, type, true);
    if (size > FAR)
      return range_multiples(1);
    Range step = range_scale(index_range(context, index, may_wrap), (int64_t)size);
    if (is_unsigned && !may_wrap)
      range_clip(&step, 0, NO_HIGH);
    offset = range_add(offset, step);
  }
  return offset;
}

static bool is_constant_gep(LLVMValueRef value) {
  if (ir_opcode(value) != LLVMGetElementPtr)
    return false;
  for (int i = 1; i < LLVMGetNumOperands(value); i++)
    if (!LLVMIsAConstantInt(LLVMGetOperand(value, (unsigned)i)))
      return false;
  return true;
}

LLVMValueRef constant_base(const Context *context, LLVMValueRef pointer, int64_t *offset) {
  *offset = 0;
  for (int i = 0; i < LONGEST_GEP_CHAIN && is_constant_gep(pointer); i++) {
    Range step = gep_offset(context, pointer);
    if (!range_is_exact(step))
      break;
    *offset += step.low;
    pointer = LLVMGetOperand(pointer, 0);
  }
  return pointer;
}
