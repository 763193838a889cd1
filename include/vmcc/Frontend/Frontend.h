// Runs Clang in this process. Each command is one for Clang's driver, without
// the program's name, that names a single input. Clang prints the diagnostics.

#ifndef VMCC_FRONTEND_FRONTEND_H
#define VMCC_FRONTEND_FRONTEND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace vmcc {

/// Translates C to IR that no pass has touched, or returns null after an error.
/// The module has full debug information, the notes of Report/SourceNotes.h,
/// and what pragmas say of its loops in those of Support/LoopAttributes.h.
std::unique_ptr<llvm::Module> translateToIR(llvm::ArrayRef<std::string> Command,
                                            llvm::LLVMContext &Context);

/// Carries out a command that makes no code, such as one with -E. Returns
/// whether it succeeded. Its text goes to \p Output, if there is one, while a
/// dependency file is still named as \p Command says.
bool runFrontend(llvm::ArrayRef<std::string> Command,
                 std::optional<llvm::StringRef> Output = {});

} // namespace vmcc

#endif
