// The meaning of the vector instructions, on top of Arithmetic.cpp's kernels.

#include "Step.h"

#include <algorithm>
#include <numeric>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::sim;
using vmips::InstructionInfo;
using vmips::OperandKind;
using vmips::Operation;

namespace {
/// One vector instruction's operands, and the loops over its elements.
class Elements {
public:
  Elements(State &CPU, const Step &S)
      : Length(CPU.getLength()), A(CPU.Vector[S.Vectors[0]].data()),
        B(CPU.Vector[S.Vectors[1]].data()), C(CPU.Vector[S.Vectors[2]].data()),
        Result(CPU.Vector[S.VectorResult].data()),
        Scratch(CPU.Vector[vreg::Scratch].data()),
        VM(CPU.Vector[vreg::VM].data()),
        AllActive(CPU.MaskIsFull || !S.Info->IsMasked) {
    if (S.Broadcasts)
      std::fill_n(CPU.Vector[vreg::Broadcast].data(), Length,
                  CPU.Scalar[S.Scalars[0]]);
  }

  bool isActive(unsigned I) const { return AllActive || VM[I]; }
  /// Or the last element, if none is active.
  unsigned findFirstActive() const {
    unsigned I = 0;
    while (I + 1 < Length && !isActive(I))
      ++I;
    return I;
  }

  template <typename Body> void forEachActive(Body Run) const {
    // Two loops, so that the host compiler can vectorize the usual one.
    const size_t End = Length;
    if (AllActive)
      for (size_t I = 0; I != End; ++I)
        Run(I);
    else
      for (size_t I = 0; I != End; ++I)
        if (VM[I])
          Run(I);
  }

  /// For a result that is built aside, since it may also be a source.
  void commitActive() const {
    if (AllActive)
      std::copy_n(Scratch, Length, Result);
    else
      for (size_t I = 0, End = Length; I != End; ++I)
        Result[I] ^= (Result[I] ^ Scratch[I]) & -VM[I];
  }

  const unsigned Length;
  const uint64_t *const A, *const B, *const C;
  uint64_t *const Result, *const Scratch;
  const uint64_t *const VM;
  const bool AllActive;
};
} // namespace

static void compute(State &CPU, const Step &S) {
  Elements E(CPU, S);
  S.Operation.Map(E.AllActive ? E.Result : E.Scratch, E.A, E.B, E.C, E.Length);
  if (!E.AllActive)
    E.commitActive();
}

static void divide(State &CPU, const Step &S) {
  Elements E(CPU, S);
  E.forEachActive([&](unsigned I) {
    if (isZero(E.B[I], S.Info->Type))
      CPU.End.fail(Fault::Arithmetic,
                   "division by zero in element " + Twine(I));
  });
  if (!CPU.End.hasEnded())
    compute(CPU, S);
}

static void reduce(State &CPU, const Step &S) {
  Elements E(CPU, S);
  uint64_t Total = CPU.Scalar[S.Scalars[0]];
  // With no element, the result must still have the form of its type.
  unsigned Unused = 64 - 8 * sizeInBytes(S.Info->Type);
  Total = isFloat(S.Info->Type) ? Total << Unused >> Unused
                                : int64_t(Total << Unused) >> Unused;
  E.forEachActive(
      [&](unsigned I) { Total = S.Operation.Apply(Total, E.A[I]); });
  CPU.Scalar[S.Result] = Total;
}

static void merge(State &CPU, const Step &S) {
  Elements E(CPU, S);
  for (unsigned I = 0; I != E.Length; ++I)
    E.Result[I] = E.VM[I] ? E.A[I] : E.B[I];
}

static void slideUp(State &CPU, const Step &S) {
  Elements E(CPU, S);
  uint64_t Distance = CPU.Scalar[S.Scalars[1]];
  for (unsigned I = 0; I != E.Length; ++I)
    E.Scratch[I] = I < Distance ? E.B[I] : E.A[I - Distance];
  E.commitActive();
}

