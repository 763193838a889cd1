// The generated table, and the properties that follow from a row.

#include "vmcc/Target/VMIPS/InstructionTable.h"

#include "llvm/ADT/STLExtras.h"

namespace vmcc::vmips {
using llvm::ArrayRef;
#define GET_Instructions_IMPL
#include "vmcc/Target/VMIPS/InstructionTable.inc"
} // namespace vmcc::vmips

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

ArrayRef<InstructionInfo> vmips::instructions() { return Instructions; }

const InstructionInfo &vmips::getInfo(Opcode Code) {
  return *lookupInstruction(Code);
}

bool InstructionInfo::hasOperand(OperandKind Kind) const {
  return any_of(operands(), [&](OperandInfo O) { return O.Kind == Kind; });
}

bool InstructionInfo::isReduction() const {
  return IsVector && NumOperands == 3 && Operands[0].Use == Access::Write &&
         (Operands[0].Kind == OperandKind::Integer ||
          Operands[0].Kind == OperandKind::Float);
}

unsigned vmips::sizeInBytes(ElementType Type) {
  static constexpr unsigned Sizes[] = {1, 2, 4, 8, 4, 8};
  return Sizes[static_cast<unsigned>(Type)];
}
