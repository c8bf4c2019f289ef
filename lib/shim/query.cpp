// Questions about the IR, and messages to the host.
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/xxhash.h>

#include "shim/shim.h"

using namespace llvm;

namespace {

constexpr const char *pass_name = "unheap";

struct Failure : DiagnosticInfo {
  const char *message;

  explicit Failure(const char *message)
      : DiagnosticInfo(DK_FirstPluginKind, DS_Error), message(message) {}
  void print(DiagnosticPrinter &out) const override { out << pass_name << ": " << message; }
};

DiagnosticLocation locate(LLVMMetadataRef location) {
  return DebugLoc(cast_or_null<DILocation>(unwrap(location)));
}

template <typename Remark>
void emit(Function &function, const char *name, LLVMMetadataRef location,
          ArrayRef<RemarkArgument> arguments) {
  Remark remark(pass_name, name, locate(location), &function.getEntryBlock());
  for (const RemarkArgument &argument : arguments) {
    DiagnosticInfoOptimizationBase::Argument part(argument.key, argument.text);
    part.Loc = locate(argument.location);
    remark.insert(part);
  }
  function.getContext().diagnose(remark);
}

} // namespace

void *shim_malloc(size_t bytes) { return safe_malloc(bytes); }

uint64_t shim_hash(const void *bytes, size_t count) {
  return xxh3_64bits(ArrayRef(static_cast<const uint8_t *>(bytes), count));
}

void shim_error(LLVMModuleRef module, const char *message) {
  unwrap(module)->getContext().diagnose(Failure(message));
}

bool shim_is_interposable(LLVMValueRef global) {
  return unwrap<GlobalValue>(global)->isInterposable();
}

bool shim_is_dso_local(LLVMValueRef global) { return unwrap<GlobalValue>(global)->isDSOLocal(); }

bool shim_has_definitive_initializer(LLVMValueRef variable) {
  return unwrap<GlobalVariable>(variable)->hasDefinitiveInitializer();
}

bool shim_is_address_taken(LLVMValueRef function) {
  return unwrap<Function>(function)->hasAddressTaken();
}

bool shim_is_block_address_taken(LLVMBasicBlockRef block) {
  return unwrap(block)->hasAddressTaken();
}

bool shim_is_nobuiltin(LLVMValueRef call, LLVMValueRef callee) {
  const CallBase &site = *unwrap<CallBase>(call);
  const Function &target = *unwrap<Function>(callee), &caller = *site.getFunction();
  if (site.hasFnAttr(Attribute::Builtin))
    return false;
  return site.isNoBuiltin() || target.hasFnAttribute(Attribute::NoBuiltin) ||
         caller.hasFnAttribute("no-builtins") ||
         caller.hasFnAttribute(("no-builtin-" + target.getName()).str());
}

void shim_integer_bounds(LLVMModuleRef module, LLVMValueRef integer, int64_t *low, int64_t *high) {
  const Value *value = unwrap(integer);
  KnownBits bits = computeKnownBits(value, unwrap(module)->getDataLayout());
  ConstantRange range = computeConstantRange(value, /*ForSigned=*/true);
  // Facts conflict only in code that never runs, where any answer is right.
  if (!bits.hasConflict())
    range = range.intersectWith(ConstantRange::fromKnownBits(bits, /*IsSigned=*/true),
                                ConstantRange::Signed);
  if (range.isEmptySet())
    range = ConstantRange::getFull(bits.getBitWidth());
  *low = range.getSignedMin().getSExtValue();
  *high = range.getSignedMax().getSExtValue();
}

bool shim_is_object(LLVMModuleRef module, LLVMValueRef value) {
  bool may_be_null = true, may_be_freed = true;
  return unwrap(value)->getType()->isPointerTy() &&
         unwrap(value)->getPointerDereferenceableBytes(unwrap(module)->getDataLayout(), may_be_null,
                                                       may_be_freed) &&
         !may_be_null;
}

uint64_t shim_fixed_size(LLVMModuleRef module, LLVMTypeRef type, bool with_padding) {
  const DataLayout &layout = unwrap(module)->getDataLayout();
  if (!unwrap(type)->isSized() || unwrap(type)->isScalableTy())
    return UINT64_MAX;
  return with_padding ? layout.getTypeAllocSize(unwrap(type))
                      : layout.getTypeStoreSize(unwrap(type));
}

unsigned shim_alloca_address_space(LLVMModuleRef module) {
  return unwrap(module)->getDataLayout().getAllocaAddrSpace();
}

