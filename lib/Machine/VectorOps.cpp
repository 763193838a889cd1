// The names of the vector operations, and the math functions that have one.

#include "vmcc/Machine/VectorOps.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace vmcc;

/// Indexed by VectorOp.
static constexpr StringLiteral Prefixes[] = {
    "vmcc.countones.",       "vmcc.countonesbelow.", "vmcc.slideup.",
    "vmcc.compress.",        "vmcc.conflict.",       "vmcc.math.",
    "vmcc.gatheruntilfault."};

StringRef vmcc::getVectorOpPrefix(VectorOp Op) {
  return Prefixes[static_cast<unsigned>(Op)];
}

std::optional<VectorOp> vmcc::identifyVectorOp(StringRef Name) {
  for (auto [Index, Prefix] : enumerate(Prefixes))
    if (Name.starts_with(Prefix))
      return static_cast<VectorOp>(Index);
  return std::nullopt;
}

bool vmcc::hasVectorMathFunction(StringRef Name) {
  static constexpr StringLiteral Functions[] = {
      "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh",
      "cbrt", "cos",   "cosh", "erf",   "erfc", "exp",   "exp10",
      "exp2", "expm1", "fmod", "hypot", "log",  "log10", "log1p",
      "log2", "pow",   "sin",  "sinh",  "tan",  "tanh"};
  return is_contained(Functions, Name) ||
         (Name.consume_back("f") && is_contained(Functions, Name));
}
