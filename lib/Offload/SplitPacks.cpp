// Lets a thread run a few adjacent points on registers, which it loads and
// stores 16 bytes at a time:
//
//   1. Sort the accesses that move along x into streams: those whose addresses
//      differ by a few elements.
//   2. A stream must have no gaps, and one that is written must be the only way
//      to its array. Then the group's bytes are no other thread's.
//   3. Give the body a pointer to each stream's registers.
//
//   if (m[i])                         Locate:  &m[i];  &b[i];  &a[i]
//     b[i] = a[i - 1] + a[i];    =>   Probe:   if (m[0]) is_wanted = true;
//                                     Run:     if (m[0]) b[0] = a[-1] + a[0];
//
// The differences are known modulo 2^32, which is exact within arrays of less
// than 4 GiB. The launcher sees to that.

#include "ShortBody.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

#include <numeric>

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// In bytes: one access; the most that a stream moves from point to point; what
/// a thread's registers hold of all streams.
static constexpr int64_t PackBytes = 16, MaxStride = 32, MaxHeld = 256;
/// In elements: how far apart neighbours in one stream may lie.
static constexpr int64_t MaxGap = 4;
static constexpr size_t MaxStreams = 12;
/// In instructions: the body is compiled once for each point of a thread.
static constexpr unsigned MaxUnrolledSize = 1600;

namespace {
struct Member {
  Instruction *I;
  /// In elements, from the stream's origin.
  int64_t Place;
};

struct StreamAccesses {
  Argument *Array;
  Type *Element;
  /// In elements.
  int64_t Step;
  /// The address of the first member.
  Polynomial Origin;
  SmallVector<Member> Members = {};
  /// The place at which a point's own elements begin.
  int64_t Own = 0;

  int64_t size() const { return Element->getScalarSizeInBits() / 8; }
  int64_t stride() const { return Step * size(); }
  auto places() const {
    return map_range(Members, std::mem_fn(&Member::Place));
  }
  int64_t least() const { return *min_element(places()); }
  /// The elements that lie beyond one point's own.
  int64_t halo() const { return *max_element(places()) - least() + 1 - Step; }
  bool isStored() const {
    return any_of(Members, [](Member M) { return isa<StoreInst>(M.I); });
  }
  bool add(Instruction &I, const Polynomial &Address);
  /// Whether the members that \p Counts picks reach all of the stream.
  bool isCoveredBy(function_ref<bool(Instruction &)> Counts) const;
};

class Packer {
public:
  explicit Packer(const ShortBody &Body)
      : Body(Body), X(&Body.counters()[Body.K.axisAlong('x')]) {}
  std::optional<Packs> run();

private:
  bool addToStream(Instruction &I);
  bool mayStayInMemory(Instruction &I);
  bool ownsWhatItWrites(const StreamAccesses &S) const;
  bool findStreams();
  void alignStreams(unsigned Points);
  bool isGuarded(const StreamAccesses &S) const;
  Packs::Stream describe(const StreamAccesses &S) const;
  Function *makeLocate(const StreamAccesses &S) const;
  std::unique_ptr<Piece> copyOnRegisters(size_t MorePointers) const;
  Function *makeProbe() const;

  const ShortBody &Body;
  Value *X;
  Subscripts Addresses;
  /// The first decides where groups begin.
  std::vector<StreamAccesses> Streams;
};
} // namespace

bool StreamAccesses::add(Instruction &I, const Polynomial &Address) {
  std::optional<int64_t> Apart = (Address - Origin).asConstant();
  if (!Apart || !isInt<16>(*Apart) || *Apart % size() ||
      getLoadStoreType(&I) != Element)
    return false;
  int64_t Place = *Apart / size();
  if (none_of(places(), [&](int64_t Other) {
        return std::abs(Place - Other) <= std::max(MaxGap, Step);
      }))
    return false;
  Members.push_back({&I, Place});
  return true;
}

bool StreamAccesses::isCoveredBy(
    function_ref<bool(Instruction &)> Counts) const {
  return all_of(seq(Step), [&](int64_t Rest) {
    return any_of(Members, [&](Member M) {
      return mod(M.Place, Step) == Rest && Counts(*M.I);
    });
  });
}

static const Value *getArray(const Instruction &Access) {
  return getUnderlyingObject(getLoadStorePointerOperand(&Access), 0);
}

