#include "analyse/hints.h"

#include "analyse/casts.h"
#include "analyse/layout.h"
#include "models/annotations.h"
#include "pass.h"
#include "support/ir.h"
#include "support/map.h"
#include "support/text.h"

#include <inttypes.h>
#include <llvm-c/Target.h>
#include <string.h>

// A shorter array at the end of a struct is probably a flexible one, in the old spelling.
enum { SMALLEST_BUFFER = 16, LARGEST_BUFFER = 4096, MOST_OUTER = 4 };

typedef struct {
  Pool pool;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  unsigned tbaa_kind, stride_kind, member_kind, length_kind, outer_kind;
  Map seen;
  Map descriptions; // from struct types to their TBAA types
  Values elements;  // accesses to array members
  Values wrapped;   // stores to the only member of a struct
} Notes;

static LLVMMetadataRef number_metadata(const Notes *notes, uint64_t number) {
  return LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(notes->context), number, false));
}

static LLVMValueRef node_value(const Notes *notes, LLVMMetadataRef *operands, size_t count) {
  return LLVMMetadataAsValue(notes->context, LLVMMDNodeInContext2(notes->context, operands, count));
}

static LLVMMetadataRef text_metadata(const Notes *notes, const char *text) {
  return LLVMMDStringInContext2(notes->context, text, strlen(text));
}

static void note_difference(Notes *notes, LLVMValueRef division) {
  LLVMValueRef difference = LLVMGetOperand(division, 0);
  int64_t stride;
  if (!LLVMGetExact(division) || !ir_constant(LLVMGetOperand(division, 1), &stride) || stride < 2 ||
      LLVMGetInstructionOpcode(difference) != LLVMSub ||
      !ir_is_pointer_to_integer(LLVMGetOperand(difference, 0)) ||
      !ir_is_pointer_to_integer(LLVMGetOperand(difference, 1)))
    return;
  LLVMMetadataRef name = text_metadata(notes, STRIDE_HINT);
  LLVMMetadataRef parts[] = {text_metadata(notes, pool_printf(&notes->pool, "%" PRId64, stride)),
                             LLVMMDNodeInContext2(notes->context, &name, 1)};
  LLVMMetadataRef scope = LLVMMDNodeInContext2(notes->context, parts, countof(parts));
  LLVMSetMetadata(difference, notes->stride_kind, node_value(notes, &scope, 1));
}

// A TBAA struct type is a name, then a type and an offset for each member. Returns how many there
// are, or 0 if it does not describe `type`. That may end in a flexible array and padding.
static unsigned described_members(const Notes *notes, LLVMMetadataRef description,
                                  LLVMTypeRef type) {
  unsigned count = 0, elements = LLVMCountStructElementTypes(type);
  for (int64_t offset; shim_metadata_number(shim_node_operand(description, 2 * count + 2), &offset);
       count++)
    if (count == elements || (uint64_t)offset != LLVMOffsetOfElement(notes->layout, type, count))
      return 0;
  for (unsigned i = count; i < elements; i++)
    if (LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, i)) != LLVMArrayTypeKind)
      return 0;
  return count;
}

static bool is_byte_storage(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    return LLVMGetElementType(type) == LLVMInt8TypeInContext(LLVMGetTypeContext(type));
  const char *name =
      LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : nullptr;
  return name && starts_with(name, "union.");
}

static void add_buffer(const Notes *notes, LLVMMetadataRef description, LLVMTypeRef type,
                       unsigned index, uint64_t size) {
  LLVMMetadataRef hint[] = {description,
                            number_metadata(notes, LLVMOffsetOfElement(notes->layout, type, index)),
                            number_metadata(notes, size)};
  LLVMAddNamedMetadataOperand(notes->module, BUFFER_HINTS, node_value(notes, hint, countof(hint)));
}

