// The part of a nest that some of its effects need.

#ifndef VMCC_LIB_OFFLOAD_SLICE_H
#define VMCC_LIB_OFFLOAD_SLICE_H

#include "vmcc/Analysis/NestModel.h"

namespace vmcc::offload {

/// The instructions that the effects depend on through values, through
/// branches, and through private arrays.
class Slice {
public:
  Slice(const NestModel &Nest, llvm::ArrayRef<llvm::Instruction *> Effects);

  /// What decides whether \p Accesses happen, and where; and \p Effects.
  static Slice ofAddresses(const NestModel &Nest,
                           llvm::ArrayRef<llvm::Instruction *> Accesses,
                           llvm::ArrayRef<llvm::Instruction *> Effects = {});

  bool contains(const llvm::Instruction *I) const {
    return Members.contains(const_cast<llvm::Instruction *>(I));
  }
  bool contains(const llvm::Loop &L) const;
  llvm::ArrayRef<llvm::Instruction *> members() const {
    return Members.getArrayRef();
  }

private:
  void close(const NestModel &Nest);
  void add(const NestModel &Nest, llvm::Value *V);
  void addInputs(const NestModel &Nest, llvm::Instruction &I);
  void addControl(const NestModel &Nest, const llvm::BasicBlock &BB);

  llvm::SetVector<llvm::Instruction *> Members;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> Blocks;
};

} // namespace vmcc::offload

#endif
