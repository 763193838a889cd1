// Finds the totals of a grid. The analysis says what the grid's innermost loop
// does to each. The loops around it may only hand the value on:
//
//   for (i ...)                    outer = phi(initial, merged)
//     if (n > 0)
//       for (j ...)                current = phi(outer, next)
//         sum += a[i][j];          next = current + a[i][j]
//                                  merged = phi(outer, next)

#include "Totals.h"

#include "vmcc/Plan/SourceNames.h"
#include "vmcc/Support/LoopAttributes.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::offload;

static constexpr std::pair<RecurKind, Merge> Rules[] = {
    {RecurKind::Add, Merge::Add},
    {RecurKind::FAdd, Merge::Add},
    {RecurKind::Mul, Merge::Multiply},
    {RecurKind::FMul, Merge::Multiply},
    {RecurKind::And, Merge::And},
    {RecurKind::Or, Merge::Or},
    {RecurKind::Xor, Merge::Xor},
    {RecurKind::SMin, Merge::SignedMin},
    {RecurKind::SMax, Merge::SignedMax},
    {RecurKind::UMin, Merge::UnsignedMin},
    {RecurKind::UMax, Merge::UnsignedMax},
    {RecurKind::FMin, Merge::FloatMin},
    {RecurKind::FMax, Merge::FloatMax},
};

Merge offload::getMergeRule(RecurKind Operation) {
  const auto *Rule =
      find_if(Rules, [&](const auto &R) { return R.first == Operation; });
  assert(Rule != std::end(Rules) && "a reduction without a rule");
  return Rule->second;
}

Merge PlannedTotal::rule() const {
  return Update.Kind == Recurrence::Reduction ? getMergeRule(Update.Operation)
                                              : Merge::Selected;
}

namespace {
/// The phis that are connected to a total outside the loop that updates it.
class CarrierWeb {
public:
  CarrierWeb(const Loop &Root, const Loop &Inner, PlannedTotal &Total)
      : Root(Root), Inner(Inner), Total(Total),
        Current(cast<PHINode>(Total.Update.Value.Current)),
        Next(Total.Update.Value.Next) {}

  /// Fills in the total, if the phis do nothing but hand it on.
  bool trace();

private:
  bool addSource(Value *V, BasicBlock *From);
  bool addUsers(Value &V);
  bool isLatest(Value *V, BasicBlock *From) const;

  const Loop &Root, &Inner;
  PlannedTotal &Total;
  PHINode *Current;
  Value *Next;
  SmallSetVector<PHINode *, 8> Carriers;
  /// Each value that is handed on, and the block at whose end that happens.
  SmallVector<std::pair<Value *, BasicBlock *>> Edges;
};
} // namespace

bool CarrierWeb::addSource(Value *V, BasicBlock *From) {
  if (From == Root.getLoopPreheader())
    return !std::exchange(Total.Initial, V);
  Edges.emplace_back(V, From);
  auto *Phi = dyn_cast<PHINode>(V);
  if (V == Next)
    return true;
  if (!Phi || !Root.contains(Phi) || Inner.contains(Phi))
    return false;
  Carriers.insert(Phi);
  return true;
}

bool CarrierWeb::addUsers(Value &V) {
  for (User *U : V.users()) {
    auto *Phi = dyn_cast<PHINode>(U);
    if (Phi == Current || (&V == Next && Inner.contains(cast<Instruction>(U))))
      continue;
    if (!Phi || Inner.contains(Phi))
      return false;
    if (Root.contains(Phi)) {
      Carriers.insert(Phi);
    } else {
      Total.Results.push_back(Phi);
      Edges.emplace_back(&V, Root.getLoopLatch());
    }
  }
  return true;
}

/// Whether no other value of the total arises between \p V and the end of
/// \p From. If one did, the source would be dropping some updates.
bool CarrierWeb::isLatest(Value *V, BasicBlock *From) const {
  SmallSetVector<BasicBlock *, 8> Between;
  Between.insert(From);
  for (size_t Index = 0; Index < Between.size(); ++Index) {
    BasicBlock *BB = Between[Index];
    auto IsHere = [&](PHINode *Phi) { return Phi->getParent() == BB; };
    if (Inner.contains(BB) || any_of(Carriers, IsHere)) {
      if (V == Next
              ? !Inner.contains(BB)
              : !IsHere(cast<PHINode>(V)) || count_if(Carriers, IsHere) > 1)
        return false;
    } else if (BB == Root.getHeader()) {
      return false;
    } else {
      Between.insert_range(predecessors(BB));
    }
  }
  return true;
}

