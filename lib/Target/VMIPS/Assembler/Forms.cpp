// Builds the tables of forms. Most spellings of a listing follow by rule from a
// row of the instruction table; the rest are listed here.

#include "Forms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

SmallVector<unsigned, MaxOperands> Form::getWrittenOrder() const {
  StringRef Used = Sources.take_front(info().NumOperands);
  SmallVector<unsigned, MaxOperands> Order;
  for (char Digit = '0'; Used.contains(Digit); ++Digit)
    Order.push_back(Used.find(Digit));
  return Order;
}

std::string Form::getSyntax() const {
  SmallVector<StringRef, MaxOperands> Names;
  SplitString(info().Syntax, Names, ",()+");
  std::string Text;
  for (unsigned Position : getWrittenOrder()) {
    OperandKind Kind = info().Operands[Position].Kind;
    std::string Name = Names[Position].str();
    if (Kind == OperandKind::Base) {
      Text += "(" + Name + ")";
    } else if (Kind == OperandKind::Stride || Kind == OperandKind::Index) {
      Text.insert(Text.size() - Names[Position - 1].size(), "(");
      Text += (Kind == OperandKind::Stride ? "," : "+") + Name + ")";
    } else {
      bool IsConstant =
          Kind == OperandKind::Immediate || Kind == OperandKind::FloatImmediate;
      Text += (Text.empty() ? "" : ",") + (IsConstant ? "#" + Name : Name);
    }
  }
  return Text;
}

const FormTable &vmips::getStrictForms() {
  static const FormTable Table = [] {
    FormTable Forms(instructions().size());
    for (const InstructionInfo &Info : instructions())
      Forms[Info.Mnemonic].push_back({Info.Code});
    return Forms;
  }();
  return Table;
}

namespace {

struct Spelling {
  /// Separated by spaces.
  StringLiteral Mnemonics;
  Form Meaning;
};

} // namespace

static constexpr Spelling IrregularSpellings[] = {
    // Appendix G, WinMIPS64 and DLX.
    {"DADDUI", {DADDIU}},
    {"ADDUI", {ADDIU}},
    {"DSUBI DSUBIU DSUBUI", {DADDIU, "012", true}},
    {"SUBI SUBIU SUBUI", {ADDIU, "012", true}},
    {"DMULT DMULTI DMULI", {DMUL}},
    {"MULT MULTI MULI", {MUL}},
    {"SLLI", {SLL}},
    {"SRLI", {SRL}},
    {"SRAI", {SRA}},
    {"LHI", {LUI}},
    {"LF", {L_S}},
    {"SF", {S_S, "201"}},
    {"MOVI2FP", {MTC1, "10"}},
    {"MOVFP2I", {MFC1}},
    {"CVTI2D", {CVT_D_W}},
    {"BFPT", {BC1T}},
    {"BFPF", {BC1F}},
    {"MOVI2S", {MTC1_VLR}},
    {"MOVS2I", {MFC1_VLR}},
    {"MOVF2S", {MVTM}},
    {"MOVS2F", {MVFM}},
    {"MTC1", {MTC1_VLR, "10"}},
    {"POP", {POP, "0_"}},

    // A result that is also the first operand.
    {"DADDI DADDIU DADDUI", {DADDIU, "001"}},
    {"ADDI ADDIU ADDUI", {ADDIU, "001"}},
    {"DSUBI DSUBIU DSUBUI", {DADDIU, "001", true}},
    {"SUBI SUBIU SUBUI", {ADDIU, "001", true}},

    // The usual pseudo-instructions of MIPS.
    {"LI DLI LA DLA LD LW", {DADDIU, "0_1"}},
    {"LI L.D LD", {LI_D}},
    {"L.S", {LI_S}},
    {"LI LD MOV MOVE", {MTC1_VLR}},
    {"MOV MOVE", {MFC1_VLR}},
    {"MOV MOVE", {DADDU, "01_"}},
    {"NOT", {NOR, "01_"}},
    {"SGT", {SLT, "021"}},
    {"SGTU", {SLTU, "021"}},
    {"B", {J}},
    {"BGT", {BLT, "102"}},
    {"BLE", {BGE, "102"}},
    {"BGTU", {BLTU, "102"}},
    {"BLEU", {BGEU, "102"}},
};

