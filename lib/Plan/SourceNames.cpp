// Takes names from the survey of the source, or else from debug information.

#include "vmcc/Plan/SourceNames.h"

#include "vmcc/Report/LoopReport.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vmcc;

StringRef vmcc::getVariableName(Value &V) {
  if (auto *Global = dyn_cast<GlobalVariable>(&V)) {
    SmallVector<DIGlobalVariableExpression *> Described;
    Global->getDebugInfo(Described);
    return Described.empty() ? Global->getName()
                             : Described.front()->getVariable()->getName();
  }
  if (isa<Constant>(V))
    return "";
  SmallVector<DbgVariableRecord *> Records;
  findDbgUsers(&V, Records);
  // A record with an expression describes some function of the value.
  erase_if(Records, [](DbgVariableRecord *Record) {
    return Record->getExpression()->isComplex() || Record->hasArgList();
  });
  // The caller's name says more than an inlined function's parameter.
  auto *const *Best = min_element(Records, [](auto *A, auto *B) {
    return !A->getDebugLoc().getInlinedAt() && B->getDebugLoc().getInlinedAt();
  });
  return Records.empty() ? "" : (*Best)->getVariable()->getName();
}

static std::string quote(StringRef Name) { return ("`" + Name + "`").str(); }

static StringRef getArrayName(const Instruction &I) {
  auto *Pointer = const_cast<Value *>(getLoadStorePointerOperand(&I));
  return getVariableName(*getUnderlyingObject(Pointer));
}

std::string SourceNames::access(const Instruction &I) const {
  std::string Text = Report.describeAccess(I.getDebugLoc().get());
  if (!Text.empty())
    return quote(Text);
  // An access that LICM has moved has no place in the source any more.
  StringRef Array = getArrayName(I);
  if (Array.empty())
    return "an element";
  const auto *Global = dyn_cast<GlobalVariable>(getLoadStorePointerOperand(&I));
  bool IsScalar = Global && !Global->getValueType()->isAggregateType();
  return IsScalar ? quote(Array) : "an element of " + quote(Array);
}

static constexpr size_t MaxValues = 16;

/// False if \p V is a phi, and \p Later is only computed from its variable.
static bool isStateOf(Value &Later, Value &V) {
  auto *Phi = dyn_cast<PHINode>(&V);
  if (!Phi || &Later == Phi)
    return true;
  SmallSetVector<Value *, 8> Inputs(from_range, Phi->incoming_values());
  for (size_t Index = 0; Index < std::min(Inputs.size(), 4 * MaxValues);
       ++Index)
    if (isa<PHINode, SelectInst, BinaryOperator, CastInst>(Inputs[Index]))
      Inputs.insert_range(cast<User>(Inputs[Index])->operand_values());
  return Inputs.contains(&Later);
}

/// Whether \p Store keeps the variable of \p V, or adds it to its place.
static bool storesStateOf(StoreInst &Store, Value &V) {
  using namespace PatternMatch;
  Value *Stored = Store.getValueOperand(), *Added = nullptr;
  if (match(Stored, m_c_BinOp(m_Load(m_Specific(Store.getPointerOperand())),
                              m_Value(Added))) &&
      isa<PHINode>(Added))
    return true;
  return isa<PHINode>(Stored) || isStateOf(*Stored, V);
}

/// Names a value that has lost its name by what is made of it: another
/// variable, or a store.
static std::string describeByUse(Value &V, const SourceNames &Names) {
  SmallSetVector<Value *, 8> Derived;
  // A constant has no list of its uses.
  if (!isa<Constant>(V))
    Derived.insert(&V);
  std::string Best = "a value";
  bool IsFirst = true;
  for (size_t Index = 0; Index < std::min(Derived.size(), MaxValues); ++Index)
    for (User *U : Derived[Index]->users()) {
      if (auto *Store = dyn_cast<StoreInst>(U);
          Store && Store->getValueOperand() == Derived[Index]) {
        // The store that LICM has sunk has no column, and is the variable's
        // own.
        if (!Store->getDebugLoc() || Store->getDebugLoc().getCol() == 0)
          return Names.access(*Store);
        if (storesStateOf(*Store, V) && std::exchange(IsFirst, false))
          Best = Names.access(*Store);
      }
      if (StringRef Name = getVariableName(*U); !Name.empty()) {
        if (isStateOf(*U, V) || (isa<PHINode>(U) && Derived[Index] == &V))
          return quote(Name);
        continue;
      }
      if (isa<PHINode, SelectInst, BinaryOperator, CastInst>(U))
        Derived.insert(U);
    }
  return Best;
}

std::string SourceNames::variable(Value &V) const {
  // LICM keeps `a[i] += ...` in a register, and loads it before the loops.
  SmallSetVector<Value *, 4> Sources;
  Sources.insert(&V);
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    if (auto *Load = dyn_cast<LoadInst>(Sources[Index]))
      return access(*Load);
    if (StringRef Name = getVariableName(*Sources[Index]); !Name.empty())
      return quote(Name);
    if (auto *Phi = dyn_cast<PHINode>(Sources[Index]))
      for (Value *Incoming : Phi->incoming_values())
        if (isa<PHINode, LoadInst>(Incoming))
          Sources.insert(Incoming);
  }
  return describeByUse(V, *this);
}

std::string SourceNames::pointer(const Access &A) const {
  StringRef Array = getArrayName(*A.I);
  return Array.empty() ? "the pointer in " + access(*A.I) : quote(Array);
}

static std::string describeDistance(const Dependence &D) {
  std::optional<unsigned> Level = D.carrierLevel();
  if (!Level)
    return "in the same iteration";
  std::optional<int64_t> Distance = D.Distances[*Level].asConstant();
  if (!Distance)
    return "in a later iteration";
  return Distance == 1 ? "one iteration later"
                       : formatv("{0} iterations later", *Distance).str();
}

Obstacle SourceNames::dependence(const AccessPair &Pair,
                                 const Dependence &D) const {
  std::string SourceLine = onLine(*D.Source->I);
  std::string SinkLine = onLine(*D.Sink->I);
  bool IsCertain = Pair.Relation == AccessPair::Solved &&
                   D.Distances[D.carrierLevel().value_or(0)].asConstant();
  Obstacle Result{
      formatv("{0} {1}{2} {3} {4} as {5}{6} {7}", access(*D.Source->I),
              D.Source->IsWrite ? "written" : "read", SourceLine,
              IsCertain ? "is" : "may be",
              D.Sink->IsWrite ? "overwritten" : "read", access(*D.Sink->I),
              SinkLine == SourceLine ? "" : SinkLine, describeDistance(D))};

  if (Pair.Relation == AccessPair::Solved)
    return Result;
  const Access &Written = D.Source->IsWrite ? *D.Source : *D.Sink;
  const Value *Object =
      getUnderlyingObject(getLoadStorePointerOperand(Written.I));
  if (D.Source->Base != D.Sink->Base && isa<Argument>(Object))
    Result.Advice = formatv("declare {0} `restrict` if no other pointer "
                            "reaches its elements",
                            pointer(Written));
  else
    Result.Advice = "put `#pragma GCC ivdep` before the loop if no two "
                    "iterations touch the same element";
  return Result;
}
