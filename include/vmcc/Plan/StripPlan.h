// How to run a loop in strips: each operation for a whole strip of iterations,
// its lanes, before the next operation. The loop need not be innermost; loops
// inside it run in step for all lanes, which is what interchange achieves.
//
// A plan changes no IR. It is costed, and only the best is turned into code.

#ifndef VMCC_PLAN_STRIPPLAN_H
#define VMCC_PLAN_STRIPPLAN_H

#include "vmcc/Analysis/Dependence.h"
#include "vmcc/Analysis/Recurrence.h"
#include "vmcc/Analysis/Refusal.h"
#include "vmcc/Plan/RuntimeChecks.h"

#include "llvm/ADT/MapVector.h"

namespace vmcc {

class SourceNames;

/// An instruction of the root's body, or a whole loop inside it.
using Operation = llvm::PointerUnion<llvm::Instruction *, llvm::Loop *>;

struct Step {
  enum KindType : uint8_t {
    /// The one operation runs for all lanes at once.
    Parallel,
    /// The operations form cycles, and run for one lane after another.
    Serial,
    /// The strip ends before the first lane that leaves the loop at Test. The
    /// original loop takes over there.
    CutAtExit,
    /// Likewise, before the first lane in which Test compares with a NaN.
    CutAtNaN,
    /// The strip ends before the first lane in which Pair->First touches what
    /// Pair->Second touched in an earlier lane.
    CutAtConflict,
    /// The strip ends with the first lane that changes a steady value.
    CutAtChange,
    /// A lane in which the loop that Test ends runs far longer than in the
    /// others gets a strip to itself.
    CutAtLongLoop,
    /// The original loop takes over if a pair of Watched has met.
    CutAtOverlap,
  };

  KindType Kind;
  llvm::SmallVector<Operation, 1> Operations = {};
  llvm::Instruction *Test = nullptr;
  const AccessPair *Pair = nullptr;

  /// What a Parallel step runs, unless that is a loop. Otherwise null.
  llvm::Instruction *instruction() const {
    return Kind == Parallel
               ? llvm::dyn_cast<llvm::Instruction *>(Operations.front())
               : nullptr;
  }
};

/// How far the second of two accesses with one stride is ahead of the first.
/// They meet d iterations apart, with the second one earlier, only if
/// Ahead - FirstSize < Stride * d < Ahead + SecondSize.
struct Lead {
  Polynomial Ahead;
  /// Positive.
  int64_t Stride;
  int64_t FirstSize;
  int64_t SecondSize;
};

/// Two accesses of which one stands still, or which move towards each other.
/// The bytes that each moves from lane to lane.
struct Meeting {
  int64_t FirstStride;
  int64_t SecondStride;
};

/// How the address of an access changes from one lane to the next.
struct LaneShape {
  /// Whether each lane has an address of its own making.
  bool IsIndexed = false;
  /// Otherwise the bytes between lanes, which may be zero.
  Polynomial Stride = {};
};

/// How the lanes go through a loop inside the root.
enum class Lockstep : uint8_t {
  /// They all make the same number of iterations.
  Uniform,
  /// Each lane's first and last iteration are known on entry.
  Counted,
  /// They drop out as they meet an exit.
  Divergent,
};

struct StripPlan {
  /// No strip that is shorter gains anything.
  static constexpr unsigned MinUsefulLength = 4;

  StripPlan(const NestModel &Nest, llvm::ArrayRef<AccessPair> Pairs,
            unsigned MaxLength)
      : Nest(Nest), Pairs(Pairs), MaxLength(MaxLength) {}

  const NestModel &Nest;
  llvm::ArrayRef<AccessPair> Pairs;
  /// The most lanes that a strip may have.
  unsigned MaxLength;
  /// Strips that the data cuts shorter than this lose to scalar code.
  unsigned UsefulLength = MinUsefulLength;
  /// Dependences whose distances limit that further, at run time.
  llvm::SmallVector<Lead, 0> Leads;
  RuntimeChecks Checks;
  /// Cuts come before any step that has an effect.
  std::vector<Step> Steps;
  std::vector<Recurrence> Recurrences;
  /// Inner loops in which each lane starts this many iterations after the one
  /// before it, so that the lanes form a wavefront.
  llvm::SmallMapVector<const llvm::Loop *, int64_t, 1> Skews;
  /// Loads and divisions that run ahead of an exit or of a change, and end the
  /// strip where they would fault.
  llvm::SmallPtrSet<const llvm::Instruction *, 2> Speculated;
  /// Indirect loads in inner loops, each with a store that it is taken to miss.
  llvm::SmallVector<const AccessPair *, 0> Watched;
  /// Stores that an inner loop keeps making to one place, and that wait for its
  /// end. The sum of a matrix product then stays in a vector register.
  llvm::SmallPtrSet<const llvm::Instruction *, 2> SunkStores;

  /// For a load, an earlier one whose value it takes. For a store, an earlier
  /// one that is Deferred, and which it makes too.
  llvm::DenseMap<const llvm::Instruction *, llvm::Instruction *> SharesWith;
  llvm::SmallPtrSet<const llvm::Instruction *, 2> Deferred;
  /// Loads that are made for both arms of the branch that ends this block.
  llvm::DenseMap<const llvm::Instruction *, llvm::BasicBlock *> Widened;

