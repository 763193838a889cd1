// The names by which every report calls the units and the causes.

#ifndef VMCC_LIB_SIMULATOR_REPORTS_NAMES_H
#define VMCC_LIB_SIMULATOR_REPORTS_NAMES_H

#include "Event.h"

#include "vmcc/Machine/Machine.h"

#include "llvm/ADT/StringRef.h"

namespace vmcc::sim {

/// Indexed by Unit.
inline constexpr std::array<llvm::StringLiteral, NumUnits> UnitNames = {
    "memory", "add", "multiply", "divide", "integer", "logical"};

/// Indexed by Cause.
inline constexpr std::array<llvm::StringLiteral, NumCauses> CauseNames = {
    "unit_busy", "operand", "bank", "issue", "branch", "library", "drain"};

} // namespace vmcc::sim

#endif