/// Whether \p V, and all that it is computed from, \p Is.
static bool isMadeOf(Value *V, function_ref<bool(Instruction &)> Is) {
  SmallSetVector<Value *, 16> Parts;
  Parts.insert(V);
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    if (auto *I = dyn_cast<Instruction>(Parts[Next])) {
      if (!Is(*I))
        return false;
      Parts.insert_range(I->operand_values());
    }
  return true;
}

bool Packer::addToStream(Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  Type *T = getLoadStoreType(&I);
  auto *Array = const_cast<Argument *>(dyn_cast<Argument>(getArray(I)));
  int64_t Stride = Addresses.strideOf(Pointer, X).value_or(0);
  int64_t Size = T->getScalarSizeInBits() / 8;
  auto IsArithmetic = [](Instruction &Part) {
    return !isa<LoadInst>(Part) && isSafeToSpeculativelyExecute(&Part);
  };
  // Only such an array has a range, against which a thread can check.
  if (!Array || !Body.Owner.Parameters[Array->getArgNo()].Array || !Size ||
      Stride <= 0 || Stride > MaxStride || Stride % Size ||
      !isMadeOf(Pointer, IsArithmetic))
    return false;
  Polynomial Address = Addresses.polynomialOf(Pointer);
  if (none_of(Streams, [&](StreamAccesses &S) { return S.add(I, Address); }))
    Streams.push_back({Array, T, Stride / Size, Address, {{&I, 0}}});
  return true;
}

/// Whether \p I is no slower when the threads of a warp lie further apart: it
/// is the same for all of them, or a gather.
bool Packer::mayStayInMemory(Instruction &I) {
  auto IsNoIndexFromData = [&](Instruction &Part) {
    return !isa<LoadInst>(Part) || !Addresses.dependsOn(&Part, X);
  };
  Value *Pointer = getLoadStorePointerOperand(&I);
  return isa<LoadInst>(I) && isa<Argument>(getArray(I)) &&
         (!Addresses.dependsOn(Pointer, X) ||
          !isMadeOf(Pointer, IsNoIndexFromData));
}

/// A group stores all its elements if it stores any. In a grid with more axes,
/// one that a point leaves alone may be another row's.
bool Packer::ownsWhatItWrites(const StreamAccesses &S) const {
  auto IsInArray = [&](Instruction *I) { return getArray(*I) == S.Array; };
  return S.halo() == 0 &&
         size_t(count_if(Body.Accesses, IsInArray)) == S.Members.size() &&
         S.isCoveredBy([&](Instruction &I) {
           return Body.alwaysRuns(I) ||
                  (Body.K.Axes.size() == 1 &&
                   Body.Owner.Parameters[S.Array->getArgNo()].Array->In);
         });
}

bool Packer::findStreams() {
  for (Instruction *I : Body.Accesses)
    if (!addToStream(*I) && !mayStayInMemory(*I))
      return false;
  if (Streams.empty() || Streams.size() > MaxStreams)
    return false;
  auto Weight = [](const StreamAccesses &S) {
    return std::pair(S.isStored(), S.stride());
  };
  std::swap(Streams.front(), *std::ranges::max_element(Streams, {}, Weight));
  return all_of(Streams, [&](const StreamAccesses &S) {
    return S.isCoveredBy([](Instruction &) { return true; }) &&
           (!S.isStored() || ownsWhatItWrites(S));
  });
}

/// Of the elements that a point reads, those count as its own which are aligned
/// when the first stream is, if arrays and rows all start aligned.
void Packer::alignStreams(unsigned Points) {
  auto BytesTo = [](const StreamAccesses &S, int64_t Place) {
    return S.Origin.constantTerm() % PackBytes + Place * S.size();
  };
  const StreamAccesses &Lead = Streams.front();
  int64_t Ahead = BytesTo(Lead, Lead.least()) / Lead.stride();
  for (StreamAccesses &S : Streams) {
    int64_t Unit = std::gcd(PackBytes, Points * S.stride());
    auto Places = seq_inclusive(S.least(), S.least() + S.halo());
    auto Aligned = find_if(Places, [&](int64_t Place) {
      return (BytesTo(S, Place) - Ahead * S.stride()) % Unit == 0;
    });
    S.Own = Aligned == Places.end() ? S.least() : *Aligned;
  }
}

bool Packer::isGuarded(const StreamAccesses &S) const {
  return none_of(S.Members, [&](Member M) { return Body.alwaysRuns(*M.I); });
}

