// Reads a value's operations back to constants, inductions and opaque symbols.

#include "Linearizer.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace vmcc;

static constexpr unsigned MaxExpressionDepth = 64;

/// Narrower counters, such as an 8-bit phase, usually wrap on purpose.
static constexpr unsigned MinWidthAssumedNotToWrap = 32;

Interval vmcc::getLimits(unsigned Width, Reading R) {
  if (Width >= 64)
    return R == Reading::Unsigned ? Interval{0, std::nullopt} : Interval{};
  if (R == Reading::Unsigned)
    return {0, static_cast<int64_t>(maxUIntN(Width))};
  return {minIntN(Width), maxIntN(Width)};
}

static unsigned getWidth(const Value *V) {
  return V->getType()->isPointerTy() ? 64 : V->getType()->getIntegerBitWidth();
}

Polynomial Linearizer::linearize(Value *V, Reading R) {
  if (getWidth(V) > 64)
    return Polynomial::invalid();
  // Addresses are computed modulo 2^64 anyway.
  if (getWidth(V) == 64 &&
      (R == Reading::Signed || V->getType()->isPointerTy()))
    R = Reading::Modular;
  if (auto Known = Cache.find({V, R}); Known != Cache.end())
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Polynomial Result = compute(V, R);
  Cache[{V, R}] = Result;
  return Result;
}

bool Linearizer::fits(const Polynomial &P, Interval Limits, unsigned Width) {
  Interval Range = Space.symbols().rangeOf(P);
  if (Range.intersect(Limits) == Range)
    return P.isValid();
  return Width >= MinWidthAssumedNotToWrap && Space.symbols().isAffine(P) &&
         Assume(P, Limits);
}

Polynomial Linearizer::compute(Value *V, Reading R) {
  unsigned Width = getWidth(V);
  if (R == Reading::Unsigned && Width == 64) {
    Polynomial P = linearize(V, Reading::Modular);
    return fits(P, getLimits(Width, R), Width) ? P : Polynomial::invalid();
  }

  Polynomial P =
      Depth <= MaxExpressionDepth ? expand(V, R) : Polynomial::invalid();
  if (P.isValid())
    return P;
  if (R != Reading::Modular) {
    P = linearize(V, Reading::Modular);
    // An invariant is better off as a symbol, which needs no check.
    if (!Space.symbols().isInvariant(P) && fits(P, getLimits(Width, R), Width))
      return P;
  }
  return Polynomial::symbol(Space.symbolFor(V, R != Reading::Unsigned));
}

/// Looks through the operation that defines \p V, where that is exact.
Polynomial Linearizer::expand(Value *V, Reading R) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return R == Reading::Unsigned ? static_cast<int64_t>(C->getZExtValue())
                                  : C->getSExtValue();
  if (auto *Phi = dyn_cast<PHINode>(V))
    return expandPhi(*Phi, R);
  if (auto *GEP = dyn_cast<GEPOperator>(V))
    return expandAddress(*GEP);
  auto *Op = dyn_cast<Operator>(V);
  if (!Op)
    return Polynomial::invalid();

  switch (Op->getOpcode()) {
  case Instruction::ZExt:
    return linearize(Op->getOperand(0), cast<Instruction>(V)->hasNonNeg()
                                            ? Reading::Signed
                                            : Reading::Unsigned);
  case Instruction::SExt:
    return R == Reading::Unsigned
               ? Polynomial::invalid()
               : linearize(Op->getOperand(0), Reading::Signed);
  case Instruction::Trunc: {
    auto *Trunc = dyn_cast<TruncInst>(V);
    bool IsExact = R == Reading::Modular ||
                   (Trunc && R == Reading::Signed && Trunc->hasNoSignedWrap());
    return IsExact ? linearize(Op->getOperand(0), R) : Polynomial::invalid();
  }
  default:
    return expandArithmetic(*Op, R);
  }
}

Polynomial Linearizer::expandArithmetic(Operator &Op, Reading R) {
  Value *A = nullptr;
  Value *B = nullptr;
  if (match(&Op, m_DisjointOr(m_Value(A), m_Value(B))))
    return linearize(A, R) + linearize(B, R);
  if (R != Reading::Unsigned && match(&Op, m_Not(m_Value(A))))
    return -linearize(A, R) - 1;

  auto *Overflowing = dyn_cast<OverflowingBinaryOperator>(&Op);
  if (!Overflowing ||
      (R == Reading::Signed && !Overflowing->hasNoSignedWrap()) ||
      (R == Reading::Unsigned && !Overflowing->hasNoUnsignedWrap()))
    return Polynomial::invalid();
  A = Op.getOperand(0);
  B = Op.getOperand(1);
  uint64_t Shift = 0;
  switch (Op.getOpcode()) {
  case Instruction::Add:
    return linearize(A, R) + linearize(B, R);
  case Instruction::Sub:
    return linearize(A, R) - linearize(B, R);
  case Instruction::Mul:
    return linearize(A, R) * linearize(B, R);
  case Instruction::Shl:
    if (match(B, m_ConstantInt(Shift)) && Shift < 63)
      return linearize(A, R) * (int64_t(1) << Shift);
    [[fallthrough]];
  default:
    return Polynomial::invalid();
  }
}

Polynomial Linearizer::expandAddress(GEPOperator &GEP) {
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Offset(64, 0);
  const DataLayout &Layout = Space.root().getHeader()->getDataLayout();
  if (!GEP.collectOffset(Layout, 64, Indices, Offset))
    return Polynomial::invalid();
  Polynomial Address = linearize(GEP.getPointerOperand(), Reading::Modular) +
                       Offset.getSExtValue();
  for (auto &[Index, Scale] : Indices)
    Address =
        Address + linearize(Index, Reading::Signed) * Scale.getSExtValue();
  return Address;
}

