// Tells the kinds of recurrence apart.

#ifndef VMCC_LIB_ANALYSIS_CLASSIFIER_H
#define VMCC_LIB_ANALYSIS_CLASSIFIER_H

#include "vmcc/Analysis/Recurrence.h"

namespace vmcc {

class Classifier {
public:
  Classifier(const NestModel &Nest, llvm::ArrayRef<Carried> Values,
             bool MayReassociate, bool CanStopAtNaN);
  std::vector<Recurrence> run();

private:
  llvm::SmallVector<llvm::Value *> inputsOf(llvm::Instruction &I) const;
  void findChain(Recurrence &R) const;
  llvm::SmallVector<llvm::Instruction *> findReaders(const Recurrence &R) const;
  bool onlyNextEscapes(const Recurrence &R) const;

  bool mayReassociate(const Recurrence &R, bool NeedsFinite) const;
  bool countsExactly(const Recurrence &R) const;

  void classify(Recurrence &R) const;
  bool matchReduction(Recurrence &R) const;
  bool matchScan(Recurrence &R) const;

  // Extremes.cpp
  struct Update;
  Update traceUpdate(const Recurrence &R) const;
  void matchExtreme(Recurrence &R);
  bool adoptCompanions(Recurrence &R, const Update &OfKey,
                       llvm::Value *Condition);

  const NestModel &Nest;
  llvm::Loop &Root;
  bool MayReassociate;
  bool CanStopAtNaN;
  std::vector<Recurrence> Results;
  llvm::SmallPtrSet<llvm::Instruction *, 8> Starts;
};

} // namespace vmcc

#endif