Function *Packer::makeLocate(const StreamAccesses &S) const {
  std::unique_ptr<Piece> P = Body.copy(1);
  IRBuilder<> B(P->startAfresh());
  const Member *Own =
      find_if(S.Members, [&](Member M) { return M.Place == S.Own; });
  const Member &Known = Own == S.Members.end() ? S.Members.front() : *Own;
  Value *Address = P->hoist(P->copyOf(getLoadStorePointerOperand(Known.I)));
  B.CreateStore(B.CreateConstGEP1_64(S.Element, Address, S.Own - Known.Place),
                P->own(0));
  // The source does not compute this address for every point.
  if (!Body.alwaysRuns(*Known.I))
    for (Instruction &I : P->code().getEntryBlock())
      I.dropPoisonGeneratingAnnotations();
  P->simplify();
  return P->release();
}

Packs::Stream Packer::describe(const StreamAccesses &S) const {
  bool Overwrites = S.isCoveredBy(
      [&](Instruction &I) { return isa<StoreInst>(I) && Body.alwaysRuns(I); });
  bool Reads = any_of(S.Members, [](Member M) { return isa<LoadInst>(M.I); });
  unsigned Before = S.Own - S.least();
  return {.Parameter = S.Array->getArgNo(),
          .Element = S.Element,
          .Step = unsigned(S.Step),
          .Before = Before,
          .After = unsigned(S.halo()) - Before,
          .Use = !S.isStored() ? Packs::Stream::Read
                 : !Overwrites ? Packs::Stream::MayUpdate
                 : Reads       ? Packs::Stream::Update
                               : Packs::Stream::Write,
          .Locate = makeLocate(S)};
}

std::unique_ptr<Piece> Packer::copyOnRegisters(size_t MorePointers) const {
  std::unique_ptr<Piece> P = Body.copy(Streams.size() + MorePointers);
  for (auto [Index, S] : enumerate(Streams))
    for (Member M : S.Members) {
      Instruction *Access = P->copyOf(M.I);
      Access->setOperand(
          isa<StoreInst>(Access),
          IRBuilder<>(Access).CreateGEP(
              S.Element, P->own(Index),
              ConstantInt::getSigned(X->getType(), M.Place - S.Own)));
    }
  return P;
}

/// Null if no stream is guarded, or if only the whole point can tell.
Function *Packer::makeProbe() const {
  SmallVector<Instruction *> Guarded;
  for (const StreamAccesses &S : Streams)
    if (isGuarded(S))
      append_range(Guarded, map_range(S.Members, std::mem_fn(&Member::I)));
  if (Guarded.empty() || !Body.K.Totals.empty() ||
      Body.Whole.readsEarlierStore())
    return nullptr;
  std::unique_ptr<Piece> P = copyOnRegisters(1);
  SmallPtrSet<Instruction *, 4> Answers;
  for (Instruction *Access : Guarded) {
    IRBuilder<> B(P->copyOf(Access));
    BasicBlock *Block = B.GetInsertBlock();
    Answers.insert(B.CreateStore(B.getTrue(), P->own(Streams.size())));
    Block->splitBasicBlock(B.GetInsertPoint());
    Block->getTerminator()->eraseFromParent();
    ReturnInst::Create(B.getContext(), Block);
  }
  P->eraseEffects([&](const Instruction &I) { return Answers.contains(&I); });
  P->simplify();
  return P->release();
}

std::optional<Packs> Packer::run() {
  if (!Body.isStraight() || !findStreams())
    return std::nullopt;
  Packs Result{.Points = PackBytes};
  for (const StreamAccesses &S : Streams)
    Result.Points = std::min<unsigned>(
        Result.Points, PackBytes / std::gcd(PackBytes, S.stride()));
  for (const StreamAccesses &S : Streams)
    Result.HeldBytes += Result.Points * S.stride() + S.halo() * S.size();
  if (Result.HeldBytes > MaxHeld ||
      Result.Points * Body.Whole.code().getInstructionCount() > MaxUnrolledSize)
    return std::nullopt;

  alignStreams(Result.Points);
  Result.Probe = makeProbe();
  for (const StreamAccesses &S : Streams)
    Result.Streams.emplace_back(describe(S)).IsLazy =
        Result.Probe && isGuarded(S);
  std::unique_ptr<Piece> Run = copyOnRegisters(0);
  Run->simplify();
  Result.Run = Run->release();
  return Result;
}

std::optional<Packs> offload::splitForPacks(const ShortBody &Body) {
  return Packer(Body).run();
}
