// The parts that printf's and scanf's conversion specifications share.

#ifndef VMCC_LIB_SIMULATOR_LIBRARY_CONVERSION_H
#define VMCC_LIB_SIMULATOR_LIBRARY_CONVERSION_H

#include "Library/Call.h"

namespace vmcc::sim {

/// The widest field and the greatest precision that a format may ask for.
inline constexpr unsigned MaxFieldWidth = 1 << 24;

/// A length modifier, such as the `hh` of `%hhd`.
struct LengthModifier {
  static LengthModifier consume(llvm::StringRef &Format);

  unsigned IntegerSize = sizeof(int);
  bool IsLong = false;
  bool IsLongDouble = false;
};

/// Consumes a decimal number; one too large for a field comes back as such.
std::optional<int64_t> consumeCount(llvm::StringRef &Format);

/// The guest's strtold.
Quad parseQuad(const char *Text, char **Rest);

/// Stores the low \p Size bytes of \p Value.
void storeInteger(Memory &Mem, Address Addr, unsigned Size, uint64_t Value);

/// Ends the run, for the conversion that stands from the start of \p Begin to
/// the start of \p Rest.
void rejectConversion(Process &P, llvm::StringRef Begin, llvm::StringRef Rest,
                      const llvm::Twine &Problem);

} // namespace vmcc::sim

#endif
