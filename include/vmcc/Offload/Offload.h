// Moves the parallel loop nests of a whole program to the GPU.

#ifndef VMCC_OFFLOAD_OFFLOAD_H
#define VMCC_OFFLOAD_OFFLOAD_H

#include "vmcc/Offload/DeviceProgram.h"

#include "llvm/IR/PassManager.h"

namespace vmcc {

class LoopReport;

struct OffloadOptions {
  /// Whether heap arrays are allocated as managed memory.
  bool UsesManagedMemory = false;
  /// Whether the link can send all of the process's calls of `free` and
  /// `realloc` through the runtime.
  bool CanWatchFree = false;
};

struct OffloadResult {
  offload::DeviceProgram Device;
  /// Whether the link must do what CanWatchFree offers.
  bool MustWatchFree = false;
};

/// Marks for inlining the helpers that a kernel could not call, in loops that
/// call nothing else. Runs on the front end's IR.
struct InlineHelpersPass : llvm::PassInfoMixin<InlineHelpersPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

/// Calls directly, and inlines, the few functions that a pointer in a loop can
/// stand for. Runs on the whole program, after inlining.
struct PromoteIndirectCallsPass
    : llvm::PassInfoMixin<PromoteIndirectCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

/// Replaces the library calls in complex arithmetic with what they compute.
/// Runs on the front end's IR.
struct ExpandComplexProductsPass
    : llvm::PassInfoMixin<ExpandComplexProductsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Marks the accesses that cannot reach the fields which their loop uses. Runs
/// on the whole program, after inlining and before loops are rotated.
struct TellObjectsApartPass : llvm::PassInfoMixin<TellObjectsApartPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

/// Turns the memcpy or memset in a loop over rows, or of an array that a loop
/// declares, into an inner loop.
struct ExpandRowCopiesPass : llvm::PassInfoMixin<ExpandRowCopiesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Moves to registers the variables that loops update in memory, if only under
/// a condition. Runs before LICM.
struct PromoteAccumulatorsPass : llvm::PassInfoMixin<PromoteAccumulatorsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Moves variable-length arrays out of the loops that declare them. Takes and
/// leaves canonical IR.
struct HoistVariableArraysPass : llvm::PassInfoMixin<HoistVariableArraysPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Takes canonical IR in which only `main`, and what foreign code refers to,
/// has external linkage.
class OffloadPass : public llvm::PassInfoMixin<OffloadPass> {
public:
  /// \p Canonicalizer brings changed loops back into that form.
  OffloadPass(OffloadOptions Options, llvm::FunctionPassManager Canonicalizer,
              LoopReport &Report, OffloadResult &Result)
      : Options(Options), Canonicalizer(std::move(Canonicalizer)),
        Report(Report), Result(Result) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);

private:
  OffloadOptions Options;
  llvm::FunctionPassManager Canonicalizer;
  LoopReport &Report;
  OffloadResult &Result;
};

/// Rewrites floating-point maxima and minima so that LLVM can vectorize them
/// for the host, with the same result.
struct ReorderExtremesPass : llvm::PassInfoMixin<ReorderExtremesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Keeps LLVM's vectorizer from miscompiling host code. Runs just before it.
struct HoistGuardedDivisionsPass
    : llvm::PassInfoMixin<HoistGuardedDivisionsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Keeps integer minima and maxima in the host's loops from becoming branches.
/// Runs last.
struct KeepExtremesBranchlessPass
    : llvm::PassInfoMixin<KeepExtremesBranchlessPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Compiles the functions that launch \p Device's kernels a second time, for
/// AVX2, unless the user has chosen a processor.
struct CloneForWideVectorsPass : llvm::PassInfoMixin<CloneForWideVectorsPass> {
  explicit CloneForWideVectorsPass(const offload::DeviceProgram &Device)
      : Device(Device) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);

  const offload::DeviceProgram &Device;
};

/// Makes a program that is not offloaded heed the runtime's variables too.
void addRuntimeStartUp(llvm::Module &M);

} // namespace vmcc

#endif
