// Runs a VMIPS program and times it. Library: vmccSimulator.

#ifndef VMCC_SIMULATOR_SIMULATOR_H
#define VMCC_SIMULATOR_SIMULATOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vmcc::sim {

/// A part of a run: the cycles from Begin up to, but not including, End.
struct Window {
  uint64_t Begin = 0;
  uint64_t End = UINT64_MAX;
  /// If not empty, only this function's instructions.
  std::string Function = {};
};

/// The options of vmips-sim, which docs/simulator.md describes.
struct RunOptions {
  std::string MachineFile;
  std::vector<std::string> MachineSettings;

  bool CheckMemory = false;
  uint64_t MaxCycles = UINT64_MAX;
  uint64_t MemoryLimit = uint64_t(2) << 30;
  std::optional<uint64_t> StackLimit;
  std::string Directory;
  /// Each is `NAME=VALUE`.
  std::vector<std::string> Environment;
  std::vector<std::string> Registers;

  bool PrintStatistics = false;
  std::vector<std::string> StatisticsFiles;
  std::optional<Window> Trace;
  std::optional<Window> Timeline;
  std::string PerfettoFile;
  Window PerfettoWindow;
  std::vector<std::string> Dumps;
};

/// Runs the executable or listing at \p Path on this process's standard
/// streams, and returns its exit status. \p Arguments leaves out the program's
/// name. Errors and faults are printed to standard error.
int runProgram(llvm::StringRef Path, llvm::ArrayRef<std::string> Arguments,
               const RunOptions &Options = {});

/// Whether \p Name is in the C library, which is linked as a program loads.
bool isLibrarySymbol(llvm::StringRef Name);

} // namespace vmcc::sim

#endif