  /// Inductions, and values used after the loop, that have a closed form.
  llvm::DenseMap<const llvm::Value *, Polynomial> ClosedForms;
  /// The other values that the code after the loop takes from the last strip.
  llvm::SmallVector<llvm::Instruction *> Results;
  /// The instructions that are needed. Address arithmetic is not.
  llvm::SmallPtrSet<const llvm::Instruction *, 32> Live;
  /// Those whose values may differ between lanes.
  llvm::SmallPtrSet<const llvm::Value *, 32> Varying;
  /// For an inner loop, the guard before its preheader, if that turns away just
  /// the lanes whose count is not positive.
  llvm::SmallDenseMap<const llvm::Loop *, llvm::BasicBlock *, 1> CountGuards;

  /// For the report: what was done, and what keeps the Serial steps serial.
  std::vector<std::string> Transformations;
  std::vector<Obstacle> Obstacles;

  llvm::Loop &root() const { return Nest.root(); }
  /// Whether the strips can end other than by the loop's count. They then stop
  /// short of the last iteration, which the original loop runs.
  bool isSearch() const;
  bool has(Step::KindType Kind) const;
  bool has(Recurrence::KindType Kind) const;
  /// Whether the data may cut most strips so short that scalar code is faster.
  bool mayGiveUp() const {
    return has(Step::CutAtConflict) || has(Step::CutAtChange);
  }
  /// Whether \p I runs one lane at a time.
  bool isSerial(llvm::Instruction &I) const;
  /// Whether it rests on a remedy of Strategy::Shorten.
  bool shortensStrips(unsigned MachineLength) const;
  /// The closed form of \p V if it is an induction, or null.
  const Polynomial *inductionOf(const llvm::Value *V) const;
  /// The recurrence whose current value is \p V, or null.
  const Recurrence *recurrenceOf(const llvm::Value *V) const;
  /// For a last value or a companion, the one invariant or induction that it is
  /// ever given, if so. It then follows from the iteration that wrote last.
  llvm::Value *closedUpdateOf(const Recurrence &R) const;
  /// Whether \p R is a companion that is given just what its extreme is.
  bool mirrorsKey(const Recurrence &R) const;
  /// Whether \p I is a sunk store of a value from inside its loop. One from
  /// outside may be computed only after that loop has run.
  bool storesLoopResult(const llvm::Instruction &I) const;
  /// The block whose lanes run \p I. For a sunk store, its loop's preheader.
  llvm::BasicBlock &blockOf(llvm::Instruction &I) const;
  /// Whether the access \p I is left to another one.
  bool isMadeElsewhere(const llvm::Instruction &I) const;
  /// \p A and the deferred stores that it makes, the latest first.
  llvm::SmallVector<const Access *, 2> partsOf(const Access &A) const;
  /// The operation of the root's body that \p I is, or is part of.
  Operation operationOf(llvm::Instruction &I) const;
  /// The values of the nest from which \p I is computed.
  llvm::SmallVector<llvm::Instruction *> inputsOf(llvm::Instruction &I) const;
  /// Those that give \p P its value, and decide which lanes run \p BB.
  llvm::SmallVector<llvm::Instruction *>
  inputsOf(const Polynomial &P, const llvm::BasicBlock &BB) const;

  bool variesByLane(SymbolID S) const;
  bool variesByLane(const Polynomial &P) const;
  /// Whether some lanes may run \p BB in an iteration of its loop, and some
  /// not.
  bool isMasked(const llvm::BasicBlock &BB) const;
  LaneShape shapeOf(const Access &A) const;
  /// Where the accesses of \p Pair meet, if that can be worked out in scalars.
  std::optional<Meeting> findMeeting(const AccessPair &Pair) const;
  /// Whether the skew of \p Inner does more than align a triangle.
  bool isWavefront(const llvm::Loop &Inner) const;
  Lockstep lockstepOf(const llvm::Loop &Inner) const;
  /// The block whose lanes go into \p Inner.
  llvm::BasicBlock &entryOf(const llvm::Loop &Inner) const;
};

/// Whether \p I may trap or has an effect, and so needs its lanes' mask.
bool needsMask(const llvm::Instruction &I);

/// What a switch or a conditional branch tests.
llvm::Value *getBranchCondition(llvm::Instruction &Terminator);

/// The bytes between two lanes' copies of the private array \p Array.
int64_t getPrivateStride(const llvm::AllocaInst &Array);

inline constexpr llvm::StringLiteral ReassociationAdvice =
    "compile with -ffast-math, which lets the operations be regrouped and "
    "changes their rounding";

/// What to do about a cycle of dependences that reordering does not remove.
enum class Strategy : uint8_t {
  /// As Shorten, with the loops of findTriangles skewed from the start.
  Align,
  /// Keep strips shorter than its distance, or skew, where that is possible.
  Shorten,
  /// Leave it to a Serial step.
  Distribute,
  /// As Shorten, and take a value that seldom changes to be steady.
  Speculate,
};

/// The inner loops that are one iteration shorter in each lane than in the one
/// before. Skewed by one, all lanes reach the same column together.
llvm::SmallVector<llvm::Loop *, 1> findTriangles(const NestModel &Nest);

llvm::Expected<std::unique_ptr<StripPlan>>
planStrips(const NestModel &Nest, llvm::ArrayRef<AccessPair> Pairs,
           const SourceNames &Names, unsigned MaxLength, Strategy How);

} // namespace vmcc

#endif