// A struct of nothing but arrays is named by no tag, only by the description of one around it.
static void describe(Notes *notes, LLVMTypeRef type, LLVMMetadataRef description, unsigned count) {
  map_at(&notes->pool, &notes->descriptions, key_of(type), 0)->pointer = description;
  for (unsigned i = 0; i < count; i++) {
    LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
    LLVMMetadataRef inner = shim_node_operand(description, 2 * i + 1);
    if (LLVMGetTypeKind(member) == LLVMStructTypeKind &&
        described_members(notes, inner, member) >= 2)
      map_at(&notes->pool, &notes->descriptions, key_of(member), 0)->pointer = inner;
  }
}

static void note_struct(Notes *notes, LLVMValueRef access, LLVMValueRef pointer) {
  LLVMMetadataRef tag = shim_attachment(access, notes->tbaa_kind);
  if (!tag || !LLVMIsAGetElementPtrInst(pointer))
    return;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  LLVMMetadataRef description = shim_node_operand(tag, 0);
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind ||
      map_at(&notes->pool, &notes->seen, key_of(description), key_of(type))->number++)
    return;
  unsigned count = described_members(notes, description, type), last = count - 1;
  if (count < 2)
    return;
  describe(notes, type, description, count);
  LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, last);
  if (LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, last - 1)) != LLVMIntegerTypeKind ||
      (LLVMGetTypeKind(member) != LLVMArrayTypeKind && !is_byte_storage(member)))
    return;
  uint64_t size = LLVMABISizeOfType(notes->layout, member);
  bool is_buffer = is_byte_storage(member) && size >= SMALLEST_BUFFER && size <= LARGEST_BUFFER;
  add_buffer(notes, description, type, last, is_buffer ? size : 0);
}

static bool steps_into(LLVMValueRef gep, LLVMTypeKind kind) {
  return LLVMIsAGetElementPtrInst(gep) && LLVMIsInBounds(gep) && LLVMGetNumOperands(gep) == 3 &&
         LLVMGetTypeKind(LLVMGetGEPSourceElementType(gep)) == kind &&
         LLVMIsNull(LLVMGetOperand(gep, 1));
}

typedef struct {
  LLVMTypeRef type;
  unsigned index;
} Member;

// Padding is shorter than the struct's alignment, and that divides its size.
static bool is_only_padded(const Notes *notes, const Member *member) {
  uint64_t size = LLVMABISizeOfType(notes->layout, member->type);
  unsigned last = LLVMCountStructElementTypes(member->type) - 1;
  LLVMTypeRef next = LLVMStructGetTypeAtIndex(member->type, last);
  return member->index + 1 == last && LLVMGetTypeKind(next) == LLVMArrayTypeKind &&
         LLVMGetArrayLength2(next) < (size & -size);
}

// Whether `pointer` is `&s->member[i]`, as the front end spells that.
static bool is_in_array_member(LLVMValueRef pointer, Member *member) {
  if (!steps_into(pointer, LLVMArrayTypeKind) ||
      !steps_into(LLVMGetOperand(pointer, 0), LLVMStructTypeKind))
    return false;
  LLVMValueRef field = LLVMGetOperand(pointer, 0);
  *member = (Member){LLVMGetGEPSourceElementType(field),
                     (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(field, 2))};
  return LLVMStructGetTypeAtIndex(member->type, member->index) ==
         LLVMGetGEPSourceElementType(pointer);
}

// A last member may be longer than it says, and hold other structs. An empty one marks a place.
static bool is_bounded(const Notes *notes, const Member *member) {
  return member->index + 1 < LLVMCountStructElementTypes(member->type) &&
         LLVMGetArrayLength2(LLVMStructGetTypeAtIndex(member->type, member->index)) &&
         !is_only_padded(notes, member);
}

static LLVMMetadataRef description_of(const Notes *notes, LLVMTypeRef type) {
  return map_get(&notes->descriptions, key_of(type), 0).pointer;
}

