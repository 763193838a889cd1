// Gathers the reasons and the advice of several obstacles.

#include "vmcc/Plan/Decisions.h"

using namespace llvm;
using namespace vmcc;

void vmcc::addOnce(std::vector<std::string> &List, const std::string &Text) {
  if (!Text.empty() && !is_contained(List, Text))
    List.push_back(Text);
}

Decision vmcc::explainRefusal(ArrayRef<Obstacle> Obstacles, Verdict Outcome) {
  assert(!Obstacles.empty() && "a refusal must have a reason");
  Decision D{Outcome, Obstacles.front().Reason};
  for (const Obstacle &O : Obstacles) {
    addOnce(D.Blockers, O.Reason);
    addOnce(D.Advice, O.Advice);
  }
  return D;
}
