// A copy of a kernel's body, to be cut down to one part of its work.

#ifndef VMCC_LIB_OFFLOAD_PIECE_H
#define VMCC_LIB_OFFLOAD_PIECE_H

#include "vmcc/Offload/SimplifyKernel.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace vmcc::offload {

/// Erases the function again unless it is released.
class Piece {
public:
  /// It has the arguments of \p Body, and then one for each of \p Own.
  Piece(llvm::Function &Body, llvm::ArrayRef<llvm::Type *> Own,
        llvm::FunctionAnalysisManager &FAM);
  ~Piece();
  Piece(const Piece &) = delete;
  Piece &operator=(const Piece &) = delete;

  llvm::Function &code() const { return *Code; }
  template <typename T> T *copyOf(T *V) const {
    llvm::Value *Copy = Copies.lookup(V);
    return Copy ? llvm::cast<T>(Copy) : V;
  }
  llvm::Argument *own(unsigned Index) const {
    return Code->getArg(Inherited + Index);
  }

  /// Erases the updates of memory, other than those of private arrays and those
  /// that \p Stays picks.
  void eraseEffects(
      llvm::function_ref<bool(const llvm::Instruction &)> Stays = nullptr);
  /// For a running value that is now only a part of the source's: it may
  /// overflow where the source's does not.
  static void allowOverflow(llvm::Instruction &Sum);

  /// Gives it a new entry, which only returns. The result is that return.
  llvm::Instruction *startAfresh();
  /// Moves \p V to the end of the entry, after all that it is computed from.
  llvm::Value *hoist(llvm::Value *V);
  /// Stores the copies of \p Values, where they are made, through the own
  /// arguments from \p First on.
  void handOut(llvm::ArrayRef<llvm::Instruction *> Values, unsigned First);
  /// Loads them from there instead of making them.
  void takeIn(llvm::ArrayRef<llvm::Instruction *> Values, unsigned First);
  /// Whether a load may see what the point has stored before, outside loops.
  /// With \p Until, only the blocks that can lead there count.
  bool readsEarlierStore(const llvm::BasicBlock *Until = nullptr) const;
  /// Whether it is harmless for any arguments, and could run on the host too.
  bool onlyComputes() const;

  /// Drops what is no longer needed. copyOf may not be used afterwards.
  llvm::Function &simplify();
  llvm::Function *release() { return std::exchange(Code, nullptr); }

private:
  llvm::Function *Code;
  unsigned Inherited;
  llvm::ValueToValueMapTy Copies;
  llvm::FunctionAnalysisManager &FAM;
};

/// An upper bound, with any padding.
template <typename Range> uint64_t sizeAsStruct(const Range &Members) {
  uint64_t Largest = 0;
  for (const llvm::Value *V : Members)
    Largest = std::max<uint64_t>(
        Largest, llvm::divideCeil(V->getType()->getScalarSizeInBits(), 8));
  return Largest * llvm::size(Members);
}

} // namespace vmcc::offload

#endif