// From `&s->member[i]` to `s`.
static LLVMValueRef struct_around(LLVMValueRef element) {
  return LLVMGetOperand(LLVMGetOperand(element, 0), 0);
}

// A union's member has no getelementptr. It shows in a pointer that was made for another type.
static bool is_reached_as_other_type(const Notes *notes, LLVMValueRef field) {
  for (; steps_into(field, LLVMStructTypeKind) || steps_into(field, LLVMArrayTypeKind);
       field = LLVMGetOperand(field, 0)) {
    LLVMValueRef pointer = LLVMGetOperand(field, 0);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(field), made_for = shim_pointee_type(pointer);
    if (made_for && made_for != type)
      return true;
    LLVMMetadataRef tag =
        LLVMIsALoadInst(pointer) ? shim_attachment(pointer, notes->tbaa_kind) : nullptr;
    const char *loaded = tbaa_name(shim_node_operand(tag, 1));
    if (starts_with(loaded, "p1 _ZTS") && !strstr(loaded, tbaa_name(description_of(notes, type))))
      return true;
  }
  return false;
}

static void note_element(const Notes *notes, LLVMValueRef access) {
  LLVMValueRef pointer = ir_accessed_pointer(access);
  Member member, outer;
  bool is_number = tagged_access(shim_attachment(access, notes->tbaa_kind)) == ACCESS_NUMBER;
  if (!is_in_array_member(pointer, &member) || !(is_number || is_bounded(notes, &member)) ||
      !description_of(notes, member.type) || is_reached_as_other_type(notes, pointer))
    return;
  LLVMMetadataRef place[1 + MOST_OUTER] = {
      number_metadata(notes, LLVMOffsetOfElement(notes->layout, member.type, member.index))};
  size_t count = 1;
  for (pointer = struct_around(pointer);
       count < countof(place) && is_in_array_member(pointer, &outer) && is_bounded(notes, &outer) &&
       description_of(notes, outer.type);
       pointer = struct_around(pointer))
    place[count++] = description_of(notes, outer.type);
  LLVMMetadataRef hint[] = {description_of(notes, member.type),
                            LLVMMDNodeInContext2(notes->context, place, count)};
  LLVMSetMetadata(access, notes->member_kind, node_value(notes, hint, countof(hint)));
}

// A constant length speaks for itself, and may well mean "this member and the next ones".
static void note_length(const Notes *notes, LLVMValueRef call, LLVMValueRef pointer) {
  Member member;
  if (LLVMIsAConstant(LLVMGetOperand(call, 2)) || !is_in_array_member(pointer, &member) ||
      !is_bounded(notes, &member))
    return;
  LLVMTypeRef array = LLVMStructGetTypeAtIndex(member.type, member.index);
  LLVMMetadataRef size = number_metadata(notes, LLVMABISizeOfType(notes->layout, array));
  if (is_byte_storage(array))
    LLVMSetMetadata(call, notes->length_kind, node_value(notes, &size, 1));
}

static bool is_first_member(LLVMValueRef pointer) {
  return steps_into(pointer, LLVMStructTypeKind) && LLVMIsNull(LLVMGetOperand(pointer, 2));
}

// The front end keeps each parameter in a variable. NULL unless `value` is one's unchanged value.
static LLVMValueRef parameter_behind(LLVMValueRef value) {
  if (!LLVMIsALoadInst(value) || !LLVMIsAAllocaInst(LLVMGetOperand(value, 0)))
    return nullptr;
  LLVMValueRef parameter = nullptr;
  each_use (use, LLVMGetOperand(value, 0)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user))
      continue;
    if (parameter || !LLVMIsAStoreInst(user) || !LLVMIsAArgument(LLVMGetOperand(user, 0)))
      return nullptr;
    parameter = LLVMGetOperand(user, 0);
  }
  return parameter;
}

