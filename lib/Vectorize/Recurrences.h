// The vector forms of the scalars that cross iterations.

#ifndef VMCC_LIB_VECTORIZE_RECURRENCES_H
#define VMCC_LIB_VECTORIZE_RECURRENCES_H

#include "BodyEmitter.h"

namespace vmcc {

/// What one strip hands to the next for a recurrence.
struct RecurrenceState {
  /// The scalar itself or, for a privatizable one, each lane's own.
  llvm::Value *Value = nullptr;
  /// Where it matters which lane wrote last: the first iteration of the strip
  /// in which each did, or -1.
  llvm::Value *Stamp = nullptr;
};

class RecurrenceEmitter {
public:
  /// \p Start is the value before the first iteration.
  RecurrenceEmitter(EmitContext &Context, const Recurrence &R,
                    llvm::Value *Start)
      : Context(Context), B(Context.B), R(R), Start(Start) {}

  const Recurrence &recurrence() const { return R; }

  RecurrenceState begin();
  /// Gives \p Body the value that each lane starts its iteration with.
  void enter(BodyEmitter &Body, RecurrenceState State);
  /// The state of a privatizable one after the strip that began at \p First.
  RecurrenceState advance(BodyEmitter &Body, RecurrenceState State,
                          llvm::Value *First);
  /// The scalar after the last strip. \p Key is the state of the Extreme that a
  /// Companion follows, and \p KeyRecurrence that Extreme.
  llvm::Value *finish(RecurrenceState State, RecurrenceState Key,
                      const Recurrence &KeyRecurrence);

private:
  llvm::Value *findUpdatedLanes(BodyEmitter &Body);
  llvm::Value *reduceInOrder(BodyEmitter &Body, llvm::Value *Before);
  llvm::Value *fillForward(BodyEmitter &Body, llvm::Value *Before);
  bool tiesMatter() const;
  llvm::Value *findBest(RecurrenceState State, const Recurrence &Of,
                        llvm::Value *Candidates);
  llvm::Value *findWinner(RecurrenceState State, const Recurrence &Of);

  // Scans.cpp
  class Scanner;
  llvm::Value *scan(BodyEmitter &Body, llvm::Value *Before);

  EmitContext &Context;
  VectorBuilder &B;
  const Recurrence &R;
  llvm::Value *Start;
};

/// Makes the choices that lead to the next value of \p R, with what \p Leaf
/// gives in place of each value that they choose from.
llvm::Value *chooseOutcome(const Recurrence &R, BodyEmitter &Body,
                           BodyEmitter::ValueFn Leaf);

} // namespace vmcc

#endif
