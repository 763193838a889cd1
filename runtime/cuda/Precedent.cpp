// Launches that can be repeated without a look at each row.

#include "Precedent.h"

#include <cstring>

using namespace vmcc::runtime;

static constexpr size_t MaxPrecedents = 8;

static bool isSame(VmccRange A, VmccRange B) {
  return A.Begin == B.Begin && A.End == B.End;
}

static bool asksTheSame(const VmccArray &A, const VmccArray &B) {
  return A.Flags == B.Flags &&
         (isScratch(A) ||
          (A.Base == B.Base && A.Stride == B.Stride &&
           isSame(A.Range, B.Range) && isSame(A.RowRange, B.RowRange)));
}

static bool isUnchanged(const std::pair<Use, std::vector<char>> &Table) {
  const auto &[Slots, Bytes] = Table;
  return (Slots.Target->keepsPointers() ||
          !Slots.Target->Dirty.bytesIn(Slots.Bytes)) &&
         !std::memcmp(toPointer(Slots.Bytes.Begin), Bytes.data(), Bytes.size());
}

void Precedent::applyTo(std::span<VmccArray> Arrays) const {
  for (size_t I = 0; I < Arrays.size(); ++I)
    if (!isScratch(Arrays[I]))
      Arrays[I] = Given[I];
}

const Precedent *Precedents::find(std::span<const VmccArray> Arrays,
                                  const Memory &Objects) const {
  auto Found = std::ranges::find_if(Known, [&](const Precedent &P) {
    return P.Generation == Objects.generation() &&
           std::ranges::equal(P.Asked, Arrays, asksTheSame) &&
           std::ranges::all_of(P.Tables, isUnchanged);
  });
  return Found == Known.end() ? nullptr : &*Found;
}

void Precedents::record(std::vector<VmccArray> Asked,
                        std::span<const VmccArray> Given,
                        const Placement &Places, const Memory &Objects) {
  auto Stays = [](const Use &U) {
    return U.Target->Group && !U.Target->IsManaged;
  };
  if (Places.tables().empty() || !std::ranges::all_of(Places.uses(), Stays) ||
      !std::ranges::all_of(Places.tables(), Stays))
    return;
  std::erase_if(Known, [&](const Precedent &P) {
    return P.Generation != Objects.generation();
  });
  if (Known.size() == MaxPrecedents)
    Known.erase(Known.begin());
  Known.push_back({Objects.generation(),
                   std::move(Asked),
                   {Given.begin(), Given.end()},
                   {},
                   Traffic::estimate(Places.uses()),
                   Places.findWritten()});
  for (const Use &U : Places.uses())
    U.Target->IsReliedOn = true;
  for (const Use &U : Places.tables()) {
    U.Target->IsReliedOn = true;
    // The host announces its stores to what the device has.
    if (!U.Target->keepsPointers() ||
        U.Target->OnDevice.bytesIn(U.Bytes) != U.Bytes.size())
      Known.back().Tables.emplace_back(
          U, std::vector(toPointer(U.Bytes.Begin), toPointer(U.Bytes.End)));
  }
}
