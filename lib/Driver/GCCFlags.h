// What the flags and file names that gcc and Clang know mean to vmcc.

#ifndef VMCC_LIB_DRIVER_GCCFLAGS_H
#define VMCC_LIB_DRIVER_GCCFLAGS_H

#include "vmcc/Driver/Options.h"

#include "llvm/Option/Arg.h"

namespace vmcc {

/// Where a flag goes that the driver itself has no use for.
struct FlagUse {
  bool ForFrontend = true;
  /// Whether the front end gets it only when it compiles for the host.
  bool IsHostOnly = false;
  bool ForLink = false;
};
FlagUse classifyFlag(const llvm::opt::Option &O);

/// What to do in place of \p O, if vmcc cannot honour it.
std::optional<llvm::StringRef> findSubstitute(const llvm::opt::Option &O);

/// The level, from 0 to 3, of one of the -O flags.
unsigned getOptLevel(const llvm::opt::Arg &A);

/// Notes \p A in \p Report, or returns false if it is not about remarks.
bool takeRemarkFlag(const llvm::opt::Arg &A, ReportOptions &Report);

/// Takes \p Flag, which Clang does not know, if it asks for gcc's remarks or
/// only tunes gcc's optimizer.
bool takeFlagOfGCCAlone(llvm::StringRef Flag, ReportOptions &Report);

/// The file \p Name as an input. \p Language is that of -x, or empty.
llvm::Expected<Input> classifyInput(llvm::StringRef Name,
                                    const std::string &Language);

} // namespace vmcc

#endif
