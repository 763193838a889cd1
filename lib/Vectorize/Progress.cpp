// Treats the counter and the recurrences' states as one list of values.

#include "Progress.h"

using namespace llvm;
using namespace vmcc;

SmallVector<Value **> Progress::slots() {
  SmallVector<Value **> Slots = {&First};
  for (RecurrenceState &State : States)
    for (Value **Slot : {&State.Value, &State.Stamp})
      if (*Slot)
        Slots.push_back(Slot);
  return Slots;
}

Progress Progress::merge(ArrayRef<std::pair<BasicBlock *, Progress>> Ways,
                         IRBuilderBase &B) {
  Progress Merged = Ways.front().second;
  for (Value **Slot : Merged.slots())
    *Slot = B.CreatePHI((*Slot)->getType(), Ways.size());
  for (auto [From, Way] : Ways)
    for (auto [Phi, Incoming] : zip(Merged.slots(), Way.slots()))
      cast<PHINode>(*Phi)->addIncoming(*Incoming, From);
  return Merged;
}
