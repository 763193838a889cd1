// Prints the tables of docs/instructions.md from the instruction table. Forms
// that differ only in their type share a row.

#include "vmcc/Machine/Explain.h"
#include "vmcc/Target/VMIPS/InstructionTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatAdapters.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

/// \p Text as code in a table's cell.
static std::string quote(StringRef Text) {
  return "`" + join(split(Text, '|'), "\\|") + "`";
}

static StringRef describeUnit(const InstructionInfo &Info) {
  return Info.needsUnit() ? getUnitName(Info.ExecutionUnit) : "one cycle";
}

/// The cells of \p Info's row that follow its types.
static std::string describe(const InstructionInfo &Info) {
  std::string Cells =
      formatv("{0} | {1}{2} |", quote(Info.Meaning), describeUnit(Info),
              Info.IsSerial ? ", serial" : "");
  if (Info.Source != Origin::MIPS64)
    Cells += Info.IsMasked ? " yes |" : " |";
  if (Info.Source == Origin::Extension)
    Cells += formatv(" {0} |", Info.Counterpart);
  return Cells;
}

static void printTable(Origin Source, StringRef Title, StringRef MoreColumns) {
  // The types of each row, by its operation, its form and its other cells.
  std::map<std::tuple<Operation, std::string, std::string>,
           std::vector<std::string>>
      Rows;
  for (const InstructionInfo &Info : instructions()) {
    if (Info.Source != Source)
      continue;
    auto [Stem, Suffix] = Info.Mnemonic.split('.');
    if (Stem == "C") // The condition comes before the type.
      std::tie(Stem, Suffix) = Info.Mnemonic.rsplit('.');
    std::string Form =
        quote(StringRef((Stem + " " + Info.Syntax).str()).rtrim());
    Rows[{Info.Op, Form, describe(Info)}].push_back(
        Suffix.empty() ? "none" : ("." + Suffix).str());
  }

  std::string Header =
      ("| Instruction | Suffix | Meaning | Unit |" + MoreColumns).str();
  outs() << formatv("## {0}\n\n{1}\n|{2}\n", Title, Header,
                    fmt_repeat("---|", count(Header, '|') - 1));
  for (const auto &[Key, Suffixes] : Rows) {
    std::string Listed = join(Suffixes, " ");
    outs() << formatv("| {0} | {1} | {2}\n", std::get<1>(Key),
                      Listed == "none" ? "" : Listed, std::get<2>(Key));
  }
}

int main() {
  printTable(Origin::Book, "The book's instructions", " Masked |");
  outs() << '\n';
  printTable(Origin::Extension, "Extensions", " Masked | Counterpart |");
  outs() << '\n';
  printTable(Origin::MIPS64, "Scalar instructions", "");
}
