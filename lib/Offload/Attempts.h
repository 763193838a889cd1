// Copies of nests that are simplified for the GPU, and never run on the host.

#ifndef VMCC_LIB_OFFLOAD_ATTEMPTS_H
#define VMCC_LIB_OFFLOAD_ATTEMPTS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallInst;
class DominatorTree;
class Loop;
class LoopInfo;
} // namespace llvm

namespace vmcc::offload {

struct Attempt {
  /// Stands for the condition under which control goes to the copy.
  llvm::CallInst *Fork;
  /// Null if optimization has left it or its source unfit.
  llvm::Loop *Copy = nullptr;
  /// The nests whose work it does, in their order.
  llvm::SmallVector<llvm::Loop *, 1> Sources = {};

  /// Where the way to the source begins.
  llvm::BasicBlock &sourceEntry() const;
};

struct AttemptHooks {
  /// Brings the function back into the form that the analysis reads.
  llvm::function_ref<void()> Canonicalize;
  /// Whether a nest can become kernels.
  llvm::function_ref<bool(llvm::Loop &)> CanOffload;
};

/// From the outside in, gives a copy to each nest of \p F that needs one, and
/// keeps those that can be offloaded.
void makeAttempts(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
                  AttemptHooks Hooks);

llvm::SmallVector<Attempt> findAttempts(llvm::Function &F,
                                        const llvm::LoopInfo &LI,
                                        const llvm::DominatorTree &DT);

/// Gives the fork its real condition if the copy \p IsLaunched, and otherwise
/// cuts the copy off. The dead blocks are the caller's to remove.
void settle(const Attempt &A, bool IsLaunched);

/// Removes the declarations that attempts use, once all are settled.
void forgetAttempts(llvm::Module &M);

} // namespace vmcc::offload

#endif
