// The assumptions that a plan rests on, and the code that tests them.

#ifndef VMCC_PLAN_RUNTIMECHECKS_H
#define VMCC_PLAN_RUNTIMECHECKS_H

#include "vmcc/Analysis/Assumption.h"

#include <string>
#include <vector>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace vmcc {

class Expander;
class SourceNames;

class RuntimeChecks {
public:
  /// More would cost as much as a short loop, and swell the code.
  static constexpr unsigned MaxChecks = 96;

  /// Assumptions that differ only in constants, such as those of `a[i-1]` and
  /// `a[i+1]` against `b[i]`, merge into one that implies both.
  void add(Assumption A);
  void add(llvm::ArrayRef<Assumption> Assumptions);

  llvm::ArrayRef<Assumption> all() const { return Checks; }
  /// An i1 that is true when all hold.
  llvm::Value *emit(llvm::IRBuilderBase &B, Expander &Invariants) const;
  /// A clause for each check, for the report.
  std::vector<std::string> describe(const SourceNames &Names) const;

private:
  llvm::SmallVector<Assumption, 0> Checks;
};

/// The report's clause for a test of \p A.
std::string describeCheck(const Assumption &A, const SourceNames &Names);

} // namespace vmcc

#endif
