// Gives a place in memory to the scalars that a loop hands to the loops inside
// it, so that they can be privatized like arrays.

#ifndef VMCC_LIB_OFFLOAD_SCALARHOMES_H
#define VMCC_LIB_OFFLOAD_SCALARHOMES_H

#include "vmcc/Analysis/NestModel.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace vmcc::offload {

class Namer;

/// An array of one element that stands for a scalar.
struct Home {
  /// A total has the last two (TotalHomes.h).
  enum KindType : uint8_t { Scalar, Part, Whole } Kind;
  /// That of the source's variable.
  llvm::StringRef Name;
};

llvm::AllocaInst *createHome(llvm::Instruction &Scalar, Home Purpose);
std::optional<Home> findHome(const llvm::Value &V);

/// Changes the nest for as long as it lives, as Reloads does.
class ScalarHomes {
public:
  /// \p Nest describes the nest as it is before.
  ScalarHomes(const NestModel &Nest, const Namer &Names);
  ScalarHomes(const ScalarHomes &) = delete;
  ScalarHomes &operator=(const ScalarHomes &) = delete;
  ~ScalarHomes();

  bool empty() const { return Reloads.empty(); }
  void keep() { Reloads.clear(); }

private:
  /// Each follows the store of its scalar.
  llvm::SmallVector<llvm::LoadInst *> Reloads;
};

} // namespace vmcc::offload

#endif