static void createIndex(State &CPU, const Step &S) {
  Elements E(CPU, S);
  uint64_t *Next = E.Result;
  E.forEachActive([&](unsigned I) { *Next++ = I * E.A[I]; });
}

static void compress(State &CPU, const Step &S) {
  Elements E(CPU, S);
  uint64_t *Next = E.Result;
  E.forEachActive([&](unsigned I) { *Next++ = E.A[I]; });
}

static void expand(State &CPU, const Step &S) {
  Elements E(CPU, S);
  const uint64_t *Next = E.A;
  E.forEachActive([&](unsigned I) { E.Scratch[I] = *Next++; });
  E.commitActive();
}

static void countMask(State &CPU, const Step &S) {
  Elements E(CPU, S);
  CPU.Scalar[S.Result] = std::accumulate(E.A, E.A + E.Length, uint64_t(0));
}

static void countMaskBelow(State &CPU, const Step &S) {
  Elements E(CPU, S);
  std::exclusive_scan(E.A, E.A + E.Length, E.Result, uint64_t(0));
}

static void findFirstSet(State &CPU, const Step &S) {
  Elements E(CPU, S);
  CPU.Scalar[S.Result] = std::find(E.A, E.A + E.Length, 1) - E.A;
}

static void findConflicts(State &CPU, const Step &S) {
  Elements E(CPU, S);
  uint64_t *Seen = E.Scratch;
  for (unsigned I = 0; I != E.Length; ++I) {
    bool WasActive = E.isActive(I); // The result may be VM.
    E.Result[I] = std::find(E.Scratch, Seen, E.B[I]) != Seen;
    if (WasActive)
      *Seen++ = E.A[I];
  }
}

namespace {
enum class Addressing : uint8_t { Unit, Strided, Indexed };
} // namespace

/// Whether the active elements, of \p Size bytes, are all aligned and inside
/// \p Room. Notes the addresses of an indexed access on the way.
static bool locate(AccessPattern &Where, const Elements &E, unsigned Size,
                   const Memory::Extent &Room) {
  // An offset is inside if it and its distance from the last are not negative.
  // That needs no comparison, and so the host compiler vectorizes it.
  const Address Base = Where.Base, Begin = Room.Begin, Last = Room.Size - Size;
  uint64_t Signs = Last, AddressBits = 0;
  auto Check = [&](Address Addr) {
    Signs |= (Addr - Begin) | (Last - (Addr - Begin));
    AddressBits |= Addr;
  };
  if (Where.IsIndexed) {
    E.forEachActive([&, Addresses = Where.Addresses.data(), Offsets = E.A](
                        size_t I) { Check(Addresses[I] = Base + Offsets[I]); });
  } else if (E.Length != 0) {
    Check(Base);
    Check(Where[E.Length - 1]);
    // With the second inside too, the stride is too short to wrap around.
    Check(Where[E.Length > 1]);
  }
  return static_cast<int64_t>(Signs) >= 0 && AddressBits % Size == 0;
}