bool CarrierWeb::trace() {
  BasicBlock *Preheader = Inner.getLoopPreheader();
  if (!addSource(Current->getIncomingValueForBlock(Preheader), Preheader) ||
      !addUsers(*Next))
    return false;
  for (size_t Index = 0; Index < Carriers.size();) {
    PHINode &Phi = *Carriers[Index++];
    for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks()))
      if (!addSource(V, From))
        return false;
    if (!addUsers(Phi))
      return false;
  }
  Total.Carriers = Carriers.takeVector();
  Carriers.insert_range(Total.Carriers);
  return Total.Initial && all_of(Edges, [&](const auto &Edge) {
           return isLatest(Edge.first, Edge.second);
         });
}

static Error refuseRecurrence(const Recurrence &R, const SourceNames &Names) {
  std::string Name = Names.variable(*R.Value.Current);
  if (R.NeedsReassociation && findAccumulation(R) != RecurKind::None)
    return refuse("computing " + Name +
                      " in parallel would change its rounding",
                  "allow that with -fassociative-math or -ffast-math");
  if (Name.starts_with('`'))
    return refuse("each iteration needs the value of " + Name +
                  " from the one before");
  auto *Next = dyn_cast<Instruction>(R.Value.Next);
  return refuse("each iteration needs " + Name +
                " that the one before computes" + (Next ? onLine(*Next) : ""));
}

/// The array or the table of rows that \p A goes through, if that is plain.
static std::optional<SymbolID> findOrigin(const NestModel &Nest,
                                          const Access &A) {
  const Symbol &Base = Nest.symbols()[A.Base];
  if (Base.IsInvariant)
    return A.Base;
  auto *Row = dyn_cast<LoadInst>(Base.V);
  return Row ? findOrigin(Nest, *Nest.accessOf(*Row)) : std::nullopt;
}

/// Whether running the nest once more would change nothing. The runtime makes
/// sure that arrays of different origins lie apart.
static bool isRepeatable(const NestModel &Nest) {
  SmallSet<SymbolID, 4> Read, Written;
  for (const Access &A : Nest.accesses()) {
    if (A.PrivateTo || A.I->getType()->isPointerTy())
      continue;
    std::optional<SymbolID> Origin = findOrigin(Nest, A);
    if (!Origin)
      return false;
    (A.IsWrite ? Written : Read).insert(*Origin);
  }
  return none_of(Written, [&](SymbolID S) { return Read.contains(S); });
}

static Expected<std::vector<Recurrence>>
classify(const NestModel &Nest, const Slice &Part, Loop &Innermost) {
  SmallVector<Carried> Values;
  for (PHINode &Phi : Innermost.getHeader()->phis())
    if (Part.contains(&Phi) && !Nest.space().inductionOf(Phi))
      Values.push_back(
          {&Phi, Phi.getIncomingValueForBlock(Innermost.getLoopLatch())});
  if (Values.empty())
    return std::vector<Recurrence>();
  Expected<std::unique_ptr<NestModel>> Inner =
      NestModel::analyze(Innermost, Nest.analyses(), {});
  if (!Inner)
    return Inner.takeError();
  return classifyRecurrences(
      **Inner, Values,
      getBooleanLoopAttribute(&Innermost, loop_attribute::Reassociate),
      /*CanStopAtNaN=*/true);
}

Expected<std::vector<PlannedTotal>>
offload::findTotals(const NestModel &Nest, const Slice &Part,
                    const LoopScans &Scans, Loop &Innermost,
                    ArrayRef<PHINode *> Results, const SourceNames &Names) {
  Expected<std::vector<Recurrence>> Recurrences =
      classify(Nest, Part, Innermost);
  if (!Recurrences)
    return Recurrences.takeError();

  std::vector<PlannedTotal> Totals;
  for (Recurrence &R : *Recurrences) {
    if (Scans.carries(*R.Value.Current))
      continue;
    if (R.IsResetByNaN && !isRepeatable(Nest))
      return refuse(
          "a NaN would reset " + Names.variable(*R.Value.Current) +
              ", and then the order of the iterations matters",
          "write the test so that it keeps the old value unless the new one is "
          "better, or rule NaNs out with -ffinite-math-only");
    Totals.push_back({R, nullptr});
    if (!R.isPrivatizable() || R.Value.Current->getType()->isPointerTy() ||
        !CarrierWeb(Nest.root(), Innermost, Totals.back()).trace())
      return refuseRecurrence(R, Names);
  }

  for (PHINode *Result : Results) {
    if (any_of(Totals,
               [&](auto &T) { return is_contained(T.Results, Result); }))
      continue;
    Value *Last = Result->getIncomingValue(0);
    if (&Innermost != &Nest.root() || Last->getType()->isPointerTy())
      return refuse(Names.variable(*Last) + " is used after the loop");
    Totals.push_back({{{nullptr, Last}, Recurrence::LastValue},
                      Constant::getNullValue(Last->getType()),
                      {},
                      {Result}});
  }
  return Totals;
}
