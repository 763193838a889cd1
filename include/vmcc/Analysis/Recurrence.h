// Scalars that one iteration hands to the next, other than inductions: what
// each computes, where that has a parallel form.

#ifndef VMCC_ANALYSIS_RECURRENCE_H
#define VMCC_ANALYSIS_RECURRENCE_H

#include "vmcc/Analysis/NestModel.h"

#include "llvm/Analysis/IVDescriptors.h"

namespace vmcc {

/// A value that each iteration takes over from the one before: a phi of the
/// root's header, or a load of what the previous iteration stored.
struct Carried {
  llvm::Instruction *Current;
  /// What Current is in the following iteration.
  llvm::Value *Next;
  /// A store of Next to a fixed place, which only the last iteration need do.
  llvm::StoreInst *FinalStore = nullptr;
};

struct Recurrence {
  enum KindType : uint8_t {
    /// Next does not depend on Current: `t = s`.
    Previous,
    /// Operation combines the iterations in any order: `sum += a[i]`.
    Reduction,
    /// A floating-point Operation, whose order must be kept.
    OrderedReduction,
    /// Some iterations overwrite it, and none reads it: `if (c) last = i`.
    LastValue,
    /// A minimum or maximum by comparison: `if (a[i] > best) best = a[i]`.
    Extreme,
    /// Overwritten exactly when the Extreme in Key is: `where = i`.
    Companion,
    /// Like LastValue, but the iterations read it.
    Hold,
    /// Next = A * Current + B in exact or reassociable arithmetic, and the
    /// iterations read it: a prefix sum, or a counter under a condition.
    Scan,
    /// None of these.
    Serial,
    /// A Serial or held one that a plan takes to stay as it is, or to move by
    /// Step, until a test finds otherwise.
    Steady,
  };

  Carried Value;
  KindType Kind = Serial;
  /// The instructions through which Next depends on Current, Current included.
  llvm::SmallSetVector<llvm::Instruction *, 4> Chain = {};
  llvm::RecurKind Operation = llvm::RecurKind::None;
  /// For an Extreme, when it is replaced: `new Predicate current`.
  llvm::CmpInst::Predicate Predicate = llvm::CmpInst::BAD_ICMP_PREDICATE;
  llvm::CmpInst *Comparison = nullptr;
  llvm::Instruction *Key = nullptr;
  /// For an integer Scan, what each iteration adds, if that is affine. For a
  /// Steady counter, what most do.
  std::optional<Polynomial> Step = {};
  /// Whether a NaN replaces an Extreme, and is replaced in turn. It is then
  /// privatizable only up to the first NaN.
  bool IsResetByNaN = false;
  /// For a Serial or ordered one, whether reassociation would make it parallel.
  bool NeedsReassociation = false;

  bool inChain(llvm::Value *V) const {
    auto *I = llvm::dyn_cast<llvm::Instruction>(V);
    return I && Chain.contains(I);
  }
  /// Whether \p V is a link of the chain that only picks among other values.
  bool isChoice(llvm::Value *V) const;
  /// Whether the chain only combines the value with numbers, in whole bytes.
  bool hasConstantLinks() const;
  /// Whether the chain passes through no loop inside the root of \p Nest.
  bool staysIn(const NestModel &Nest) const;
  /// Whether each lane or thread can keep its own, to be combined at the end.
  bool isPrivatizable() const {
    return Kind == Reduction || Kind == LastValue || Kind == Extreme ||
           Kind == Companion;
  }
};

/// The phis of the root's header that are not inductions.
llvm::SmallVector<Carried> findCarriedPhis(const NestModel &Nest);

/// One recurrence for each of \p Values. \p MayReassociate allows it even for
/// operations that lack the fast-math flag. Only with \p CanStopAtNaN is an
/// extreme that IsResetByNaN anything but Serial.
std::vector<Recurrence> classifyRecurrences(const NestModel &Nest,
                                            llvm::ArrayRef<Carried> Values,
                                            bool MayReassociate = false,
                                            bool CanStopAtNaN = false);

/// The one associative operation by which the chain of \p R takes in other
/// values, if it does nothing else. It may still have readers.
llvm::RecurKind findAccumulation(const Recurrence &R);

/// What nearly every iteration is likely to add to \p R, often nothing, if
/// there is reason to think so.
std::optional<int64_t> guessUsualStep(const Recurrence &R,
                                      const NestModel &Nest);

/// The associative operation that \p I is, or for a difference that of the sum.
llvm::RecurKind getOperation(const llvm::Instruction &I);

/// The alternatives of a select or a phi; empty for any other value.
llvm::SmallVector<llvm::Value *, 2> getChoices(llvm::Value *V);

} // namespace vmcc

#endif
