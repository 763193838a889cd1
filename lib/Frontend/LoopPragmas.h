// Carries loop pragmas from the preprocessor to the loops' metadata.

#ifndef VMCC_LIB_FRONTEND_LOOPPRAGMAS_H
#define VMCC_LIB_FRONTEND_LOOPPRAGMAS_H

#include "vmcc/Report/SourceNotes.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"

#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace vmcc {

/// What the pragmas before one loop say. Frontend.h defines each field.
struct LoopHints {
  bool IVDep = false;
  bool Reassociate = false;
  bool NoVector = false;
  /// 0 for no limit.
  unsigned SafeLength = 0;
  /// Before any statement: the loops around it promise nothing about it.
  bool IsSerial = false;
};

/// By the location of the statement's first token.
using LoopHintTable = llvm::DenseMap<clang::SourceLocation, LoopHints>;

/// Makes \p PP fill \p Table as it goes.
void watchLoopPragmas(clang::Preprocessor &PP, LoopHintTable &Table);

/// Adds \p Hints, and those of `#pragma clang loop`, to the loops' metadata.
void attachLoopHints(llvm::Module &M,
                     const std::map<SourcePosition, LoopHints> &Hints);

} // namespace vmcc

#endif
