// The VMIPS instruction set as a plain table, generated from the TableGen files
// in lib/Target/VMIPS/Instructions. Library: vmccVMIPSInstructions.
//
// These rules complete each instruction's one-line meaning:
//
// - R and F registers and vector elements hold 64 bits. An instruction reads
//   the low bits that its type has, and ignores the rest. It writes an integer
//   sign-extended from its type, even if the operation is unsigned (only
//   LoadUnsigned zero-extends), and a float with 32 zeros above it.
// - Integer arithmetic wraps. A shift count is taken modulo the width. Division
//   by zero is an error, and the least integer divided by -1 is itself.
// - A conversion to an integer saturates, gives 0 for a NaN, and never traps.
// - A vector instruction works on each element i below VLR; if it IsMasked,
//   only where VM[i] is set, unless its meaning says "for every i". Other
//   elements and mask bits of the result keep their values. All sources are
//   read as they were before the instruction, even if one is also the result.

#ifndef VMCC_TARGET_VMIPS_INSTRUCTIONTABLE_H
#define VMCC_TARGET_VMIPS_INSTRUCTIONTABLE_H

#include "vmcc/Machine/Machine.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace vmcc::vmips {

// `enum Opcode`: the mnemonic with `_` for `.`, and a suffix where several
// forms share a mnemonic.
#define GET_Opcode_DECL
#include "vmcc/Target/VMIPS/InstructionTable.inc"

/// The number after `.vmips`. It changes when old assembly would no longer mean
/// the same.
inline constexpr unsigned FormatVersion = 1;

inline constexpr unsigned NumScalarRegisters = 32;
inline constexpr unsigned ReturnAddressRegister = 31;
inline constexpr unsigned NumVectorRegisters = 8;
/// VM, which is number 0, and M1 to M7.
inline constexpr unsigned NumMaskRegisters = 8;
/// The floating-point condition flags.
inline constexpr unsigned NumFlags = 8;
inline constexpr unsigned MaxOperands = 4;

enum class OperandKind : uint8_t {
  Integer,        ///< `R1`
  Float,          ///< `F0`
  Vector,         ///< `V1`
  Mask,           ///< `VM` or `M1`
  VLR,            ///< `VLR` itself
  VM,             ///< `VM` itself
  Immediate,      ///< `#8`, `#sym+8`
  FloatImmediate, ///< `#0.5`, `#1e-300`: a finite double
  Target,         ///< A label
  Offset,         ///< The `8` or `sym+8` of `8(R1)`; Base follows
  Base,           ///< The R register of `8(R1)`
  Address,        ///< The R register at which a vector starts
  Stride,         ///< The `R2` of `(R1,R2)`, after an Address
  Index,          ///< The `V2` of `(R1+V2)`, after an Address
};

enum class Access : uint8_t { Read, Write, ReadWrite };

struct OperandInfo {
  OperandKind Kind;
  Access Use;
};

enum class ElementType : uint8_t { I8, I16, I32, I64, F32, F64 };

unsigned sizeInBytes(ElementType Type);
inline bool isFloat(ElementType Type) { return Type >= ElementType::F32; }

/// With a NaN, only NE and UN hold.
enum class Condition : uint8_t {
  None,
  EQ,
  NE,
  LT,
  LE,
  GT,
  GE,
  LTU,
  LEU,
  GTU,
  GEU,
  UN,  ///< Unordered
  OGL, ///< Ordered, and greater or less
};

/// What an instruction computes from its sources, taken in written order. The
/// scalar, vector, mask and reducing forms of an operation share one value.
enum class Operation : uint8_t {
  // One source.
  Move,
  Not,
  Negate,
  Absolute,
  SquareRoot,
  Floor,
  Ceil,
  Trunc,
  Rint,
  Round,
  CountOnes,
  CountLeadingZeros,
  LoadUpper,
  /// From SourceType to Type; towards zero if that is an integer.
  Convert,
  ConvertUnsigned,
  ConvertNearest,

