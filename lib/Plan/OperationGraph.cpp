// Finds the cycles as strongly connected components, and list-schedules those.

#include "OperationGraph.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/LoopInfo.h"

#include <set>

using namespace llvm;
using namespace vmcc;

using Node = OperationGraph::Node;

OperationGraph::OperationGraph(const StripPlan &Plan) : Plan(Plan) {
  SmallVector<Instruction *> Instructions;
  for (BasicBlock *BB : Plan.Nest.flow().blocks())
    for (Instruction &I : *BB) {
      if (!Plan.Live.contains(&I))
        continue;
      Instructions.push_back(&I);
      // A sunk store comes after its loop, even if it is the first thing in it.
      for (Operation Op :
           {Plan.operationOf(Plan.SunkStores.contains(&I) ? BB->back() : I),
            Plan.operationOf(I)})
        if (!ByOperation.contains(Op))
          ByOperation[Op] = &addNode({Step::Parallel, {Op}});
    }

  for (Instruction *I : Instructions) {
    Node *User = nodeOf(*I);
    for (Instruction *Input : Plan.inputsOf(*I))
      if (nodeOf(*Input) != User)
        addEdge(*Input, *I);
    const Recurrence *R = Plan.recurrenceOf(I);
    User->IsSerial |= R && R->Kind == Recurrence::Serial;
  }
}

Node &OperationGraph::addNode(Step Work) {
  Node &N = Nodes.emplace_back(Node{std::move(Work)});
  N.Position = Nodes.size() - 1;
  return N;
}

Node *OperationGraph::nodeOf(Instruction &I) const {
  return ByOperation.lookup(Plan.operationOf(I));
}

void OperationGraph::addCut(Step Cut, ArrayRef<Instruction *> Inputs) {
  Node &N = addNode(std::move(Cut));
  for (Instruction *Input : Inputs)
    N.Predecessors.push_back(nodeOf(*Input));
  Cuts.push_back(&N);
}

void OperationGraph::addEdge(Instruction &From, Instruction &To) {
  Node *Source = nodeOf(From);
  Node *Sink = nodeOf(To);
  if (Source && Sink && !is_contained(Sink->Predecessors, Source))
    Sink->Predecessors.push_back(Source);
}

void OperationGraph::findCycles() {
  Node Everything{{Step::Parallel}};
  for (Node &N : Nodes) {
    Everything.Predecessors.push_back(&N);
    N.Phase = Cuts.size();
  }
  for (auto SCC = scc_begin(&Everything); SCC->front() != &Everything; ++SCC) {
    SmallVector<Node *, 1> Members(ArrayRef<Node *>{*SCC});
    sort(Members, [](Node *A, Node *B) { return A->Position < B->Position; });
    for (Node *N : Members) {
      N->Component = Components.size();
      N->IsSerial |= SCC.hasCycle();
    }
    Components.push_back(std::move(Members));
  }

  df_iterator_default_set<Node *> Visited;
  for (auto [Phase, Cut] : enumerate(Cuts))
    for (Node *N : depth_first_ext(Cut, Visited))
      N->Phase = Phase;
}

bool OperationGraph::inOneCycle(Instruction &A, Instruction &B) const {
  Node *First = nodeOf(A);
  Node *Second = nodeOf(B);
  return First && Second && First->IsSerial &&
         First->Component == Second->Component;
}

std::vector<Step> OperationGraph::schedule() const {
  std::vector<unsigned> Waiting(Components.size());
  std::vector<SmallVector<unsigned, 4>> Successors(Components.size());
  for (const Node &N : Nodes)
    for (const Node *Before : N.Predecessors)
      if (Before->Component != N.Component) {
        ++Waiting[N.Component];
        Successors[Before->Component].push_back(N.Component);
      }

  // One list for parallel components and one for serial ones.
  std::array<std::set<std::tuple<unsigned, unsigned, unsigned>>, 2> Ready;
  auto Release = [&](unsigned Component) {
    const Node &First = *Components[Component].front();
    Ready[First.IsSerial].emplace(First.Phase, First.Position, Component);
  };
  for (unsigned Component = 0; Component < Components.size(); ++Component)
    if (Waiting[Component] == 0)
      Release(Component);

  std::vector<Step> Steps;
  // Staying with one kind for as long as possible makes the fewest lane loops.
  for (bool Serial = false; !Ready[0].empty() || !Ready[1].empty();
       Serial = !Serial) {
    if (Serial)
      Steps.push_back({Step::Serial});
    while (!Ready[Serial].empty()) {
      unsigned Component = std::get<2>(*Ready[Serial].begin());
      Ready[Serial].erase(Ready[Serial].begin());
      for (const Node *N : Components[Component]) {
        if (Serial)
          Steps.back().Operations.push_back(N->operation());
        else
          Steps.push_back(N->Work);
      }
      for (unsigned Next : Successors[Component])
        if (--Waiting[Next] == 0)
          Release(Next);
    }
  }
  return Steps;
}
