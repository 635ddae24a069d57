// Passes that fail on purpose, on each function that has a udiv by 13.
#undef NDEBUG
#include <cassert>

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

Instruction *unlucky(Function &function) {
  for (Instruction &inst : instructions(function))
    if (inst.getOpcode() == Instruction::UDiv)
      if (auto *divisor = dyn_cast<ConstantInt>(inst.getOperand(1)))
        if (divisor->equalsInt(13))
          return &inst;
  return nullptr;
}

// No dynamic symbol names this one, as none does in a static build.
static void storeNowhere() {
  volatile int *nowhere = nullptr;
  *nowhere = 13;
}

struct Faulty : PassInfoMixin<Faulty> {
  std::string fault;

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    Instruction *division = unlucky(function);
    if (fault == "asserts")
      assert(!division && "unlucky division");
    if (division && fault == "unreachable")
      llvm_unreachable_internal("nothing divides by 13", __FILE__, __LINE__);
    if (division && fault == "stores")
      storeNowhere();
    if (division && fault == "breaks")
      division->setOperand(0, division);
    for (volatile bool spinning = division && fault == "loops"; spinning;)
      ;
    return PreservedAnalyses::none();
  }
};

// LLVM names no function when a module pass crashes.
struct FaultyModule : PassInfoMixin<FaultyModule> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (Function &function : module)
      assert(!unlucky(function) && "unlucky module");
    return PreservedAnalyses::all();
  }
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "faulty", "1", [](PassBuilder &builder) {
            builder.registerPipelineParsingCallback(
                [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
                  if (!name.consume_front("faulty-"))
                    return false;
                  passes.addPass(Faulty{{}, name.str()});
                  return true;
                });
            builder.registerPipelineParsingCallback(
                [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
                  if (name != "module-asserts")
                    return false;
                  passes.addPass(FaultyModule());
                  return true;
                });
          }};
}
