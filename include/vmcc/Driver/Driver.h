// The whole of vmcc, as one call.

#ifndef VMCC_DRIVER_DRIVER_H
#define VMCC_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace vmcc {

/// Does what \p Arguments ask, and returns the exit status. \p Executable is
/// the real path of vmcc.
int runDriver(llvm::StringRef Executable,
              llvm::ArrayRef<const char *> Arguments);

} // namespace vmcc

#endif