  // Two sources.
  Add,
  Subtract,
  Multiply,
  MultiplyHigh,
  MultiplyHighUnsigned,
  Divide,
  DivideUnsigned,
  Remainder,
  RemainderUnsigned,
  Minimum,
  MinimumUnsigned,
  Maximum,
  MaximumUnsigned,
  SaturatingAdd,
  SaturatingAddUnsigned,
  SaturatingSubtract,
  SaturatingSubtractUnsigned,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  And,
  AndNot,
  Or,
  OrNot,
  Xor,
  Nor,
  CopySign,
  /// 1 if Cond holds, and else 0.
  Compare,

  // Three sources.
  MultiplyAdd,

  Load,
  LoadUnsigned,
  Store,

  // Scalar only. A register or flag on its own is tested by `Cond` against 0.
  MoveIf,
  MoveIfFlag,
  CompareToFlag,
  MultiplyToHiLo,
  MultiplyToHiLoUnsigned,
  DivideToHiLo,
  DivideToHiLoUnsigned,
  MoveFromHi,
  MoveFromLo,
  Branch,
  BranchOnFlag,
  Jump,
  Call,
  Nothing,
  Halt,
  SystemCall,
  Break,

  // Scalar instructions on vector state.
  SetLength,
  GetLength,
  MoveToMask,
  MoveFromMask,
  ClearMask,
  Extract,
  Insert,

  // Vector only.
  Merge,
  SlideUp,
  CreateIndex,
  Compress,
  Expand,
  CountMask,
  CountMaskBelow,
  FindFirstSet,
  Conflict,
};

enum class Origin : uint8_t { MIPS64, Book, Extension };

/// One form of a mnemonic.
struct InstructionInfo {
  Opcode Code;
  llvm::StringLiteral Mnemonic;
  /// The operands by the names that Meaning uses, such as "Vd,(Rs,Rt)".
  llvm::StringLiteral Syntax;
  OperandInfo Operands[MaxOperands];
  uint8_t NumOperands;
  Operation Op;
  /// The type of the operation, or of what is in memory.
  ElementType Type;
  /// The same as Type, except in conversions.
  ElementType SourceType;
  Condition Cond;
  /// A scalar instruction has this unit's latency, except that Unit::Integer
  /// stands for the one-cycle scalar ALU.
  Unit ExecutionUnit;
  Origin Source;
  /// Takes a cycle for each element, and so has a place in a convoy.
  bool IsVector;
  bool IsMasked;
  /// Each element waits for the one before it to leave the unit.
  bool IsSerial;
  bool StopsAtFault;
  /// These four leave out an OperandKind::Mask operand that happens to be VM.
  bool ReadsVM;
  bool WritesVM;
  bool ReadsVLR;
  bool WritesVLR;
  /// For each element.
  uint8_t Flops;
  /// For an extension, the like instruction of a real machine.
  llvm::StringLiteral Counterpart;
  llvm::StringLiteral Meaning;

  /// In written order.
  llvm::ArrayRef<OperandInfo> operands() const {
    return {Operands, NumOperands};
  }
  bool hasOperand(OperandKind Kind) const;
  bool isLoad() const {
    return Op == Operation::Load || Op == Operation::LoadUnsigned;
  }
  bool isStore() const { return Op == Operation::Store; }
  /// False for what the scalar ALU does in one cycle.
  bool needsUnit() const { return IsVector || ExecutionUnit != Unit::Integer; }
  /// Whether it reads or writes a floating-point condition flag.
  bool usesFlag() const {
    return Op == Operation::CompareToFlag || Op == Operation::MoveIfFlag ||
           Op == Operation::BranchOnFlag;
  }
  bool fallsThrough() const {
    return Op != Operation::Jump && Op != Operation::Halt;
  }
  /// Whether Op folds a vector into a scalar: `RADD.D Fd,Va,Fs`.
  bool isReduction() const;
};

/// Indexed by Opcode.
llvm::ArrayRef<InstructionInfo> instructions();
const InstructionInfo &getInfo(Opcode Code);

} // namespace vmcc::vmips

#endif