namespace {

class ListingForms {
public:
  ListingForms();
  FormTable Table = getStrictForms();

private:
  void add(const Twine &Mnemonic, const Form &Meaning);
  void addTyped(const Twine &Stem, StringRef Suffix, const Form &Meaning);
  void addRegularSpellings(const InstructionInfo &Info);
  void addArithmeticSpellings(const InstructionInfo &Info, StringRef Stem,
                              StringRef Suffix);
};

} // namespace

void ListingForms::add(const Twine &Mnemonic, const Form &Meaning) {
  SmallVectorImpl<Form> &Forms = Table[Mnemonic.str()];
  if (!is_contained(Forms, Meaning))
    Forms.push_back(Meaning);
}

/// `.D` is optional, and DLX calls MUL MULT.
void ListingForms::addTyped(const Twine &Stem, StringRef Suffix,
                            const Form &Meaning) {
  SmallVector<std::string, 2> Stems = {Stem.str()};
  if (StringRef(Stems.front()).starts_with("MUL"))
    Stems.push_back("MULT" + Stems.front().substr(3));
  for (const std::string &Name : Stems) {
    add(Name + Suffix, Meaning);
    if (Suffix == ".D")
      add(Name, Meaning);
  }
}

/// The comparison that gives the same answer with its operands exchanged.
static StringRef mirror(StringRef Stem) {
  static constexpr StringLiteral Pairs[][2] = {{"SLT", "SGT"}, {"SLE", "SGE"}};
  for (auto [One, Other] : Pairs)
    if (Stem == One || Stem == Other)
      return Stem == One ? Other : One;
  return Stem;
}

/// \p Stem ends in VV, VS or SV.
void ListingForms::addArithmeticSpellings(const InstructionInfo &Info,
                                          StringRef Stem, StringRef Suffix) {
  StringRef Name = Stem.drop_back(2);
  addTyped(Name + "V", Suffix, {Info.Code});
  if (!Stem.ends_with("VS") || Info.NumOperands != (Info.WritesVM ? 2 : 3))
    return;

  // DLXV puts the scalar first.
  Form ScalarFirst = {Info.Code, Info.WritesVM ? "10" : "021"};
  if (Info.WritesVM)
    addTyped(mirror(Name) + "SV", Suffix, ScalarFirst);
  bool Commutes = Info.Op == Operation::Add || Info.Op == Operation::Multiply ||
                  Info.Cond == Condition::EQ || Info.Cond == Condition::NE;
  if (Commutes)
    for (StringRef Ending : {"VS", "SV", "V"})
      for (const Form &Either : {Form{Info.Code}, ScalarFirst})
        addTyped(Name + Ending, Suffix, Either);
}

void ListingForms::addRegularSpellings(const InstructionInfo &Info) {
  if (Info.Type != Info.SourceType)
    return;
  StringRef Stem = Info.Mnemonic.rsplit('.').first;
  StringRef Suffix = Info.Mnemonic.drop_front(Stem.size());

  SmallVector<Form, 2> Orders = {{Info.Code}};
  // The book has both `SV R1,V1` and `SV V1,R1`, and DLX has `SD 0(R1),F0`.
  if (Info.isStore() && !Info.IsVector)
    Orders.push_back({Info.Code, "201"});
  else if (Info.isStore())
    Orders.push_back({Info.Code, Info.NumOperands == 2 ? "10" : "120"});

  for (const Form &Order : Orders) {
    addTyped(Stem, Suffix, Order);
    // DLX writes ADDD and LD for ADD.D and L.D.
    if (!Info.IsVector && Suffix == ".D")
      addTyped(Stem + "D", "", Order);
    if (Info.Source == Origin::Book && Info.ExecutionUnit == Unit::Memory)
      add(Stem + ".D", Order);
  }

  if (Info.IsVector && isFloat(Info.Type) &&
      is_contained({"VV", "VS", "SV"}, Stem.take_back(2)))
    addArithmeticSpellings(Info, Stem, Suffix);
}

ListingForms::ListingForms() {
  for (const InstructionInfo &Info : instructions())
    addRegularSpellings(Info);
  for (const Spelling &Irregular : IrregularSpellings)
    for (StringRef Mnemonic : split(Irregular.Mnemonics, ' '))
      add(Mnemonic, Irregular.Meaning);
}

const FormTable &vmips::getListingForms() {
  static const ListingForms Forms;
  return Forms.Table;
}
