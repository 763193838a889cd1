// A machine as users spell it: `--set KEY=VALUE`, `--machine FILE.yaml` and the
// `.machine` directive. One table of keys serves all three, and printing.

#ifndef VMCC_MACHINE_MACHINEKEYS_H
#define VMCC_MACHINE_MACHINEKEYS_H

#include "vmcc/Machine/Machine.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace vmcc {

/// Sets one key. A refusal lists the valid keys, or the key's valid values.
llvm::Error setMachineKey(Machine &M, llvm::StringRef Key,
                          llvm::StringRef Value);

/// Applies `KEY=VALUE`, or several of them separated by commas.
llvm::Error applyMachineSettings(Machine &M, llvm::StringRef Settings);

/// Applies the YAML mapping in the file at \p Path.
llvm::Error applyMachineFile(Machine &M, llvm::StringRef Path);

/// \p Base changed by the command line: first by the `--machine` file, unless
/// \p File is empty, and then by each `--set`.
llvm::Expected<Machine> configureMachine(Machine Base, llvm::StringRef File,
                                         llvm::ArrayRef<std::string> Settings);

/// `mvl=64, lanes=1, ...` with every key: the operand of `.machine`.
std::string formatMachine(const Machine &M);

/// A table of the keys, with their meanings, valid values and defaults.
void printMachineKeys(llvm::raw_ostream &OS);

} // namespace vmcc

#endif
