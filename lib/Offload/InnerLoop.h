// The first loop in a kernel's body, in a form that is easy to take apart.

#ifndef VMCC_LIB_OFFLOAD_INNERLOOP_H
#define VMCC_LIB_OFFLOAD_INNERLOOP_H

#include "Piece.h"
#include "vmcc/Offload/DeviceProgram.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace vmcc::offload {

/// Works on a copy of the body, in which the loop reads
///
///   for (step = Begin; step < End; step++)
///
/// and all its inductions are computed from the step. The loop stores nothing,
/// and nothing leaves it but the last values of what it carries. No load in it,
/// or before it, reads what the point has stored.
class InnerLoop {
public:
  /// What a value may depend on. The lowest bits are for the axes.
  enum Dependence : unsigned {
    OnAxes = 7,
    OnStep = 8,
    OnCarried = 16,
    /// On a load, or on an operation that may trap.
    OnMemory = 32,
    /// On which way control has come.
    OnPath = 64,
  };
  static unsigned onAxis(unsigned Axis) { return 1u << Axis; }

  /// Whether \p L is known to be so short that one thread had best unroll it.
  static bool isShort(const llvm::Loop &L, llvm::ScalarEvolution &SE);
  /// Null if the body has no such loop, or a short one.
  static std::unique_ptr<InnerLoop> find(const Launcher &Owner, const Kernel &K,
                                         llvm::FunctionAnalysisManager &FAM);

  llvm::Value *nextOf(llvm::PHINode *Phi) const {
    return Phi->getIncomingValueForBlock(L->getLoopLatch());
  }
  llvm::Value *initialOf(llvm::PHINode *Phi) const {
    return Phi->getIncomingValueForBlock(L->getLoopPreheader());
  }
  llvm::Value *counterOf(unsigned Axis) const {
    return Whole.code().getArg(Owner.Parameters.size() + Axis);
  }
  /// Whether each iteration of the loop has \p I behind it when it ends.
  bool alwaysRuns(const llvm::Instruction &I) const;
  llvm::SmallVector<llvm::LoadInst *> loads() const;
  unsigned dependenceOf(const llvm::Value *V) const {
    return Dependences.lookup(V);
  }
  /// Whether \p Load moves by a few elements at most when \p Counter, which is
  /// the step or that of an axis, moves by one.
  bool isAdjacentAlong(llvm::LoadInst &Load, llvm::Value *Counter) const;
  /// Whether a warp reads adjacent elements only if it shares one point's loop.
  bool isAlongRows() const;
  /// The variable that holds \p V, or the array that it comes from.
  std::string nameOf(const llvm::Value &V) const;
  VariableList describeCarried() const;

  /// A new copy, whose own arguments are \p Numbers steps and \p Pointers
  /// pointers.
  std::unique_ptr<Piece> copy(unsigned Numbers, size_t Pointers) const;
  /// A piece that says which steps the point takes.
  std::unique_ptr<Piece> makeFind() const;
  /// Pieces that say what the loop begins with, and that go on from its end.
  llvm::Function *makeStart() const;
  llvm::Function *makeFinish() const;
  /// A piece that makes \p Operands, which need no phi but the step, and stores
  /// them through its pointers.
  llvm::Function *makeLoad(llvm::ArrayRef<llvm::Instruction *> Operands) const;
  /// Cuts \p P down to what leads to the loop, which it takes for granted.
  void keepWayToLoop(Piece &P) const;
  /// Makes \p P return in place of the loop. The result is that return.
  llvm::Instruction *stopAtLoop(Piece &P) const;
  /// Makes \p P return after one iteration, whose step is its first own
  /// argument. Those from \p FirstSum on point to what is carried, if that is
  /// needed.
  void takeOneStep(Piece &P, std::optional<unsigned> FirstSum) const;
  /// Leaves the loop out of \p P. \p GetLast gives what it would have made of a
  /// carried value, from its index and its initial value.
  void skipLoop(Piece &P,
                llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &,
                                                 unsigned, llvm::Value *)>
                    GetLast) const;

  const Launcher &Owner;
  const Kernel &K;
  llvm::FunctionAnalysisManager &FAM;
  Piece Whole;
  llvm::Loop *L = nullptr;
  llvm::PHINode *Step = nullptr;
  llvm::Value *Begin = nullptr, *End = nullptr;
  /// The other phis of the header.
  llvm::SmallVector<llvm::PHINode *> Carried;

private:
  InnerLoop(const Launcher &Owner, const Kernel &K,
            llvm::FunctionAnalysisManager &FAM)
      : Owner(Owner), K(K), FAM(FAM), Whole(*K.Body, {}, FAM) {}

  bool findLoop();
  bool countSteps();
  void findDependences();

  llvm::DenseMap<const llvm::Value *, unsigned> Dependences;
};

/// Each finds nothing if the loop does not suit it.
std::optional<Teams> splitForTeams(const InnerLoop &Inner);
std::optional<Relay> splitRelay(const InnerLoop &Inner);
std::optional<Contraction> splitContraction(const InnerLoop &Inner);
std::optional<Product> splitProduct(const InnerLoop &Inner);

} // namespace vmcc::offload

#endif
