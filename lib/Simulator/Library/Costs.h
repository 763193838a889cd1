// What a call that the host serves costs, in simulated cycles. Each figure is
// an estimate of plain scalar code on the default machine, where a load takes
// 12 cycles and a floating-point operation 6 or 7. docs/simulator.md has the
// same table.

#ifndef VMCC_LIB_SIMULATOR_LIBRARY_COSTS_H
#define VMCC_LIB_SIMULATOR_LIBRARY_COSTS_H

namespace vmcc::sim::cost {

/// A few integer instructions: abs, fabs, __errno_location.
inline constexpr unsigned Trivial = 5;
/// A few loads or floating-point operations: rand, floor, putchar, strlen.
inline constexpr unsigned Short = 30;
/// malloc, free, strtol, printf, sqrt, long double sums, __int128 division.
inline constexpr unsigned Medium = 80;
/// A polynomial after range reduction: exp, log, sin.
inline constexpr unsigned Elementary = 150;
/// Two or three of those: pow, erf, strtod, and each conversion of printf.
inline constexpr unsigned Long = 300;
/// The same functions of a long double, all in software.
inline constexpr unsigned QuadFactor = 20;
/// A request to the operating system: fopen, fflush, remove.
inline constexpr unsigned System = 1000;
/// Added for each byte that a call reads or writes.
inline constexpr unsigned PerByte = 2;
/// Added instead for each 8 bytes that calloc clears or realloc moves.
inline constexpr unsigned PerWordCopied = 2;

/// A vector math routine does the scalar one's operations a convoy at a time:
/// it starts up in the scalar routine's time, and then takes one chime for
/// each this many cycles of that time.
inline constexpr unsigned ScalarCyclesPerChime = 10;

} // namespace vmcc::sim::cost

#endif
