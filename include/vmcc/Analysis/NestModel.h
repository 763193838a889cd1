// The model of a loop and all that it contains, which both targets work from:
// its iteration space, its control flow and its memory accesses.

#ifndef VMCC_ANALYSIS_NESTMODEL_H
#define VMCC_ANALYSIS_NESTMODEL_H

#include "vmcc/Analysis/ControlFlow.h"
#include "vmcc/Analysis/IterationSpace.h"

#include "llvm/Support/Error.h"

namespace vmcc {

/// A load or a store of Size bytes at Base + Offset.
struct Access {
  llvm::Instruction *I;
  /// The innermost loop around it.
  llvm::Loop *L;
  bool IsWrite;
  int64_t Size;
  /// A pointer. It varies for a row that the nest loads from a table.
  SymbolID Base;
  Polynomial Offset;
  /// Whether Base is invariant and Offset affine. Any other is indirect.
  bool IsAffine;
  /// For an array that is declared in a loop's body, that loop.
  llvm::Loop *PrivateTo = nullptr;

  Polynomial address() const { return Polynomial::symbol(Base) + Offset; }
};

/// Marks the load of a row that is to stay with the others of its table, though
/// its address is fixed.
inline constexpr llvm::StringLiteral RowMetadata = "vmcc.row";

class NestModel {
public:
  static constexpr unsigned MaxDepth = 8;
  static constexpr unsigned MaxBlocks = 256;
  static constexpr unsigned MaxInstructions = 4000;
  static constexpr unsigned MaxAccesses = 400;

  struct Options {
    /// Takes a size or a pointer that the nest keeps loading from one place as
    /// invariant, assuming that no store reaches it. Such loads are left out of
    /// accesses(), and whoever transforms the nest must load them beforehand.
    bool AssumeInvariantLoads = false;
    /// Treats a small local array as declared in a loop's body, if no value in
    /// it outlives an iteration.
    bool PrivatizeScratchArrays = false;
    /// If not zero, such an array may have this many bytes, and one that a body
    /// declares may have a variable length.
    int64_t LargePrivateBytes = 0;
  };

  /// Refuses a nest past the limits, or with effects other than plain loads
  /// and stores. \p Root must be in LoopSimplify and LCSSA form.
  static llvm::Expected<std::unique_ptr<NestModel>>
  analyze(llvm::Loop &Root, FunctionAnalyses &Analyses, Options Opts);

  llvm::Loop &root() const { return Space->root(); }
  llvm::ArrayRef<llvm::Loop *> loops() const { return Space->loops(); }
  llvm::ArrayRef<llvm::Loop *> innerLoops() const {
    return loops().drop_front();
  }
  FunctionAnalyses &analyses() const { return Space->analyses(); }
  IterationSpace &space() const { return *Space; }
  const SymbolTable &symbols() const { return Space->symbols(); }
  const ControlFlow &flow() const { return Flow; }

  /// The innermost loop that computes \p I. The phis through which values leave
  /// an inner loop count as part of it.
  llvm::Loop *loopOf(const llvm::Instruction &I) const;

  /// In program order.
  llvm::ArrayRef<Access> accesses() const { return Accesses; }
  /// Null if \p I is none of accesses().
  const Access *accessOf(const llvm::Instruction &I) const;
  /// The model is right only where these hold.
  llvm::ArrayRef<Assumption> assumptions() const { return Assumptions; }

private:
  NestModel(llvm::Loop &Root, FunctionAnalyses &Analyses);
  bool build(llvm::Loop &Root, FunctionAnalyses &Analyses,
             IterationSpace::LoadMap InvariantLoads);
  Access describe(llvm::Instruction &I);
  void privatizeScratchArrays(int64_t LargeBytes);

  ControlFlow Flow;
  std::unique_ptr<IterationSpace> Space;
  std::vector<Access> Accesses;
  llvm::DenseMap<const llvm::Instruction *, unsigned> AccessIndex;
  llvm::SmallVector<Assumption, 0> Assumptions;
};

/// Whether \p I only informs the optimizer, and can be left out of new code.
bool isAnnotation(const llvm::Instruction &I);

} // namespace vmcc

#endif
