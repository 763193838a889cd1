// A program as the simulator needs it: decoded instructions and laid-out data,
// with every symbol resolved.

#ifndef VMCC_TARGET_VMIPS_ASSEMBLER_IMAGE_H
#define VMCC_TARGET_VMIPS_ASSEMBLER_IMAGE_H

#include "vmcc/Machine/Machine.h"
#include "vmcc/Target/VMIPS/InstructionTable.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace vmcc::vmips {

/// Instruction I has the address TextBase + I * InstructionBytes.
inline constexpr uint64_t TextBase = uint64_t{1} << 40;
inline constexpr uint64_t InstructionBytes = 4;

/// A listing may have a constant where the machine needs a register, as in
/// `BLT R2,1024,top`. The assembler loads it first, into a register from this
/// number up. So the R and F files have RegisterFileSize entries each.
inline constexpr unsigned FirstTemporary = NumScalarRegisters;
inline constexpr unsigned RegisterFileSize = FirstTemporary + MaxOperands;

struct Instruction {
  Opcode Code = NOP;
  /// The number of each register operand, at its position in the table's row.
  /// The number of a condition flag is here too.
  std::array<uint8_t, MaxOperands> Registers = {};
  /// Its constant, its offset, or the address that it branches to. For a
  /// FloatImmediate, the bits that the F register gets.
  int64_t Immediate = 0;
};

/// What a `.loc` directive says. Line is 0 where there is none.
struct SourceLocation {
  /// An index into Image::Files.
  uint32_t File = 0;
  uint32_t Line = 0;
};

/// Where an instruction comes from.
struct InstructionOrigin {
  /// The instruction as it is written, without label or comment.
  llvm::StringRef Text;
  /// Its place in the assembly, with File an index into Image::Files. For a
  /// hand-written part of an executable, that is the place in the original.
  uint32_t File = 0;
  uint32_t Line = 0;
  SourceLocation Source;
};

struct AddressRange {
  uint64_t Begin = 0;
  uint64_t End = 0;
};

struct DataSymbol {
  std::string Name;
  uint64_t Address = 0;
  /// From `.size` or `.comm`, or else the distance to the next label.
  uint64_t Size = 0;
};

struct Function {
  std::string Name;
  /// Its instructions are Image::Instructions[Begin, End).
  uint32_t Begin = 0;
  uint32_t End = 0;
  bool IsFromLibrary = false;
};

/// A symbolic register of a listing, such as Rx, and the otherwise unused
/// register that stands for it.
struct NamedRegister {
  std::string Name;
  /// 'R', 'F' or 'V'.
  char File = 'R';
  unsigned Number = 0;
};

/// Its StringRefs point into the texts that it was loaded from.
struct Image {
  /// The machine that the program was compiled for, or else the default one.
  Machine Target;
  /// Whether the program names its MVL, and so must not run at another.
  bool RequiresMVL = false;
  /// Whether the program is one hand-written text, with no `.vmips` header.
  bool IsListing = false;

  /// The program's come first, and then the library's.
  std::vector<Instruction> Instructions;
  /// One for each instruction.
  std::vector<InstructionOrigin> Origins;
  std::vector<std::string> Files;
  /// In order. Every instruction is in exactly one.
  std::vector<Function> Functions;
  /// The index after the program's last instruction.
  uint32_t ProgramEnd = 0;

  /// All static data. It starts at 0 in a listing, and else above 64 KiB.
  AddressRange Data;
  /// The part of it that must not be written.
  AddressRange ReadOnly;
  /// Initial contents. Whatever they leave out is zero.
  struct Segment {
    uint64_t Address = 0;
    std::vector<uint8_t> Bytes;
  };
  std::vector<Segment> Segments;
  /// By address. At least 64 unused bytes follow each sized one of strict text.
  std::vector<DataSymbol> DataSymbols;

  /// Every global symbol, and every label of a hand-written text.
  llvm::StringMap<uint64_t> Symbols;
  std::vector<NamedRegister> NamedRegisters;
};

struct LoadOptions {
  /// Texts that are loaded after the program. Its definitions win over theirs.
  llvm::ArrayRef<llvm::MemoryBufferRef> Libraries = {};
  /// The address of a name that no text defines, if the host supplies it.
  llvm::function_ref<std::optional<uint64_t>(llvm::StringRef)> Resolve = {};
  /// The symbolic registers to which the user gives a first value. Any other
  /// that no instruction writes is an error.
  llvm::ArrayRef<std::string> PresetRegisters = {};
};

/// Loads an executable, an object or a listing.
///
/// The loader defines `__init_array_start` and `__init_array_end` around the
/// addresses of the constructors, in the order in which they run, and
/// `__fini_array_start` and `__fini_array_end` around the destructors, which
/// run from last to first. A listing with no `main` gets one at its first
/// instruction.
llvm::Expected<Image> loadImage(llvm::MemoryBufferRef Program,
                                const LoadOptions &Options);

} // namespace vmcc::vmips

#endif
