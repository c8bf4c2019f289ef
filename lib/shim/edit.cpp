// Changes to the IR that LLVM's utilities make and the C API cannot.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "shim/shim.h"

using namespace llvm;

LLVMValueRef shim_clone_function(LLVMValueRef function, const char *name, LLVMTypeRef extra,
                                 LLVMValueRef *values, size_t count) {
  Function &original = *unwrap<Function>(function);
  SmallVector<Type *> parameters(original.getFunctionType()->params());
  if (extra)
    parameters.push_back(unwrap(extra));
  Function *copy = Function::Create(
      FunctionType::get(original.getReturnType(), parameters, original.isVarArg()),
      GlobalValue::ExternalLinkage, original.getAddressSpace(), name, original.getParent());

  ValueToValueMapTy counterparts;
  for (Argument &parameter : original.args()) {
    copy->getArg(parameter.getArgNo())->setName(parameter.getName());
    counterparts[&parameter] = copy->getArg(parameter.getArgNo());
  }
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(copy, &original, counterparts, CloneFunctionChangeType::LocalChangesOnly,
                    returns);
  copy->setLinkage(GlobalValue::InternalLinkage);
  copy->setComdat(nullptr);
  for (LLVMValueRef &value : MutableArrayRef(values, count))
    value = wrap(static_cast<Value *>(counterparts.lookup(unwrap(value))));
  return wrap(copy);
}

void shim_delete_body(LLVMValueRef function) {
  Function &body = *unwrap<Function>(function);
  for (BasicBlock &block : body)
    block.dropAllReferences();
  while (!body.empty())
    body.begin()->eraseFromParent();
  body.setPersonalityFn(nullptr);
}

LLVMValueRef shim_redirect_call(LLVMValueRef call, LLVMValueRef callee, LLVMValueRef *extra,
                                size_t count) {
  CallBase &old = *unwrap<CallBase>(call);
  Function &target = *unwrap<Function>(callee);
  AttributeList attributes = old.getAttributes();
  SmallVector<Value *> arguments(old.args());
  SmallVector<AttributeSet> argument_attributes;
  for (unsigned i = 0; i < old.arg_size(); i++)
    argument_attributes.push_back(attributes.getParamAttrs(i));
  unsigned fixed = old.getFunctionType()->getNumParams();
  arguments.insert(arguments.begin() + fixed, unwrap(extra), unwrap(extra) + count);
  argument_attributes.insert(argument_attributes.begin() + fixed, count, AttributeSet());
  SmallVector<OperandBundleDef> bundles;
  old.getOperandBundlesAsDefs(bundles);

  CallBase *fresh = nullptr;
  if (auto *invoke = dyn_cast<InvokeInst>(&old)) {
    fresh = InvokeInst::Create(&target, invoke->getNormalDest(), invoke->getUnwindDest(), arguments,
                               bundles, "", old.getIterator());
  } else {
    CallInst *plain = CallInst::Create(&target, arguments, bundles, "", old.getIterator());
    plain->setTailCallKind(cast<CallInst>(old).getTailCallKind());
    fresh = plain;
  }
  fresh->setCallingConv(target.getCallingConv());
  fresh->setAttributes(AttributeList::get(old.getContext(), AttributeSet(),
                                          attributes.getRetAttrs(), argument_attributes));
  fresh->setDebugLoc(old.getDebugLoc());
  fresh->takeName(&old);
  old.replaceAllUsesWith(fresh);
  old.eraseFromParent();
  return wrap(fresh);
}

LLVMValueRef shim_promote_call(LLVMValueRef call, LLVMValueRef target) {
  return wrap(&promoteCallWithIfThenElse(*unwrap<CallBase>(call), unwrap<Function>(target)));
}

void shim_erase_call(LLVMValueRef call) {
  CallBase &site = *unwrap<CallBase>(call);
  if (auto *invoke = dyn_cast<InvokeInst>(&site)) {
    BranchInst::Create(invoke->getNormalDest(), site.getIterator())
        ->setDebugLoc(site.getDebugLoc());
    // Other phis must survive, since the caller may hold them.
    invoke->getUnwindDest()->removePredecessor(site.getParent(), /*KeepOneInputPHIs=*/true);
  }
  site.eraseFromParent();
}

LLVMBasicBlockRef shim_split_edge(LLVMValueRef branch, unsigned edge) {
  return wrap(SplitKnownCriticalEdge(unwrap<Instruction>(branch), edge));
}

void shim_guard_call(LLVMValueRef call, LLVMValueRef condition) {
  Instruction *guarded = unwrap<Instruction>(call);
  Instruction *end =
      SplitBlockAndInsertIfThen(unwrap(condition), guarded, /*Unreachable=*/false,
                                MDBuilder(guarded->getContext()).createUnlikelyBranchWeights());
  guarded->moveBefore(*end->getParent(), end->getIterator());
}

void shim_cut_block(LLVMValueRef instruction) {
  BasicBlock *block = unwrap<Instruction>(instruction)->getParent();
  changeToUnreachable(unwrap<Instruction>(instruction), /*PreserveLCSSA=*/true);
  block->getTerminator()->eraseFromParent();
}

LLVMValueRef shim_point_after(LLVMValueRef call) {
  auto *invoke = dyn_cast<InvokeInst>(unwrap(call));
  if (!invoke)
    return wrap(unwrap<Instruction>(call)->getNextNode());
  SplitCriticalEdge(invoke, 0);
  return wrap(&*invoke->getNormalDest()->getFirstInsertionPt());
}

void shim_add_constructor(LLVMValueRef function, int priority) {
  Function *constructor = unwrap<Function>(function);
  appendToGlobalCtors(*constructor->getParent(), constructor, priority);
}

void shim_keep_global(LLVMValueRef global) {
  appendToUsed(*unwrap<GlobalValue>(global)->getParent(), {unwrap<GlobalValue>(global)});
}

void shim_inline_call(LLVMValueRef call, bool merges_attributes) {
  InlineFunctionInfo info;
  InlineFunction(*unwrap<CallBase>(call), info, merges_attributes);
}

void shim_link_needed(LLVMModuleRef module, const void *bitcode, size_t bytes) {
  Module &into = *unwrap(module);
  MemoryBufferRef buffer(StringRef(static_cast<const char *>(bitcode), bytes), "unheap");
  Expected<std::unique_ptr<Module>> library = getLazyBitcodeModule(buffer, into.getContext());
  if (Error error = library ? (*library)->materializeMetadata() : library.takeError()) {
    shim_error(module, toString(std::move(error)).c_str());
    return;
  }
  Module &from = **library;
  from.setTargetTriple(into.getTargetTriple());
  from.setDataLayout(into.getDataLayout());
  while (!from.named_metadata_empty())
    from.eraseNamedMetadata(&*from.named_metadata_begin());
  // The linker reports its own errors through the context.
  Linker::linkModules(into, std::move(*library), Linker::LinkOnlyNeeded);
}
