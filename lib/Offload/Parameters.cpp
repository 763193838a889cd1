// The values that a nest's kernels take from the host, with their source names.

#include "Parameters.h"

#include "Orderings.h"
#include "ScalarHomes.h"
#include "vmcc/Plan/SourceNames.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

/// The records that say that a variable is \p V, or is at that address.
static SmallVector<DbgVariableRecord *> findRecords(Value &V) {
  SmallVector<DbgVariableRecord *> Records;
  if (!isa<Constant>(V))
    findDbgUsers(&V, Records);
  erase_if(Records, [](DbgVariableRecord *Record) {
    return Record->getExpression()->getNumElements() || Record->hasArgList();
  });
  // Of a variable and a copy of it, the variable was declared first.
  auto Order = [](const DbgVariableRecord *Record) {
    return std::pair(Record->getVariable()->getLine(),
                     Record->getVariable()->getName());
  };
  sort(Records, [&](auto *A, auto *B) { return Order(A) < Order(B); });
  return Records;
}

Namer::Namer(const Loop &Root, const SourceNames &Names)
    : Start(Root.getStartLoc().get()), Names(Names) {}

/// Only a variable of the function that the loop was written in.
StringRef Namer::localVariableOf(Value &V) const {
  for (DbgVariableRecord *Record : findRecords(V))
    if (Start && Record->getDebugLoc().getInlinedAt() == Start->getInlinedAt())
      return Record->getVariable()->getName();
  return "";
}

std::string Namer::variableOf(Value &V) const {
  if (isa<GlobalVariable>(V))
    return getVariableName(V).str();
  if (StringRef Local = localVariableOf(V); !Local.empty())
    return Local.str();
  SmallVector<DbgVariableRecord *> Records = findRecords(V);
  return Records.empty() ? "" : Records.back()->getVariable()->getName().str();
}

/// `T[i + 1]` of `T[i + 1][j].x`.
static StringRef dropLastSubscript(StringRef Text) {
  Text = Text.take_front(Text.rfind(']') + 1);
  for (int Depth = 0; !Text.empty();) {
    Depth += (Text.back() == ']') - (Text.back() == '[');
    Text = Text.drop_back();
    if (Depth == 0)
      break;
  }
  return Text;
}

/// What the text of \p Element calls the array at \p Base, or its macro. A
/// macro that also reaches other arrays of \p Nest keeps its arguments.
static std::string nameInAccess(const Access &Element, const Value &Base,
                                const NestModel &Nest,
                                const SourceNames &Names) {
  std::string Quoted = Names.access(*Element.I);
  if (!Quoted.starts_with('`'))
    return "";
  StringRef Text = StringRef(Quoted).trim('`');
  if (StringRef Macro = Text.split('(').first;
      Macro != Text && !Macro.empty() &&
      all_of(Macro, [](char C) { return isAlnum(C) || C == '_'; })) {
    bool IsShared = any_of(Nest.accesses(), [&](const Access &Other) {
      return Other.Base != Element.Base &&
             Nest.symbols()[Other.Base].IsInvariant &&
             Nest.symbols()[Element.Base].IsInvariant &&
             Names.access(*Other.I).starts_with(("`" + Macro + "(").str());
    });
    return (IsShared ? Text : Macro).str();
  }
  StringRef Name = dropLastSubscript(Text);
  return (isa<LoadInst>(Base) ? Name : Name.split('[').first).str();
}

std::string Namer::describe(const Array &A, Value &Base,
                            const NestModel &Nest) const {
  if (std::optional<Home> Place = findHome(Base))
    return Place->Name.str() + (Place->Kind == Home::Part ? "_part" : "");
  if (StringRef Local = localVariableOf(Base); !Local.empty())
    return Local.str();
  // An access in the loop's own text says what the loop calls it. One in a
  // helper is better than no name.
  std::string InHelper;
  for (const Access *Element :
       A.isTable() ? ArrayRef(A.Rows.Loads) : A.Accesses) {
    const DebugLoc &Place = Element->I->getDebugLoc();
    std::string Name = nameInAccess(*Element, Base, Nest, Names);
    if (!Start || !Place || Name.empty() || !A.HasPlainOffsets)
      continue;
    if (Place.getInlinedAt() == Start->getInlinedAt())
      return Name;
    InHelper = std::move(Name);
  }
  std::string Name = describe(Base);
  return Name.empty() ? InHelper : Name;
}

static StringRef findMemberName(const DIType *Type, uint64_t Offset) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type))
    Type = Derived->getBaseType();
  if (const auto *Record = dyn_cast_or_null<DICompositeType>(Type))
    for (const DINode *Element : Record->getElements())
      if (const auto *Member = dyn_cast<DIDerivedType>(Element);
          Member && Member->getOffsetInBits() == 8 * Offset)
        return Member->getName();
  return "";
}

