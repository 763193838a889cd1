// Each unit's copies and start-up, from the machine's parameters.

#include "vmcc/Machine/Machine.h"

#include "llvm/Support/ErrorHandling.h"

using namespace vmcc;

/// The book gives no figure for the integer and logical units.
static constexpr unsigned SimpleUnitStartup = 2;

unsigned Machine::unitCount(Unit U) const {
  switch (U) {
  case Unit::Memory:
    return MemoryPipes;
  case Unit::Add:
    return AddUnits;
  case Unit::Multiply:
    return MultiplyUnits;
  case Unit::Divide:
  case Unit::Integer:
  case Unit::Logical:
    return 1;
  }
  llvm_unreachable("unknown unit");
}

unsigned Machine::startup(Unit U, bool IsStore) const {
  switch (U) {
  case Unit::Memory:
    return IsStore ? StartupStore : StartupLoad;
  case Unit::Add:
    return StartupAdd;
  case Unit::Multiply:
    return StartupMultiply;
  case Unit::Divide:
    return StartupDivide;
  case Unit::Integer:
  case Unit::Logical:
    return SimpleUnitStartup;
  }
  llvm_unreachable("unknown unit");
}