bool shim_tags_may_alias(LLVMMetadataRef tbaa_tag, LLVMMetadataRef other) {
  MemoryLocation first, second;
  first.AATags.TBAA = unwrap<MDNode>(tbaa_tag);
  second.AATags.TBAA = unwrap<MDNode>(other);
  TargetLibraryInfoImpl no_library{Triple()};
  TargetLibraryInfo library(no_library);
  AAResults results(library);
  // SimpleAAQueryInfo's vtable would stop another version's host before it can be told why.
  AAQueryInfo query(results, nullptr);
#if LLVM_VERSION_MAJOR >= 20
  TypeBasedAAResult types(/*UsingTypeSanitizer=*/false);
#else
  TypeBasedAAResult types;
#endif
  return types.alias(first, second, query, nullptr) != AliasResult::NoAlias;
}

uint64_t shim_shape_of(LLVMValueRef function) {
  return StructuralHash(*unwrap<Function>(function));
}

bool shim_has_side_effects(LLVMValueRef instruction) {
  const Instruction &it = *unwrap<Instruction>(instruction);
  return it.mayHaveSideEffects() && !it.isLifetimeStartOrEnd();
}

LLVMTypeRef shim_pointee_type(LLVMValueRef pointer) {
  if (const auto *gep = dyn_cast<GEPOperator>(unwrap(pointer)))
    return wrap(gep->getResultElementType());
  if (const auto *global = dyn_cast<GlobalVariable>(unwrap(pointer)))
    return wrap(global->getValueType());
  const auto *variable = dyn_cast<AllocaInst>(unwrap(pointer));
  return variable ? wrap(variable->getAllocatedType()) : nullptr;
}

bool shim_gep_is_unsigned(LLVMValueRef gep) {
  return unwrap<GEPOperator>(gep)->hasNoUnsignedWrap();
}

LLVMMetadataRef shim_node_operand(LLVMMetadataRef node, unsigned index) {
  const auto *tuple = dyn_cast_or_null<MDNode>(unwrap(node));
  return tuple && index < tuple->getNumOperands() ? wrap(tuple->getOperand(index).get()) : nullptr;
}

bool shim_metadata_number(LLVMMetadataRef metadata, int64_t *number) {
  const auto *constant = mdconst::dyn_extract_or_null<ConstantInt>(unwrap(metadata));
  if (!constant || constant->getBitWidth() > 64)
    return false;
  *number = constant->getSExtValue();
  return true;
}

// An MDString lives in a StringMap, which ends each key with a NUL.
const char *shim_metadata_text(LLVMMetadataRef metadata) {
  const auto *text = dyn_cast_or_null<MDString>(unwrap(metadata));
  return text ? reinterpret_cast<const char *>(text->bytes_begin()) : nullptr;
}

LLVMMetadataRef shim_attachment(LLVMValueRef instruction, unsigned kind) {
  return wrap(unwrap<Instruction>(instruction)->getMetadata(kind));
}

bool shim_remarks_enabled(LLVMModuleRef module) {
  LLVMContext &context = unwrap(module)->getContext();
  return context.getLLVMRemarkStreamer() ||
         context.getDiagHandlerPtr()->isAnyRemarkEnabled(pass_name);
}

void shim_remark(LLVMValueRef function, RemarkKind kind, const char *name, LLVMMetadataRef location,
                 const RemarkArgument *arguments, size_t count) {
  auto *emit_kind = kind == REMARK_PASSED   ? emit<OptimizationRemark>
                    : kind == REMARK_MISSED ? emit<OptimizationRemarkMissed>
                                            : emit<OptimizationRemarkAnalysis>;
  emit_kind(*unwrap<Function>(function), name, location, ArrayRef(arguments, count));
}

char *shim_demangle(const char *symbol) {
  ItaniumPartialDemangler parts;
  if (StringRef(symbol).starts_with("_Z") && !parts.partialDemangle(symbol) && parts.isFunction())
    return parts.getFunctionName(nullptr, nullptr);
  return strdup(demangle(symbol).c_str());
}

void shim_visit_debug_records(LLVMValueRef function, void (*visit)(void *, const DebugRecord *),
                              void *context) {
  for (Instruction &instruction : instructions(unwrap<Function>(function)))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      auto tell = [&](Value *value, bool is_address) {
        DebugRecord plain{wrap(value), wrap(record.getVariable()), wrap(record.getDebugLoc().get()),
                          is_address, record.getExpression()->getNumElements() == 0};
        if (value)
          visit(context, &plain);
      };
      if (!record.hasArgList())
        tell(record.getVariableLocationOp(0), record.isDbgDeclare());
      if (record.isDbgAssign())
        tell(record.getAddress(), true);
    }
}

bool shim_is_parameter_variable(LLVMMetadataRef node) {
  const auto *variable = dyn_cast_or_null<DILocalVariable>(unwrap(node));
  return variable && variable->isParameter();
}

LLVMValueRef shim_strip_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
  return wrap(
      GetPointerBaseWithConstantOffset(unwrap(pointer), *offset, unwrap(module)->getDataLayout()));
}
