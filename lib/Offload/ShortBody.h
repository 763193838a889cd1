// The body of a kernel that only memory bounds, in a form that is easy to take
// apart.

#ifndef VMCC_LIB_OFFLOAD_SHORTBODY_H
#define VMCC_LIB_OFFLOAD_SHORTBODY_H

#include "Piece.h"
#include "Subscripts.h"
#include "vmcc/Offload/DeviceProgram.h"

namespace vmcc::offload {

/// Works on a copy of the body, whose loops are unrolled.
class ShortBody {
public:
  /// Whether \p Body is short even with its loops unrolled, as nvcc will have
  /// them.
  static bool isShort(llvm::Function &Body, llvm::FunctionAnalysisManager &FAM);
  ShortBody(const Launcher &Owner, const Kernel &K,
            llvm::FunctionAnalysisManager &FAM);

  llvm::MutableArrayRef<llvm::Argument> counters() const {
    return {Whole.code().getArg(Owner.Parameters.size()), K.Axes.size()};
  }
  bool alwaysRuns(const llvm::Instruction &I) const;
  /// Whether it has no loop left, and no private array.
  bool isStraight() const;
  /// A new copy, whose own arguments are \p Pointers pointers.
  std::unique_ptr<Piece> copy(size_t Pointers) const;

  const Launcher &Owner;
  const Kernel &K;
  llvm::FunctionAnalysisManager &FAM;
  Piece Whole;
  /// The loads and stores, other than those of totals, as they may follow one
  /// another.
  llvm::SmallVector<llvm::Instruction *> Accesses;
};

/// An axis along which \p Access is adjacent, if it is not along \p Across.
std::optional<unsigned>
findTransposedAxis(llvm::Instruction &Access,
                   llvm::MutableArrayRef<llvm::Argument> Counters,
                   unsigned Across, Subscripts &Addresses);

/// Each finds nothing if the body does not suit it.
std::optional<Packs> splitForPacks(const ShortBody &Body);
std::optional<Transposition> splitTransposition(const ShortBody &Body);

} // namespace vmcc::offload

#endif
