// The places at which a kernel gives up, where its source loop reports an error
// or ends early.

#ifndef VMCC_LIB_OFFLOAD_BAILOUTS_H
#define VMCC_LIB_OFFLOAD_BAILOUTS_H

#include "vmcc/Analysis/NestModel.h"
#include "vmcc/Plan/RuntimeChecks.h"

#include "llvm/IR/IRBuilder.h"

namespace vmcc::offload {

/// A branch that an iteration hardly ever takes.
struct RareEdge {
  llvm::BranchInst *Branch;
  /// The number of the rare successor.
  unsigned Taken;
  /// Whether the program then ends with an error.
  bool IsFatal;
  /// Whether each iteration of its innermost loop comes to the branch.
  bool IsAlwaysTested = false;
};

/// The early exits of \p Root, and the branches in it to code that prints a
/// warning. None if anything else in it has an effect that a kernel cannot,
/// unless that \p GoesAway.
std::optional<llvm::SmallVector<RareEdge>>
findRareEdges(const llvm::Loop &Root, const FunctionAnalyses &Analyses,
              llvm::function_ref<bool(const llvm::Instruction &)> GoesAway);

/// Emits a mark that stands for `if (!Passes) give up`. Invariant loads may
/// move ahead of a fatal one, since the program is lost either way.
void createBailout(llvm::IRBuilderBase &B, llvm::Value *Passes, bool IsFatal);
bool isBailout(const llvm::Instruction &I);
llvm::SmallVector<llvm::Instruction *> findBailouts(const llvm::Loop &Root);
/// Whether the program may go on after one of \p Bailouts.
bool mayResume(llvm::ArrayRef<llvm::Instruction *> Bailouts);

/// Marks must have an effect while LLVM's passes run, and none for our
/// analysis.
void setBailoutsInert(llvm::Module &M, bool AreInert);
/// Removes the marks' declarations, which must have no uses left.
void forgetBailouts(llvm::Module &M);

/// Threads also run the iterations after one that gives up, which the source
/// never would. Refuses a nest in which that could fault or hang, or adds to
/// \p Checks what rules that out.
llvm::Error checkSafeToRunAhead(const NestModel &Nest, RuntimeChecks &Checks);

} // namespace vmcc::offload

#endif
