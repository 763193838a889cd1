// The vector IR that the code generator accepts.

#ifndef VMCC_LIB_TARGET_VMIPS_VMIPSCHECKVECTORS_H
#define VMCC_LIB_TARGET_VMIPS_VMIPSCHECKVECTORS_H

#include <optional>
#include <string>

namespace llvm {

class Instruction;
class Value;

namespace VMIPS {

bool isMask(const Value *V);

/// Whether \p I has a scalable operand or result. Fixed vectors are no concern:
/// LLVM splits them into scalars.
bool usesVectors(const Instruction &I);

/// What cannot be compiled in \p I, which usesVectors, as a noun phrase.
std::optional<std::string> checkVectorInstruction(const Instruction &I);

} // namespace VMIPS
} // namespace llvm

#endif
