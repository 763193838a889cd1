// Spells each of LLVM's streamer calls as a line of docs/assembly.md.

#include "MC/VMIPSStreamer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace {

class VMIPSStreamer final : public MCStreamer {
public:
  VMIPSStreamer(MCContext &Context, std::unique_ptr<formatted_raw_ostream> Out,
                std::unique_ptr<MCInstPrinter> Printer)
      : MCStreamer(Context), Out(std::move(Out)), Printer(std::move(Printer)),
        MAI(*Context.getAsmInfo()) {
    Context.setUseNamesOnTempLabels(true);
  }

  bool hasRawTextSupport() const override { return true; }

  void emitRawTextImpl(StringRef Text) override {
    *Out << Text.rtrim('\n') << '\n';
  }

  void emitRawComment(const Twine &Text, bool Indented) override {
    *Out << (Indented ? Indent : "") << "; " << Text << '\n';
  }

  void addBlankLine() override { *Out << '\n'; }

  void changeSection(MCSection *Section, uint32_t Subsection) override {
    MCStreamer::changeSection(Section, Subsection);
    PendingSection = Section;
  }

  void emitLabel(MCSymbol *Symbol, SMLoc Loc) override {
    MCStreamer::emitLabel(Symbol, Loc);
    enterSection();
    *Out << spell(*Symbol) << ":\n";
  }

  void emitInstruction(const MCInst &Inst,
                       const MCSubtargetInfo &STI) override {
    SmallString<64> Text;
    raw_svector_ostream TextStream(Text);
    Printer->printInst(&Inst, 0, "", STI, TextStream);
    auto [Mnemonic, Operands] = Text.str().split('\t');
    emitLine(Mnemonic, Operands);
  }

  bool emitSymbolAttribute(MCSymbol *Symbol, MCSymbolAttr Attribute) override;

  void emitAssignment(MCSymbol *Symbol, const MCExpr *Value) override {
    emitLine(".set", spell(*Symbol) + ", " + spell(*Value));
  }

  void emitELFSize(MCSymbol *Symbol, const MCExpr *Size) override {
    emitLine(".size", spell(*Symbol) + ", " + spell(*Size));
  }

  void emitCommonSymbol(MCSymbol *Symbol, uint64_t Size,
                        Align Alignment) override {
    emitLine(".comm", spell(*Symbol) + ", " + Twine(Size) + ", " +
                          Twine(Alignment.value()));
  }

  void emitValueToAlignment(Align Alignment, int64_t, uint8_t,
                            unsigned) override {
    emitLine(".align", Twine(Log2(Alignment)));
  }

  void emitIntValue(uint64_t Value, unsigned Size) override {
    emitValue(
        MCConstantExpr::create(SignExtend64(Value, 8 * Size), getContext()),
        Size);
  }

  void emitValueImpl(const MCExpr *Value, unsigned Size, SMLoc) override;
  void emitBytes(StringRef Data) override;
  void emitFill(const MCExpr &Count, uint64_t Byte, SMLoc) override;

  Expected<unsigned> tryEmitDwarfFileDirective(unsigned Number, StringRef,
                                               StringRef Name,
                                               std::optional<MD5::MD5Result>,
                                               std::optional<StringRef>,
                                               unsigned) override {
    emitLine(".file", Twine(Number) + " " + quote(Name));
    return Number;
  }

private:
  static constexpr StringLiteral Indent = "        ";
  static constexpr unsigned MnemonicWidth = 8;

  void enterSection();
  void emitLine(StringRef Mnemonic, const Twine &Operands);
  static std::string quote(StringRef Text);

  std::string spell(const MCSymbol &Symbol) const {
    std::string Text;
    raw_string_ostream TextStream(Text);
    Symbol.print(TextStream, &MAI);
    return Text;
  }

  std::string spell(const MCExpr &Value) const {
    std::string Text;
    raw_string_ostream TextStream(Text);
    MAI.printExpr(TextStream, Value);
    return Text;
  }

  std::unique_ptr<formatted_raw_ostream> Out;
  std::unique_ptr<MCInstPrinter> Printer;
  const MCAsmInfo &MAI;
  /// A section is announced only once something goes into it.
  const MCSection *PendingSection = nullptr;
};

} // namespace

void VMIPSStreamer::enterSection() {
  if (!PendingSection)
    return;
  StringRef Name = std::exchange(PendingSection, nullptr)->getName();
  if (is_contained({".text", ".data", ".bss", ".rodata"}, Name))
    emitLine(Name, "");
  else
    emitLine(".section", MAI.isValidUnquotedName(Name) ? Name : quote(Name));
}

void VMIPSStreamer::emitLine(StringRef Mnemonic, const Twine &Operands) {
  enterSection();
  SmallString<64> Storage;
  StringRef Text = Operands.toStringRef(Storage);
  if (Text.empty())
    *Out << Indent << Mnemonic << '\n';
  else
    *Out << Indent << left_justify(Mnemonic, MnemonicWidth) << ' ' << Text
         << '\n';
}

std::string VMIPSStreamer::quote(StringRef Text) {
  std::string Quoted;
  raw_string_ostream QuotedStream(Quoted);
  (QuotedStream << '"').write_escaped(Text) << '"';
  return Quoted;
}

bool VMIPSStreamer::emitSymbolAttribute(MCSymbol *Symbol,
                                        MCSymbolAttr Attribute) {
  switch (Attribute) {
  case MCSA_Global:
    emitLine(".globl", spell(*Symbol));
    break;
  case MCSA_Weak:
  case MCSA_WeakReference:
    emitLine(".weak", spell(*Symbol));
    break;
  case MCSA_Local:
    emitLine(".local", spell(*Symbol));
    break;
  case MCSA_ELF_TypeFunction:
    emitLine(".type", spell(*Symbol) + ", @function");
    break;
  default: // Visibility means nothing without shared libraries.
    break;
  }
  return true;
}

void VMIPSStreamer::emitValueImpl(const MCExpr *Value, unsigned Size, SMLoc) {
  static constexpr StringLiteral Directives[] = {".byte", ".word16", ".word32",
                                                 ".word"};
  if (isPowerOf2_32(Size))
    return emitLine(Directives[Log2_32(Size)], spell(*Value));
  uint64_t Bits = cast<MCConstantExpr>(Value)->getValue();
  for (unsigned Byte = 0; Byte < Size; ++Byte)
    emitIntValue(Bits >> (8 * Byte), 1);
}

void VMIPSStreamer::emitBytes(StringRef Data) {
  bool IsTerminated = Data.consume_back(StringRef("\0", 1));
  emitLine(IsTerminated ? ".asciiz" : ".ascii", quote(Data));
}

void VMIPSStreamer::emitFill(const MCExpr &Count, uint64_t Byte, SMLoc) {
  int64_t Bytes = cast<MCConstantExpr>(Count).getValue();
  if (Byte != 0)
    emitBytes(std::string(Bytes, static_cast<char>(Byte)));
  else if (Bytes != 0)
    emitLine(".space", Twine(Bytes));
}

MCStreamer *llvm::createVMIPSStreamer(
    MCContext &Context, std::unique_ptr<formatted_raw_ostream> Out,
    std::unique_ptr<MCInstPrinter> Printer, std::unique_ptr<MCCodeEmitter>,
    std::unique_ptr<MCAsmBackend>) {
  return new VMIPSStreamer(Context, std::move(Out), std::move(Printer));
}
