#include "analyse/hints.h"

#include "pass.h"
#include "support/ir.h"
#include "support/map.h"

#include <llvm-c/Target.h>
#include <string.h>

// A shorter array at the end of a struct is probably a flexible one, in the old spelling.
enum { SMALLEST_BUFFER = 16, LARGEST_BUFFER = 4096 };

typedef struct {
  Pool pool;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  unsigned tbaa_kind, stride_kind;
  Map seen;
} Notes;

static LLVMMetadataRef number_metadata(const Notes *notes, uint64_t number) {
  return LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(notes->context), number, false));
}

static LLVMValueRef node_value(const Notes *notes, LLVMMetadataRef *operands, size_t count) {
  return LLVMMetadataAsValue(notes->context, LLVMMDNodeInContext2(notes->context, operands, count));
}

static void note_difference(const Notes *notes, LLVMValueRef division) {
  LLVMValueRef difference = LLVMGetOperand(division, 0);
  int64_t stride;
  if (!LLVMGetExact(division) || !ir_constant(LLVMGetOperand(division, 1), &stride) || stride < 2 ||
      LLVMGetInstructionOpcode(difference) != LLVMSub ||
      !ir_is_pointer_to_integer(LLVMGetOperand(difference, 0)) ||
      !ir_is_pointer_to_integer(LLVMGetOperand(difference, 1)))
    return;
  LLVMMetadataRef size = number_metadata(notes, (uint64_t)stride);
  LLVMSetMetadata(difference, notes->stride_kind, node_value(notes, &size, 1));
}

// A TBAA struct type is a name, then a type and an offset for each member.
static bool describes(const Notes *notes, LLVMMetadataRef description, LLVMTypeRef type) {
  unsigned count = LLVMCountStructElementTypes(type);
  for (unsigned i = 0; i < count; i++) {
    int64_t offset;
    LLVMMetadataRef operand = shim_node_operand(description, 2 * i + 2);
    if (!operand || !shim_metadata_number(operand, &offset) ||
        (uint64_t)offset != LLVMOffsetOfElement(notes->layout, type, i))
      return false;
  }
  return !shim_node_operand(description, 2 * count + 1);
}

static bool is_byte_storage(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    return LLVMGetElementType(type) == LLVMInt8TypeInContext(LLVMGetTypeContext(type));
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  return name && strncmp(name, "union.", strlen("union.")) == 0;
}

static void note_buffers(Notes *notes, LLVMValueRef access, LLVMValueRef pointer) {
  LLVMMetadataRef tag = shim_attachment(access, notes->tbaa_kind);
  if (!tag || !LLVMIsAGetElementPtrInst(pointer))
    return;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  LLVMMetadataRef description = shim_node_operand(tag, 0);
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind || LLVMCountStructElementTypes(type) < 2 ||
      map_at(&notes->pool, &notes->seen, key_of(description), key_of(type))->number++ ||
      !describes(notes, description, type))
    return;
  unsigned last = LLVMCountStructElementTypes(type) - 1;
  LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, last);
  if (LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, last - 1)) != LLVMIntegerTypeKind ||
      (LLVMGetTypeKind(member) != LLVMArrayTypeKind && !is_byte_storage(member)))
    return;
  uint64_t size = LLVMABISizeOfType(notes->layout, member);
  bool is_buffer = is_byte_storage(member) && size >= SMALLEST_BUFFER && size <= LARGEST_BUFFER;
  LLVMMetadataRef hint[] = {description,
                            number_metadata(notes, LLVMOffsetOfElement(notes->layout, type, last)),
                            number_metadata(notes, is_buffer ? size : 0)};
  LLVMAddNamedMetadataOperand(notes->module, BUFFER_HINTS, node_value(notes, hint, countof(hint)));
}

void unheap_prepare(LLVMModuleRef module) {
  Notes notes = {.module = module,
                 .context = LLVMGetModuleContext(module),
                 .layout = LLVMGetModuleDataLayout(module),
                 .tbaa_kind = ir_metadata_kind(module, "tbaa"),
                 .stride_kind = ir_metadata_kind(module, STRIDE_HINT)};
  each_function (function, module) {
    each_instruction (instruction, function) {
      LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
      if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        note_difference(&notes, instruction);
      else if (opcode == LLVMLoad || opcode == LLVMStore)
        note_buffers(&notes, instruction, ir_accessed_pointer(instruction));
    }
  }
  pool_release(&notes.pool);
}