Polynomial Linearizer::expandPhi(PHINode &Phi, Reading R) {
  if (!Space.root().contains(&Phi))
    return Polynomial::invalid();
  if (Phi.getNumIncomingValues() == 1)
    return expandExitValue(Phi, R);
  if (!Space.analyses().LI.isLoopHeader(Phi.getParent()))
    return expandJoin(Phi, R);
  std::optional<Induction> IV = inductionOf(Phi, R);
  if (!IV)
    return Polynomial::invalid();
  Loop &L = *Space.analyses().LI.getLoopFor(Phi.getParent());
  return IV->Start +
         IV->Step * Polynomial::symbol(Space.symbols().counterOf(L));
}

/// Both arms of an `if` may step a counter alike.
Polynomial Linearizer::expandJoin(PHINode &Phi, Reading R) {
  if (!Space.analyses().LI.getLoopFor(Phi.getIncomingBlock(0))->contains(&Phi))
    return Polynomial::invalid();
  Polynomial P = linearize(Phi.getIncomingValue(0), R);
  bool IsSame = all_of(Phi.incoming_values(),
                       [&](Value *V) { return linearize(V, R) == P; });
  return IsSame ? P : expandGuardedStep(Phi, R);
}

/// Under an invariant test, such as the guard of an inner loop, a counter may
/// move by an invariant. It then moves by that times the test.
Polynomial Linearizer::expandGuardedStep(PHINode &Phi, Reading R) {
  const DominatorTree &DT = Space.analyses().DT;
  BasicBlock *Before = DT.getNode(Phi.getParent())->getIDom()->getBlock();
  auto *Branch = dyn_cast<BranchInst>(Before->getTerminator());
  if (Phi.getNumIncomingValues() != 2 || !Branch || !Branch->isConditional() ||
      !Space.root().isLoopInvariant(Branch->getCondition()))
    return Polynomial::invalid();
  auto Follows = [&](unsigned Incoming, unsigned Way) {
    return DT.dominates(BasicBlockEdge(Before, Branch->getSuccessor(Way)),
                        Phi.getOperandUse(Incoming));
  };
  unsigned IfTrue = Follows(1, 0);
  if (!Follows(IfTrue, 0) || !Follows(!IfTrue, 1))
    return Polynomial::invalid();

  const SymbolTable &Symbols = Space.symbols();
  Polynomial Still = linearize(Phi.getIncomingValue(!IfTrue), R);
  Polynomial Step = linearize(Phi.getIncomingValue(IfTrue), R) - Still;
  if (!Step.isValid() || !Symbols.isInvariant(Step) ||
      Step.mentions([&](SymbolID S) { return Symbols[S].isPointer(); }))
    return Polynomial::invalid();
  return Still + Step * Polynomial::symbol(Space.symbolFor(
                            Branch->getCondition(), /*IsSigned=*/false));
}

/// What an inner loop leaves behind: the value of its last iteration.
Polynomial Linearizer::expandExitValue(PHINode &Phi, Reading R) {
  Polynomial P = linearize(Phi.getIncomingValue(0), R);
  Loop *Inner = Space.analyses().LI.getLoopFor(Phi.getIncomingBlock(0));
  if (Inner->contains(&Phi))
    return P;
  const LoopBound *Bound = Space.boundOf(*Inner);
  if (!Bound || !Bound->Last || !Inner->getExitingBlock() ||
      !Inner->getParentLoop()->contains(&Phi))
    return Polynomial::invalid();
  P = P.substitute(Space.symbols().counterOf(*Inner), *Bound->Last);
  return Space.symbols().variesIn(P, *Inner) ? Polynomial::invalid() : P;
}

/// A phi that takes last iteration's value of an induction, and starts with
/// what that would have been. Loop rotation makes these.
std::optional<Induction> Linearizer::findTrailingInduction(PHINode &Phi,
                                                           Loop &L, Reading R) {
  if (!Open.empty() || !Trailing.insert(&Phi).second)
    return std::nullopt;
  Polynomial Next =
      linearize(Phi.getIncomingValueForBlock(L.getLoopLatch()), R);
  Polynomial Start =
      linearize(Phi.getIncomingValueForBlock(L.getLoopPreheader()), R);
  Trailing.erase(&Phi);
  SymbolID Counter = Space.symbols().counterOf(L);
  if (!Space.symbols().isAffine(Next) ||
      !(Next.substitute(Counter, -1) == Start))
    return std::nullopt;
  return Induction{Start, Next.coefficientOf(Counter)};
}

std::optional<Induction> Linearizer::inductionOf(PHINode &Phi, Reading R) {
  Loop *L = Space.analyses().LI.getLoopFor(Phi.getParent());
  if (!L || L->getHeader() != Phi.getParent() || Open.contains(L) ||
      !Phi.getType()->isIntOrPtrTy() || getWidth(&Phi) > 64)
    return std::nullopt;

  if (!Steps.contains({&Phi, R})) {
    // The trial sees the phi as a symbol, so its results must not be kept.
    Linearizer Trial(Space, [](const Polynomial &, Interval) { return false; });
    Trial.Open = Open;
    Trial.Open.insert(L);
    Trial.Depth = Depth;
    Polynomial Step =
        Trial.linearize(Phi.getIncomingValueForBlock(L->getLoopLatch()), R) -
        Trial.linearize(&Phi, R);
    Steps[{&Phi, R}] = Step;
  }
  Polynomial Step = Steps[{&Phi, R}];

  if (!Step.isValid() || Space.symbols().variesIn(Step, *L))
    return findTrailingInduction(Phi, *L, R);
  return Induction{
      linearize(Phi.getIncomingValueForBlock(L->getLoopPreheader()), R), Step};
}
