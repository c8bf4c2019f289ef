// Joins the host's pipelines, and does what needs its pass managers.
#include <llvm-c/Core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <deque>

#include "pass.h"
#include "report/columns.h"

using namespace llvm;

struct Host {
  FunctionAnalysisManager &functions;
};

namespace {

// In another version's host nearly any C++ call may crash, so this is asked before any.
unsigned host_version() {
  unsigned major = 0;
  LLVMGetVersion(&major, nullptr, nullptr);
  return major;
}

// The host's command line only gathers the text of each flag; options.c reads it.
struct Flags {
  std::deque<cl::list<std::string>> lists;

  Flags() {
    if (host_version() != LLVM_VERSION_MAJOR)
      return;
    for (const OptionSpec *spec = option_specs; spec->flag; spec++)
      lists.emplace_back(StringRef(spec->flag), cl::desc(spec->help),
                         spec->kind == OPTION_SWITCH ? cl::ValueOptional : cl::ValueRequired);
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): flags must exist once we are loaded.
Flags flags;

bool run_step(PassStep *step, Host *host, Module &module, StringRef parameters) {
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<Setting> settings;
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(getenv("UNHEAP_OPTIONS"), saver, words);
  for (const char *word : words)
    settings.push_back({word, "UNHEAP_OPTIONS"});
  for (const auto &list : flags.lists)
    for (const std::string &value : list)
      settings.push_back({saver.save("-" + list.ArgStr + "=" + value).data(), "the command line"});
  for (StringRef parameter : split(parameters, ';'))
    if (!parameter.empty())
      settings.push_back({saver.save(parameter).data(), "the pass's parameters"});
  return run_with_settings(step, host, wrap(&module), settings.data(), settings.size());
}

struct PreparePass : PassInfoMixin<PreparePass> {
  static StringRef name() { return "UnheapPreparePass"; }
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    note_columns(wrap(&module));
    unheap_prepare(wrap(&module));
    return PreservedAnalyses::all();
  }
};

struct UnheapPass : PassInfoMixin<UnheapPass> {
  std::string parameters;

  explicit UnheapPass(StringRef parameters) : parameters(parameters) {}
  explicit UnheapPass(OptimizationLevel level)
      : parameters(level == OptimizationLevel::O0 ? "report-only" : "") {}

  static StringRef name() { return "UnheapPass"; }
  static bool isRequired() { return true; }

  void printPipeline(raw_ostream &out, function_ref<StringRef(StringRef)>) const {
    out << (parameters.empty() ? "unheap" : "unheap<" + parameters + ">");
  }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &modules) const {
    Host host{modules.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager()};
    return run_step(unheap_run, &host, module, parameters) ? PreservedAnalyses::none()
                                                           : PreservedAnalyses::all();
  }
};

bool parse_pass(StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "unheap-prepare")
    passes.addPass(PreparePass());
  else if (name == "unheap")
    passes.addPass(UnheapPass(""));
  else if (name.consume_front("unheap<") && name.consume_back(">"))
    passes.addPass(UnheapPass(name));
  else
    return false;
  return true;
}

void register_passes(PassBuilder &builder) {
  if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks()) {
    callbacks->addClassToPassName(PreparePass::name(), "unheap-prepare");
    callbacks->addClassToPassName(UnheapPass::name(), "unheap");
    // Clang runs this pass ahead of every extension point, and it erases the variables' columns.
    callbacks->registerBeforeNonSkippedPassCallback([](StringRef pass, Any unit) {
      if (const auto *module = any_cast<const Module *>(&unit);
          module && pass == "AssignmentTrackingPass")
        note_columns(wrap(*module));
    });
  }
  builder.registerPipelineParsingCallback(parse_pass);
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel level) {
    if (level != OptimizationLevel::O0)
      passes.addPass(PreparePass());
  });
  // Newer hosts also pass the phase of LTO.
  auto add_pass = [](ModulePassManager &passes, OptimizationLevel level, auto...) {
    passes.addPass(UnheapPass(level));
  };
  builder.registerOptimizerEarlyEPCallback(add_pass);
  builder.registerFullLinkTimeOptimizationLastEPCallback(add_pass);
}

} // namespace

