// Reads chains of address arithmetic as C's subscripts and members.

#include "Addresses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace vmcc::cuda;

Address::Address(const Value &Pointer) : Base(&Pointer) {
  while (const auto *Step = dyn_cast<GetElementPtrInst>(Base)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Constant(64, 0);
    Step->collectOffset(Step->getDataLayout(), 64, Indices, Constant);
    Bytes.Constant += Constant.getSExtValue();
    for (auto &[Index, Scale] : reverse(Indices))
      Bytes.Terms.insert(Bytes.Terms.begin(), {Index, Scale.getSExtValue()});
    Base = Step->getPointerOperand();
  }
}

/// Takes out of \p Bytes what is a whole number of \p Element.
static Offset takeSubscript(Offset &Bytes, const CType &Element) {
  Offset Subscript;
  erase_if(Bytes.Terms, [&](const auto &Term) {
    if (Term.second % Element.Size)
      return false;
    Subscript.Terms.emplace_back(Term.first, Term.second / Element.Size);
    return true;
  });
  // `A[i][j-1]` is more likely than `A[i-1][j+99]`.
  const CType *Indexed = &Element;
  while (Indexed->Kind == CType::Array &&
         all_of(Bytes.Terms, [&](const auto &Term) {
           return Term.second % Indexed->Element->Size;
         }))
    Indexed = Indexed->Element;
  int64_t Back = Indexed->Kind == CType::Array ? Indexed->Size / 2 : 0;
  Subscript.Constant = divideFloorSigned(Bytes.Constant + Back, Element.Size);
  Bytes.Constant -= Subscript.Constant * Element.Size;
  return Subscript;
}

std::optional<Path>
vmcc::cuda::findPath(const CType &Pointee, Offset Bytes,
                     function_ref<bool(const CType &)> IsGoal) {
  Path Way{{{nullptr, takeSubscript(Bytes, Pointee)}}, &Pointee};
  while (!Bytes.isZero() || !IsGoal(*Way.Type)) {
    if (Way.Type->Kind == CType::Array) {
      Way.Type = Way.Type->Element;
      Way.Steps.push_back({nullptr, takeSubscript(Bytes, *Way.Type)});
      continue;
    }
    auto Member = find_if(Way.Type->Members, [&](const CType::Member &M) {
      return M.Offset <= Bytes.Constant &&
             Bytes.Constant < M.Offset + M.Type->Size;
    });
    if (Member == Way.Type->Members.end())
      return std::nullopt;
    Bytes.Constant -= Member->Offset;
    Way.Steps.push_back({&*Member});
    Way.Type = Member->Type;
  }
  return Way;
}

namespace {
struct TypedAccess {
  Offset Bytes;
  Type *Accessed;
};
} // namespace

static void findAccesses(const Value &Pointer,
                         SmallVectorImpl<TypedAccess> &Accesses) {
  for (const User *U : Pointer.users()) {
    if (isa<GetElementPtrInst>(U))
      findAccesses(*U, Accesses);
    else if (getLoadStorePointerOperand(U) == &Pointer)
      Accesses.push_back({Address(Pointer).Bytes, getLoadStoreType(U)});
    else if (const auto *Update = dyn_cast<AtomicRMWInst>(U);
             Update && Update->getOperation() != AtomicRMWInst::Xchg)
      Accesses.push_back({Address(Pointer).Bytes, U->getType()});
  }
}

const Value &vmcc::cuda::findArray(const Value &Pointer) {
  SmallVector<const Value *, 1> Bases;
  getUnderlyingObjects(&Pointer, Bases, nullptr, /*MaxLookup=*/0);
  const auto *Row = dyn_cast<LoadInst>(Bases.front());
  return Row ? findArray(*Row->getPointerOperand()) : *Bases.front();
}

const CType &vmcc::cuda::choosePointee(ArrayRef<const Value *> Pointers,
                                       ArrayRef<const CType *> Candidates,
                                       TypeTable &Types) {
  SmallVector<TypedAccess> Accesses;
  for (const Value *Pointer : Pointers)
    findAccesses(*Pointer, Accesses);

  // Of equally good ones the first wins, so elements come before their arrays.
  SmallSetVector<const CType *, 4> Choices;
  for (const CType *Candidate : make_filter_range(Candidates, identity())) {
    bool IsIndexed = any_of(Accesses, [&](TypedAccess A) {
      return !takeSubscript(A.Bytes, *Candidate).isZero();
    });
    if (Candidate->Kind == CType::Array && !IsIndexed)
      Choices.insert(Candidate->Element);
    Choices.insert(Candidate);
  }
  for (const TypedAccess &A : Accesses)
    Choices.insert(&Types.get(*A.Accessed));
  Choices.insert(&Types.getBytes());

  auto CountDescribed = [&](const CType *Pointee) {
    return count_if(Accesses, [&](const TypedAccess &A) {
      return findPath(*Pointee, A.Bytes,
                      [&](const CType &T) { return T.holds(*A.Accessed); });
    });
  };
  const CType *Best = *max_element(Choices, [&](auto *A, auto *B) {
    return CountDescribed(A) < CountDescribed(B);
  });
  Types.use(Best);
  return *Best;
}
