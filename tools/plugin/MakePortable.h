// The pass that lets another target run the vectorizer's output.

#ifndef VMCC_TOOLS_PLUGIN_MAKEPORTABLE_H
#define VMCC_TOOLS_PLUGIN_MAKEPORTABLE_H

#include "llvm/IR/PassManager.h"

namespace vmcc {

/// Makes the vectorizer's output fit for any LLVM target that has scalable
/// vectors, so that it can be tested apart from our back end.
struct MakePortablePass : llvm::PassInfoMixin<MakePortablePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace vmcc

#endif
