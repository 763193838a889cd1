// Emits the operations of one strip as straight-line code: either for all lanes
// at once, or for the one lane that a lane loop has reached.
//
// A value that is the same in every lane stays a scalar. Branches become
// predicates, and a phi becomes a choice between its incoming values.
//
//   if (x[i] != 0)              m = x != 0
//     x[i] -= y[i];      =>     store(x - load(y, m), m)

#ifndef VMCC_LIB_VECTORIZE_BODYEMITTER_H
#define VMCC_LIB_VECTORIZE_BODYEMITTER_H

#include "VectorBuilder.h"

#include "vmcc/Plan/Expander.h"
#include "vmcc/Plan/StripPlan.h"

namespace vmcc {

/// What the emitters of one loop share.
struct EmitContext {
  const StripPlan &Plan;
  VectorBuilder &B;
  Expander &Expand;
  /// The LoopRecord that the code belongs to.
  unsigned RecordID;
  /// The arrays that hold each lane's copy of a private one.
  llvm::DenseMap<llvm::Value *, llvm::Value *> PrivateCopies{0};

  /// What a cut has already found of BodyEmitter::findLongestRun.
  llvm::DenseMap<const llvm::Loop *, llvm::Value *> LongestRuns{0};
  /// What each steady value is in the first lane, and after its cut in the next
  /// strip.
  llvm::DenseMap<const Recurrence *, llvm::Value *> SteadyValues{0};
  /// Stack slots for the lanes in which a watched load has met a store, and for
  /// whether any has where one test serves all lanes.
  llvm::Value *OverlappingLanes = nullptr;
  llvm::Value *AnyOverlap = nullptr;

  /// Gives what is emitted next \p Location, marked with RecordID.
  void locate(const llvm::DebugLoc &Location) const;
};

/// A lane runs when Uniform is true and its bit of Mask is set. Null is true.
struct Predicate {
  llvm::Value *Uniform = nullptr;
  llvm::Value *Mask = nullptr;

  bool operator==(const Predicate &) const = default;
};

class BodyEmitter {
public:
  using ValueFn = llvm::function_ref<llvm::Value *(llvm::Value *)>;

  enum Extent : uint8_t { WholeStrip, OneIteration };

  /// For the strip that begins with iteration \p First, or for that alone.
  BodyEmitter(EmitContext &Context, llvm::Value *First, Extent Covers);
  /// For lane \p Lane of \p Strip.
  BodyEmitter(BodyEmitter &Strip, llvm::Value *Lane);
  /// For \p BB alone, and for those lanes of \p Strip that \p Lanes lists.
  BodyEmitter(BodyEmitter &Strip, llvm::BasicBlock &BB, llvm::Value *Lanes);

  void emit(Operation Op);
  /// What stands for \p V of the original loop.
  llvm::Value *get(llvm::Value *V);
  void set(llvm::Value *V, llvm::Value *New) { Values[V] = New; }
  const llvm::DenseMap<llvm::Value *, llvm::Value *> &values() const {
    return Values;
  }
  /// Supplies the values that no operation of this emitter has made.
  std::function<llvm::Value *(llvm::Value *)> Fetch;

  /// The lanes that run \p BB, or go from it to \p To, as one i1 or mask.
  llvm::Value *lanesIn(llvm::BasicBlock &BB);
  llvm::Value *lanesTaking(llvm::BasicBlock &BB, llvm::BasicBlock &To);
  /// Makes the choice of the select or phi \p Choice between what \p Arm gives
  /// for its alternatives.
  llvm::Value *choose(llvm::Instruction &Choice, ValueFn Arm);

  /// The value of type \p Ty that \p Form describes, in each lane.
  llvm::Value *evaluate(const Polynomial &Form, llvm::Type *Ty);
  /// The i64 value of \p P in each lane.
  llvm::Value *expand(const Polynomial &P);
  llvm::Value *expandInFirstLane(const Polynomial &P);

  /// How often each lane runs the counted loop \p Inner, if it enters it.
  llvm::Value *countIterations(llvm::Loop &Inner);
  /// The steps until the last lane leaves it; zero if none enters.
  llvm::Value *findLongestRun(llvm::Loop &Inner);
  /// Runs \p Body under a real branch; its results are poison if that fails.
  llvm::SmallVector<llvm::Value *>
  emitIf(llvm::Value *Condition,
         llvm::function_ref<llvm::SmallVector<llvm::Value *>()> Body);

  /// Clears, and later gives, whether a load of Plan.Watched has met its store.
  void beginWatching();
  llvm::Value *endWatching();

private:
  class InnerLoop;

  // Predicates.cpp
  Predicate predicateOf(llvm::BasicBlock &BB);
  Predicate predicateOfEdge(llvm::BasicBlock &From, llvm::BasicBlock &To);
  Predicate join(llvm::BasicBlock &BB);
  llvm::Value *conditionOfEdge(llvm::BasicBlock &From, llvm::BasicBlock &To);
  llvm::Value *flatten(Predicate P);
  bool isMerged(Predicate P, llvm::Value *Taken, llvm::Value *Otherwise) const;

  // BodyEmitter.cpp
  bool isForOneLane() const { return Lane != nullptr; }
  bool varies(const llvm::Value &V) const;
  llvm::Value *valueOf(SymbolID S, bool InEachLane);
  llvm::Value *baseOf(const Access &A);
  VectorAddress addressOf(const Access &A);
  void stopBeforeTrap(llvm::Instruction &Division, llvm::Value *Mask);
  void emitSharedStore(const Access &Last);
  void emitInstruction(llvm::Instruction &I);
  llvm::Value *valueStoredBy(llvm::Instruction &Store);
  llvm::Value *emitAccess(const Access &A, llvm::Value *Mask);
  llvm::Value *emitArithmetic(llvm::Instruction &I, llvm::Value *Mask);
  llvm::Value *emitCall(llvm::CallInst &Call,
                        llvm::MutableArrayRef<llvm::Value *> Arguments);

  // LaneCalls.cpp
  void emitScalarCall(llvm::CallInst &Call, Predicate Runs);
  llvm::SmallVector<llvm::Value *> callInEachLane(llvm::CallInst &Call,
                                                  llvm::Value *Mask);

  // Overlaps.cpp
  void watch(const Access &Load, VectorAddress Address, llvm::Value *Mask);

  // InnerLoops.cpp

  void emitLoop(llvm::Loop &L);

  EmitContext &Context;
  const StripPlan &Plan;
  VectorBuilder &B;
  llvm::Value *Lane = nullptr;
  llvm::Value *ListedLanes = nullptr;
  /// The iteration that the first lane has reached in each loop.
  llvm::DenseMap<const llvm::Loop *, llvm::Value *> Counters;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Values;
  llvm::DenseMap<llvm::BasicBlock *, Predicate> Predicates;
  /// Vectors that already hold another value in the lanes outside a predicate.
  llvm::DenseMap<llvm::Value *, std::pair<Predicate, llvm::Value *>> Merged;
};

} // namespace vmcc

#endif
