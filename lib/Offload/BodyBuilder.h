// Builds the body of one kernel. Outline.cpp has the steps.

#ifndef VMCC_LIB_OFFLOAD_BODYBUILDER_H
#define VMCC_LIB_OFFLOAD_BODYBUILDER_H

#include "Outline.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace vmcc::offload {

/// A body that has yet to get its final list of arguments.
struct Draft {
  Kernel Result{nullptr};
  /// Stand-ins for the counters and the totals, in order.
  llvm::SmallVector<std::unique_ptr<llvm::Argument>> Own;
  /// The operands that are to be parameters.
  llvm::SmallVector<std::pair<llvm::Use *, unsigned>> ParameterUses;
};

class BodyBuilder {
public:
  BodyBuilder(const OutlineContext &Context, const KernelPlan &Plan, Draft &Out)
      : Context(Context), Plan(Plan), Nest(*Context.Plan.Nest),
        Root(Nest.root()), Out(Out), B(Context.DeviceCode.getContext()) {}

  void run();

protected:
  template <typename T> T *copyOf(T *V) const {
    llvm::Value *Copy = Copies.lookup(V);
    return Copy ? llvm::cast<T>(Copy) : V;
  }
  llvm::Value *addArgument(llvm::Type *T);

  void copyNest();
  void copyPrivateArrays();
  void pruneToSlice();
  void rebaseRowLoads();
  llvm::Value *rebase(llvm::Value *Address, llvm::Value *Base,
                      unsigned Parameter);
  void makeUpdatesAtomic();

  unsigned addTotal(Total T);
  llvm::Value *tracePosition(const Recurrence &R, llvm::Value *V,
                             llvm::Value *Old, llvm::Value *New);
  void addSelection(size_t Leader);
  void watchForNaN(const Recurrence &R);
  void keepTotals();
  void giveUpAtBailouts();
  llvm::Value *getInitial(const Recurrence &R);
  void keepScans();

  llvm::Value *counterOf(const llvm::Loop &L);
  llvm::Value *expand(const Polynomial &P);
  void replaceInductions(const llvm::Loop &L);
  void setVariable(llvm::PHINode &Variable, llvm::Value *Wide);
  bool pickIterationByVariable(const llvm::Loop &L);
  void skipExtraIterations(const llvm::Loop &L);
  void dropGuard(const llvm::Loop &L);
  void addAxes();
  void assumeCounts();
  void removeGridLoops();
  void removeDeadCode();
  bool isBetterRecomputed(llvm::Value &V) const;
  void importHostValues();

  const OutlineContext &Context;
  const KernelPlan &Plan;
  const NestModel &Nest;
  llvm::Loop &Root;
  Draft &Out;
  llvm::IRBuilder<> B;
  llvm::Function *Body = nullptr;
  llvm::ValueToValueMapTy Copies;
  llvm::DenseMap<const llvm::Loop *, llvm::Value *> Counters;
  /// Addresses that start from a table's parameter, whose index is given.
  llvm::DenseMap<llvm::Instruction *, unsigned> Tables;
};

/// Names \p Copy after the variable that holds \p Original, if there is one.
void nameAfter(llvm::Value &Copy, llvm::Value &Original, const Namer &Names);
void describePrivateArray(llvm::AllocaInst &Copy, llvm::AllocaInst &Original);

} // namespace vmcc::offload

#endif