/// `m->width` for a load that has lost its place in the source by being
/// hoisted.
std::string Namer::describeMember(Value &V) const {
  Value *Loaded = &V;
  if (auto *Guarded = dyn_cast<PHINode>(&V))
    Loaded = Guarded->getIncomingValue(0);
  auto *Load = dyn_cast<LoadInst>(Loaded);
  if (!Load)
    return "";
  APInt Offset(64, 0);
  Value &Record = *Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  for (const DIType *Type : pointeesOf(Record))
    if (StringRef Member = findMemberName(Type, Offset.getZExtValue());
        !Member.empty())
      return variableOf(Record) + "->" + Member.str();
  return "";
}

/// `grid.cells` for a member of a struct that lives in registers.
static std::string describeFragment(Value &V) {
  SmallVector<DbgVariableRecord *> Records;
  if (!isa<Constant>(V))
    findDbgUsers(&V, Records);
  std::string First;
  for (DbgVariableRecord *Record : Records) {
    const DILocalVariable &Struct = *Record->getVariable();
    auto Fragment = Record->getFragment();
    if (!Fragment || Record->getExpression()->isComplex())
      continue;
    StringRef Member =
        findMemberName(Struct.getType(), Fragment->OffsetInBits / 8);
    std::string Name = (Struct.getName() + "." + Member).str();
    if (!Member.empty() && (First.empty() || Name < First))
      First = std::move(Name);
  }
  return First;
}

std::string Namer::describe(Value &V) const {
  if (std::string Name = variableOf(V); !Name.empty())
    return Name;
  if (std::string Name = describeMember(V); !Name.empty())
    return Name;
  if (std::string Name = describeFragment(V); !Name.empty())
    return Name;
  std::string Quoted = Names.variable(V);
  return Quoted.starts_with('`') ? StringRef(Quoted).trim('`').str() : "";
}

SourceTypes Namer::pointeesOf(Value &Pointer) {
  SourceTypes Types;
  if (auto *Global = dyn_cast<GlobalVariable>(&Pointer)) {
    SmallVector<DIGlobalVariableExpression *> Described;
    Global->getDebugInfo(Described);
    for (DIGlobalVariableExpression *Entry : Described)
      Types.push_back(Entry->getVariable()->getType());
  }
  for (DbgVariableRecord *Record : findRecords(Pointer)) {
    DIType *Type = Record->getVariable()->getType();
    // Look through typedefs and qualifiers, and then through one pointer.
    for (bool IsPointee = !Record->isDbgValue(); !IsPointee;) {
      auto *Derived = dyn_cast_or_null<DIDerivedType>(Type);
      Type = Derived ? Derived->getBaseType() : nullptr;
      IsPointee = !Derived || Derived->getTag() == dwarf::DW_TAG_pointer_type;
    }
    if (Type && !is_contained(Types, Type))
      Types.push_back(Type);
  }
  return Types;
}

unsigned ParameterList::add(Value *V, StringRef FallbackName) {
  std::string Name = isa<ConstantData>(V) ? "" : Names.describe(*V);
  Target.Parameters.push_back(
      {Name.empty() ? FallbackName.str() : Name, V->getType()});
  Values.push_back(V);
  return Values.size() - 1;
}

unsigned ParameterList::get(Value *V, StringRef FallbackName) {
  if (!contains(V))
    Indices[V] = add(V, FallbackName);
  return Indices[V];
}

unsigned ParameterList::addArray(const Array &A, Value *Base, ArrayUse Use,
                                 const NestModel &Nest) {
  unsigned Index = Use.RowStride ? add(Base, "rows") : get(Base, "array");
  if (std::string Name = Names.describe(A, *Base, Nest); !Name.empty())
    Target.Parameters[Index].Name = std::move(Name);
  Target.Parameters[Index].Array = Use;
  Target.Parameters[Index].Pointees = Namer::pointeesOf(*Base);
  return Index;
}

unsigned ParameterList::addCopies(const ArrayCopy &Copy, int64_t ElementSize,
                                  Value *Count) {
  Target.Parameters[Copy.Of].Array->In = true;
  const Parameter Original = Target.Parameters[Copy.Of];
  Parameter New{Original.Name + (Count ? "_copies" : "_before"), Original.Type};
  New.Copies = {Copy.Of, ElementSize, std::nullopt, Copy.IsOfScalar};
  if (Count)
    New.Copies->Count = get(Count, Original.Name + "_count");
  else
    New.Pointees = Original.Pointees;
  Target.Parameters.push_back(std::move(New));
  Values.push_back(nullptr);
  return Values.size() - 1;
}

unsigned ParameterList::getLocal(StringRef Name, Type *T) {
  for (auto [Index, P] : enumerate(Target.Parameters))
    if (P.IsLocal && P.Name == Name)
      return Index;
  Target.Parameters.push_back({.Name = Name.str(), .Type = T, .IsLocal = true});
  Values.push_back(nullptr);
  return Values.size() - 1;
}
