// Loops that follow one another and can share a kernel.

#ifndef VMCC_LIB_OFFLOAD_FUSION_H
#define VMCC_LIB_OFFLOAD_FUSION_H

#include "SimpleNest.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace vmcc {
struct FunctionAnalyses;
} // namespace vmcc

namespace vmcc::offload {

/// Lets loops that follow one another under the same test share it.
void joinGuards(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

/// The longest run of nests that ends with \p Last and gains by fusion, in
/// their order. Empty if there is none. It leaves the nests inside a time loop
/// to the scheduler, and takes only those that \p IsFit picks.
std::vector<SimpleNest>
findFusible(llvm::Loop &Last, FunctionAnalyses &Analyses,
            llvm::function_ref<bool(llvm::Loop &)> IsFit);

/// Moves what is computed between \p Nests in front of the first.
void clearGaps(llvm::ArrayRef<SimpleNest> Nests);

/// Makes each iteration of \p Copy, that of the last of \p Nests, begin with
/// those of the others. Control must be able to reach it.
void fuse(llvm::ArrayRef<SimpleNest> Nests, llvm::Loop &Copy,
          llvm::ValueToValueMapTy &Copies);

} // namespace vmcc::offload

#endif
