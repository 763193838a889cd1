// Makes a row that a nest names by a fixed subscript part of its table again.

#ifndef VMCC_LIB_OFFLOAD_FIXEDROWS_H
#define VMCC_LIB_OFFLOAD_FIXEDROWS_H

#include "Mapping.h"

namespace vmcc::offload {

/// Changes the nest for as long as it lives, unless it is told to keep the
/// changes. They leave the control flow, and every value, as it was.
class FixedRows {
public:
  FixedRows(llvm::Loop &Root, FunctionAnalyses &Analyses,
            const SourceNames &Names);
  FixedRows(const FixedRows &) = delete;
  FixedRows &operator=(const FixedRows &) = delete;
  ~FixedRows();

  void keep() { Originals.clear(); }

private:
  void reload(llvm::Instruction &Access, llvm::LoadInst &Slot);

  /// Each changed address, and what it was.
  llvm::SmallVector<std::pair<llvm::Use *, llvm::Value *>> Originals;
};

} // namespace vmcc::offload

#endif
