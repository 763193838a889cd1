// One assembly text after parsing: its instructions, data and symbols, with
// nothing yet given an address. The linker, the loader and the listing reader
// all start from this.

#ifndef VMCC_TARGET_VMIPS_ASSEMBLER_OBJECT_H
#define VMCC_TARGET_VMIPS_ASSEMBLER_OBJECT_H

#include "vmcc/Support/Text.h"
#include "vmcc/Target/VMIPS/Assembler/Describe.h"
#include "vmcc/Target/VMIPS/Assembler/Image.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Allocator.h"

namespace vmcc::vmips {

/// An index into Object::Symbols.
using SymbolID = uint32_t;
inline constexpr SymbolID NoSymbol = ~SymbolID{0};

/// Constant + Plus - Minus.
struct Expression {
  int64_t Constant = 0;
  SymbolID Plus = NoSymbol;
  SymbolID Minus = NoSymbol;

  bool isConstant() const { return Plus == NoSymbol && Minus == NoSymbol; }
};

struct Symbol {
  enum class Kind : uint8_t { Undefined, Label, Alias, Common };
  enum class Binding : uint8_t { Default, Local, Global, Weak };

  llvm::StringRef Name;
  Kind What = Kind::Undefined;
  Binding Scope = Binding::Default;
  bool IsFunction = false;
  /// For a common symbol.
  llvm::Align Alignment = {};
  /// For a label: an index into Object::Sections, and bytes into that section.
  unsigned Section = 0;
  uint64_t Offset = 0;
  /// For an alias.
  Expression Value = {};
  std::optional<Expression> Size = {};
  /// Places in Object::Text, or null.
  const char *Definition = nullptr;
  const char *FirstUse = nullptr;

  bool isDefined() const { return What != Kind::Undefined; }
  bool isExported() const {
    return Scope == Binding::Global || Scope == Binding::Weak;
  }
  /// Whether the name stands for whichever object's definition wins.
  bool isExternal() const { return !isDefined() || isExported(); }
  /// Whether it only marks a place, and starts no function or variable.
  bool isTemporary() const { return Name.empty() || Name.starts_with(".L"); }
};

/// Data sections are laid out in this order.
enum class SectionKind : uint8_t {
  Text,
  Data,
  Zero,
  ReadOnly,
  Constructors,
  Destructors,
};

struct Section {
  /// Of constructors and destructors that name none.
  static constexpr unsigned DefaultPriority = 65536;

  /// A value that needs an address, to be written at Offset.
  struct Fixup {
    uint64_t Offset;
    unsigned Bytes;
    Expression Value;
    const char *Place;
  };

  SectionKind Kind = SectionKind::Text;
  unsigned Priority = DefaultPriority;
  llvm::Align Alignment = llvm::Align(8);
  uint64_t Size = 0;
  /// In order, with offsets for addresses. What they leave out is zero.
  std::vector<Image::Segment> Pieces = {};
  std::vector<Fixup> Fixups = {};
};

/// Whether \p Value fits in \p Bytes as a signed or an unsigned number.
inline bool fitsInBytes(int64_t Value, unsigned Bytes) {
  return llvm::isIntN(8 * Bytes, Value) || llvm::isUIntN(8 * Bytes, Value);
}

/// The text section is the first of every object.
inline constexpr unsigned TextSection = 0;

/// Register numbers from here up index Object::SymbolicRegisters.
inline constexpr unsigned FirstSymbolic = RegisterFileSize;

/// A register that the machine lacks: `Rx`, or a number too high, as in `V9`.
struct SymbolicRegister {
  /// The letter of its file in upper case, and the rest in lower case.
  std::string Name;
  /// Null if it turned out to be a register of the machine after all.
  const char *FirstUse = nullptr;
  bool IsWritten = false;
};

struct Statement {
  Opcode Code = NOP;
  std::array<uint16_t, MaxOperands> Registers = {};
  Expression Value = {};
  llvm::StringRef Text = {};
  uint32_t Line = 0;
  /// File is an index into Object::Files.
  SourceLocation Source = {};

  const InstructionInfo &info() const { return getInfo(Code); }
};

/// Something that stops a listing from running, but not from being analysed.
struct Obstacle {
  const char *Place;
  std::string Message;
};

struct Object {
  /// The name of the file, and the number there of the first line of Text.
  std::string File;
  unsigned FirstLine = 1;
  llvm::StringRef Text;
  /// Whether it has a `.vmips` header.
  bool IsStrict = false;
  std::optional<Machine> Target;
  bool RequiresMVL = false;

  std::vector<Statement> Statements;
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
  std::vector<SymbolicRegister> SymbolicRegisters;
  std::vector<Obstacle> Obstacles;
  /// The source files of `.file` directives.
  std::vector<std::string> Files;
  /// Holds the names that are not spelled out in Text.
  llvm::BumpPtrAllocator Strings;

  /// An error with a caret at \p Place, which points into Text.
  llvm::Error error(const char *Place, const llvm::Twine &Message) const;
  /// Plus - Minus, if those are labels of one section.
  std::optional<int64_t> getDistance(SymbolID Plus, SymbolID Minus) const;
  /// The size that `.size` or `.comm` gives \p S.
  std::optional<uint64_t> getSize(const Symbol &S) const;
  /// The index of the statement that \p S jumps to, if that is in this object.
  std::optional<uint32_t> getTarget(const Statement &S) const;
  /// Cuts Statements at each label that is declared or called as a function.
  std::vector<Function> findFunctions() const;
};

/// Follows the lines of a text. Where the preprocessor has made it, lines such
/// as `# 12 "f.S"` say where the next one comes from.
struct LineCounter {
  std::string File;
  unsigned Number;

  /// Goes on from \p Line to the next.
  void pass(llvm::StringRef Line);
};

/// Collects errors up to a number that a person would still read.
class ErrorCollector {
public:
  void add(llvm::Error E);
  bool isFull() const { return Count >= Limit; }
  llvm::Error take() { return std::move(Errors); }

private:
  static constexpr unsigned Limit = 20;
  llvm::Error Errors = llvm::Error::success();
  unsigned Count = 0;
};

} // namespace vmcc::vmips

#endif