// The struct whose first member all calls pass for this parameter, or NULL.
static LLVMTypeRef struct_passed_for(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  bool is_own_copy =
      ir_is_discardable(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage;
  if (!is_own_copy || shim_is_address_taken(function))
    return nullptr;
  LLVMTypeRef outer = nullptr;
  each_use (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    LLVMValueRef argument =
        ir_is_call(call) ? LLVMGetOperand(call, ir_parameter_index(parameter)) : nullptr;
    if (!is_first_member(argument) || (outer && outer != LLVMGetGEPSourceElementType(argument)))
      return nullptr;
    outer = LLVMGetGEPSourceElementType(argument);
  }
  return outer;
}

static void note_outer(const Notes *notes, LLVMValueRef store) {
  LLVMMetadataRef tag = shim_attachment(store, notes->tbaa_kind);
  LLVMValueRef parameter = parameter_behind(LLVMGetOperand(ir_accessed_pointer(store), 0));
  if (!tag || !parameter)
    return;
  LLVMMetadataRef hint[] = {description_of(notes, struct_passed_for(parameter)),
                            shim_node_operand(tag, 1), number_metadata(notes, 0)};
  if (hint[0])
    LLVMSetMetadata(store, notes->outer_kind, node_value(notes, hint, countof(hint)));
}

// `s->buckets = &s->last`
static void note_own_pointer(const Notes *notes, LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0), field = LLVMGetOperand(store, 1);
  if (!steps_into(value, LLVMStructTypeKind) || !steps_into(field, LLVMStructTypeKind))
    return;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(value);
  unsigned index = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(value, 2));
  if (type == LLVMGetGEPSourceElementType(field) && description_of(notes, type) &&
      index + 1 == LLVMCountStructElementTypes(type) &&
      LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, index)) == LLVMPointerTypeKind)
    add_buffer(notes, description_of(notes, type), type, index, LLVMPointerSize(notes->layout));
}

static void note_instruction(Notes *notes, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMSDiv || opcode == LLVMUDiv) {
    note_difference(notes, instruction);
  } else if (opcode == LLVMLoad || opcode == LLVMStore) {
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    note_struct(notes, instruction, pointer);
    if (opcode == LLVMStore)
      note_own_pointer(notes, instruction);
    if (steps_into(pointer, LLVMArrayTypeKind))
      push(&notes->pool, notes->elements, instruction);
    else if (opcode == LLVMStore && is_first_member(pointer) &&
             LLVMCountStructElementTypes(LLVMGetGEPSourceElementType(pointer)) == 1)
      push(&notes->pool, notes->wrapped, instruction);
  } else if (opcode == LLVMCall && LLVMIsAMemIntrinsic(instruction)) {
    note_length(notes, instruction, LLVMGetOperand(instruction, 0));
    note_length(notes, instruction, LLVMGetOperand(instruction, 1));
  }
}

void unheap_prepare(LLVMModuleRef module) {
  Notes notes = {.module = module,
                 .context = LLVMGetModuleContext(module),
                 .layout = LLVMGetModuleDataLayout(module),
                 .tbaa_kind = ir_metadata_kind(module, "tbaa"),
                 .stride_kind = ir_metadata_kind(module, "noalias"),
                 .member_kind = ir_metadata_kind(module, MEMBER_HINT),
                 .length_kind = ir_metadata_kind(module, LENGTH_HINT),
                 .outer_kind = ir_metadata_kind(module, OUTER_HINT)};
  each_function (function, module)
    each_instruction (instruction, function)
      note_instruction(&notes, instruction);
  each (access, notes.elements)
    note_element(&notes, *access);
  each (store, notes.wrapped)
    note_outer(&notes, *store);
  note_casts(&notes.pool, module);
  // An inlined copy would lose the annotation.
  Annotations annotations = annotations_of(&notes.pool, module);
  each (function, annotations.off)
    if (!ir_has(*function, "alwaysinline"))
      ir_add_attribute(*function, FUNCTION_INDEX, "noinline");
  pool_release(&notes.pool);
}