void shim_bounds_at(Host *host, LLVMValueRef integer, LLVMValueRef user, uint64_t *low,
                    uint64_t *high) {
  Instruction *place = unwrap<Instruction>(user);
  LazyValueInfo &facts = host->functions.getResult<LazyValueAnalysis>(*place->getFunction());
  auto range_of = [&](Value *value) {
    return facts.getConstantRange(value, place, /*UndefAllowed=*/false);
  };
  ConstantRange range = range_of(unwrap(integer));
  // A size is often computed before its count is tested.
  if (auto *step = dyn_cast<OverflowingBinaryOperator>(unwrap(integer)))
    range = range.intersectWith(
        range_of(step->getOperand(0))
            .overflowingBinaryOp(static_cast<Instruction::BinaryOps>(step->getOpcode()),
                                 range_of(step->getOperand(1)), step->getNoWrapKind()),
        ConstantRange::Unsigned);
  *low = range.isEmptySet() ? 0 : range.getUnsignedMin().getLimitedValue();
  *high = range.isEmptySet() ? UINT64_MAX : range.getUnsignedMax().getLimitedValue();
}

LLVMBasicBlockRef shim_dominator(Host *host, LLVMBasicBlockRef block, LLVMBasicBlockRef other) {
  DominatorTree &tree =
      host->functions.getResult<DominatorTreeAnalysis>(*unwrap(block)->getParent());
  const DomTreeNode *node = tree.getNode(unwrap(block));
  if (!node || !node->getIDom() || (other && !tree.getNode(unwrap(other))))
    return wrap(tree.getRoot());
  // This test takes constant time, where the search takes as long as the tree is deep.
  if (other && tree.dominates(unwrap(block), unwrap(other)))
    return block;
  return wrap(other ? tree.findNearestCommonDominator(unwrap(block), unwrap(other))
                    : node->getIDom()->getBlock());
}

double shim_frequency(Host *host, LLVMBasicBlockRef block) {
  const BlockFrequencyInfo &info =
      host->functions.getResult<BlockFrequencyAnalysis>(*unwrap(block)->getParent());
  return static_cast<double>(info.getBlockFreq(unwrap(block)).getFrequency()) /
         static_cast<double>(info.getEntryFreq().getFrequency());
}

bool shim_is_only_loop_exit(Host *host, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  const Loop *loop =
      host->functions.getResult<LoopAnalysis>(*unwrap(from)->getParent()).getLoopFor(unwrap(from));
  return loop && loop->getExitingBlock() == unwrap(from) && !loop->contains(unwrap(to));
}

LLVMBasicBlockRef shim_progressing_loop(Host *host, LLVMBasicBlockRef block) {
  const Loop *loop = host->functions.getResult<LoopAnalysis>(*unwrap(block)->getParent())
                         .getLoopFor(unwrap(block));
  return loop && isMustProgress(loop->getOutermostLoop())
             ? wrap(loop->getOutermostLoop()->getHeader())
             : nullptr;
}

bool shim_is_worth_inlining(Host *host, LLVMValueRef call) {
  CallBase &site = *unwrap<CallBase>(call);
  FunctionAnalysisManager &analyses = host->functions;
  return static_cast<bool>(getInlineCost(
      site, getInlineParams(), analyses.getResult<TargetIRAnalysis>(*site.getCalledFunction()),
      [&](Function &of) -> AssumptionCache & { return analyses.getResult<AssumptionAnalysis>(of); },
      [&](Function &of) -> const TargetLibraryInfo & {
        return analyses.getResult<TargetLibraryAnalysis>(of);
      }));
}

void shim_run_passes(Host *host, LLVMValueRef function, const char *passes) {
  Function &body = *unwrap<Function>(function);
  host->functions.clear(body, body.getName());
  FunctionPassManager pipeline;
  if (Error error = PassBuilder().parsePassPipeline(pipeline, passes))
    shim_error(wrap(body.getParent()), toString(std::move(error)).c_str());
  else
    pipeline.run(body, host->functions);
}

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  bool fits = host_version() == LLVM_VERSION_MAJOR;
  if (!fits)
    fprintf(stderr, "unheap: this plugin was built for LLVM %d, but was loaded into LLVM %u\n",
            LLVM_VERSION_MAJOR, host_version());
  // Every host refuses a plugin whose API version is 0.
  return {fits ? LLVM_PLUGIN_API_VERSION : 0U, "unheap", UNHEAP_VERSION, register_passes};
}
