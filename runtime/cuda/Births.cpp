// Heap blocks that no launch has looked for yet.

#include "Births.h"

using namespace vmcc::runtime;

bool Births::addSmall(const Birth &Block) {
  uintptr_t Begin = Block.Extent.Begin;
  size_t Group = std::ranges::find(Groups, Block.Group) - Groups.begin();
  if (Block.Extent.size() >> SizeBits || Begin % Grain || Group >> GroupBits)
    return false;
  if (Group == Groups.size())
    Groups.push_back(Block.Group);
  Entry &Own = Small[Begin / PartSize][Begin % PartSize / Grain];
  SmallCount += !Own.Size;
  Own = {uint16_t(Block.Extent.size()), uint16_t(Group)};
  return true;
}

void Births::add(const Birth &Block) {
  if (!addSmall(Block))
    Large[Block.Extent.Begin] = Block;
}

bool Births::remove(uintptr_t Begin) {
  if (auto Part = Small.find(Begin / PartSize);
      Part != Small.end() && Begin % Grain == 0)
    if (Entry &Own = Part->second[Begin % PartSize / Grain]; Own.Size) {
      Own.Size = 0;
      --SmallCount;
      return true;
    }
  return Large.erase(Begin);
}

std::vector<Birth> Births::take() {
  std::vector<Birth> All;
  Newest.drainInto(All);
  // Clearing a map would take as long as it was once large.
  for (; !Large.empty(); Large.erase(Large.begin()))
    All.push_back(Large.begin()->second);
  for (; !Small.empty(); Small.erase(Small.begin())) {
    uintptr_t Begin = Small.begin()->first * PartSize;
    for (Entry Own : Small.begin()->second) {
      if (Own.Size)
        All.push_back({{Begin, Begin + Own.Size}, Groups[Own.Group]});
      Begin += Grain;
    }
  }
  SmallCount = 0;
  std::ranges::sort(All, {}, [](const Birth &B) { return B.Extent.Begin; });
  return All;
}
