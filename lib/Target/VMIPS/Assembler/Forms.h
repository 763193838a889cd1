// The ways in which an instruction can be written: the instruction table's own,
// and those of the book's other editions and of lecture notes.

#ifndef VMCC_TARGET_VMIPS_ASSEMBLER_FORMS_H
#define VMCC_TARGET_VMIPS_ASSEMBLER_FORMS_H

#include "vmcc/Target/VMIPS/InstructionTable.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace vmcc::vmips {

struct Form {
  Opcode Code;
  /// For each of the table's operands, the digit of the written operand that
  /// fills it, or '_' where it is zero.
  llvm::StringRef Sources = "0123";
  /// Whether the written constant is negated, as by SUBI.
  bool Negates = false;

  const InstructionInfo &info() const { return getInfo(Code); }
  /// The position in the table's row of each written operand.
  llvm::SmallVector<unsigned, MaxOperands> getWrittenOrder() const;
  /// The operands as this form writes them, such as "Vd,Fs,Va".
  std::string getSyntax() const;

  bool operator==(const Form &) const = default;
};

/// By mnemonic in upper case, with the table's own forms first.
using FormTable = llvm::StringMap<llvm::SmallVector<Form, 2>>;

const FormTable &getStrictForms();
const FormTable &getListingForms();

} // namespace vmcc::vmips

#endif