/// Calls \p Move with each active element and its host address.
template <typename T, Addressing Mode, typename Mover>
static void transfer(State &CPU, const Step &S, const Elements &E, Access Kind,
                     Mover Move) {
  constexpr bool IsIndexed = Mode == Addressing::Indexed;
  AccessPattern &Where = CPU.Accessed;
  const int64_t Stride =
      Mode == Addressing::Strided ? CPU.Scalar[S.Scalars[1]] : sizeof(T);
  Where.Base = CPU.Scalar[S.Scalars[0]];
  Where.Stride = Stride;
  Where.IsIndexed = IsIndexed;
  Memory::Extent Room = CPU.Mem.findExtent(
      Where.Base + (IsIndexed ? E.A[E.findFirstActive()] : 0), Kind);
  if (locate(Where, E, sizeof(T), Room)) {
    uint64_t Start = Where.Base - Room.Begin;
    E.forEachActive([=, Offsets = E.A](size_t I) {
      Move(I, Room.Bytes + (Start + (IsIndexed ? Offsets[I] : I * Stride)));
    });
    return;
  }
  for (unsigned I = 0; I != E.Length; ++I) {
    if (!E.isActive(I))
      continue;
    Address Addr = CPU.Accessed[I];
    if (S.Info->StopsAtFault && I > 0 &&
        (Addr % sizeof(T) != 0 || !CPU.Mem.find(Addr, sizeof(T), Kind))) {
      CPU.Scalar[reg::VLR] = I;
      return;
    }
    uint8_t *Bytes = CPU.Mem.require(Addr, sizeof(T), Kind, sizeof(T));
    if (!Bytes)
      return CPU.End.addDetail(" (element " + Twine(I) + ")");
    Move(I, Bytes);
  }
}

template <typename T, Addressing Mode>
static void load(State &CPU, const Step &S) {
  Elements E(CPU, S);
  transfer<T, Mode>(CPU, S, E, Access::Read,
                    [Result = E.Result](size_t I, const uint8_t *Bytes) {
                      T Value;
                      std::memcpy(&Value, Bytes, sizeof(T));
                      Result[I] = toBits(Value);
                    });
}

template <typename T, Addressing Mode>
static void store(State &CPU, const Step &S) {
  Elements E(CPU, S);
  const uint64_t *Values = Mode == Addressing::Indexed ? E.B : E.A;
  transfer<T, Mode>(CPU, S, E, Access::Write,
                    [Values](size_t I, uint8_t *Bytes) {
                      std::memcpy(Bytes, &Values[I], sizeof(T));
                    });
}

static void transferMask(State &CPU, const Step &S) {
  Elements E(CPU, S);
  CPU.Accessed.IsIndexed = true;
  for (unsigned I = 0; I != E.Length; ++I) {
    Address Addr = CPU.Accessed.Addresses[I] = CPU.Scalar[S.Scalars[0]] + I / 8;
    auto Byte = CPU.Mem.load<uint8_t>(Addr);
    if (S.Info->isLoad())
      E.Result[I] = Byte >> I % 8 & 1;
    else
      CPU.Mem.store<uint8_t>(Addr, (Byte & ~(1 << I % 8)) | E.A[I] << I % 8);
  }
}

template <Addressing Mode>
static Handler getMemoryHandler(const InstructionInfo &Info) {
  return visitMemoryType(Info, [&]<typename T>(T) {
    return Info.isLoad() ? &load<T, Mode>
                         : &store<std::make_unsigned_t<T>, Mode>;
  });
}

Handler sim::getVectorHandler(const InstructionInfo &Info) {
  if (Info.ExecutionUnit == Unit::Memory) {
    if (Info.hasOperand(OperandKind::Mask))
      return transferMask;
    if (Info.hasOperand(OperandKind::Index))
      return getMemoryHandler<Addressing::Indexed>(Info);
    if (Info.hasOperand(OperandKind::Stride))
      return getMemoryHandler<Addressing::Strided>(Info);
    return getMemoryHandler<Addressing::Unit>(Info);
  }
  switch (Info.Op) {
  case Operation::Merge:
    return merge;
  case Operation::SlideUp:
    return slideUp;
  case Operation::CreateIndex:
    return createIndex;
  case Operation::Compress:
    return compress;
  case Operation::Expand:
    return expand;
  case Operation::CountMask:
    return countMask;
  case Operation::CountMaskBelow:
    return countMaskBelow;
  case Operation::FindFirstSet:
    return findFirstSet;
  case Operation::Conflict:
    return findConflicts;
  default:
    assert(getKernel(Info).Map && "an operation has no meaning");
    return Info.isReduction()        ? reduce
           : isIntegerDivision(Info) ? divide
                                     : compute;
  }
}
