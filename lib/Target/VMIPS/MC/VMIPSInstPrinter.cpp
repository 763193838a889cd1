// Prints operands, with each constant in the fewest digits that keep its bits.

#include "MC/VMIPSInstPrinter.h"

#include "MC/VMIPSMCTargetDesc.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/raw_ostream.h"

#include <charconv>

using namespace llvm;

#include "VMIPSGenAsmWriter.inc"

void VMIPSInstPrinter::printInst(const MCInst *MI, uint64_t Address, StringRef,
                                 const MCSubtargetInfo &, raw_ostream &OS) {
  SmallString<64> Text;
  raw_svector_ostream TextStream(Text);
  printInstruction(MI, Address, TextStream);
  OS << Text.str().ltrim();
}

void VMIPSInstPrinter::printRegName(raw_ostream &OS, MCRegister Reg) {
  OS << getRegisterName(Reg);
}

void VMIPSInstPrinter::printOperand(const MCInst *MI, unsigned Index,
                                    raw_ostream &OS) {
  const MCOperand &Operand = MI->getOperand(Index);
  if (Operand.isReg())
    printRegName(OS, Operand.getReg());
  else if (Operand.isImm())
    OS << Operand.getImm();
  else
    MAI.printExpr(OS, *Operand.getExpr());
}

void VMIPSInstPrinter::printImmediate(const MCInst *MI, unsigned Index,
                                      raw_ostream &OS) {
  OS << '#';
  printOperand(MI, Index, OS);
}

template <typename T> static std::string getShortestDecimal(T Value) {
  char Buffer[32];
  return {Buffer, std::to_chars(Buffer, std::end(Buffer), Value).ptr};
}

void VMIPSInstPrinter::printFloatImmediate(const MCInst *MI, unsigned Index,
                                           raw_ostream &OS) {
  const MCOperand &Operand = MI->getOperand(Index);
  std::string Text =
      Operand.isSFPImm()
          ? getShortestDecimal(bit_cast<float>(Operand.getSFPImm()))
          : getShortestDecimal(bit_cast<double>(Operand.getDFPImm()));
  OS << '#' << Text;
  if (Text.find_first_of(".e") == std::string::npos)
    OS << ".0";
}

void VMIPSInstPrinter::printMaskResult(const MCInst *MI, unsigned Index,
                                       raw_ostream &OS) {
  MCRegister Reg = MI->getOperand(Index).getReg();
  if (Reg != VMIPS::VM)
    OS << getRegisterName(Reg) << ',';
}
