// A loop is a strongly connected part of the flow graph. Cutting the edges into
// its header leaves the loops inside it, and so on down.

#include "vmcc/Target/VMIPS/Assembler/Loops.h"

#include "vmcc/Target/VMIPS/Assembler/Image.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace vmcc::vmips;

namespace {
struct Node {
  uint32_t Index = 0;
  /// The places to which it can go, in the function or not.
  unsigned Ways = 0;
  bool IsBranch = false;
  SmallVector<Node *, 2> Successors, Predecessors;
};
using NodeList = std::vector<Node *>;
using NodeSet = SmallPtrSet<Node *, 32>;
} // namespace

template <> struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  static Node *getEntryNode(Node *N) { return N; }
  static Node **child_begin(Node *N) { return N->Successors.begin(); }
  static Node **child_end(Node *N) { return N->Successors.end(); }
};

static std::vector<Node>
buildGraph(const Function &F, function_ref<ControlStep(uint32_t)> GetStep) {
  std::vector<Node> Nodes(F.End - F.Begin);
  auto Connect = [&](Node &From, uint32_t To) {
    ++From.Ways;
    if (To < F.Begin || To >= F.End)
      return;
    From.Successors.push_back(&Nodes[To - F.Begin]);
    From.Successors.back()->Predecessors.push_back(&From);
  };
  // Every computed jump may go to any instruction that nothing else reaches.
  NodeList ComputedJumps;
  for (auto [Offset, N] : enumerate(Nodes)) {
    N.Index = F.Begin + Offset;
    auto [Info, Target, UsesReturnAddress] = GetStep(N.Index);
    if (Info.fallsThrough())
      Connect(N, N.Index + 1);
    N.IsBranch = is_contained(
        {Operation::Jump, Operation::Branch, Operation::BranchOnFlag}, Info.Op);
    if (N.IsBranch && Info.hasOperand(OperandKind::Target))
      Connect(N, Target.value_or(F.End));
    else if (N.IsBranch && !UsesReturnAddress)
      ComputedJumps.push_back(&N);
  }
  for (Node &N : drop_begin(Nodes))
    if (N.Predecessors.empty())
      for (Node *Jump : ComputedJumps)
        Connect(*Jump, N.Index);
  return Nodes;
}

/// Splits \p Nodes into the cycles among them, and the rest.
static std::vector<NodeList> takeCycles(NodeList &Nodes, const NodeSet &Members,
                                        const Node *Header) {
  Node Root;
  for (Node *N : Nodes) {
    erase_if(N->Successors,
             [&](Node *S) { return S == Header || !Members.count(S); });
    Root.Successors.push_back(N);
  }
  std::vector<NodeList> Cycles;
  Nodes.clear();
  for (auto Component = scc_begin(&Root); !Component.isAtEnd(); ++Component) {
    if (Component.hasCycle())
      Cycles.push_back(*Component);
    else if (Component->front() != &Root)
      Nodes.push_back(Component->front());
  }
  return Cycles;
}

/// The edges from \p Own to \p Header, and out of the loop, have been cut.
static CodeLoop describeLoop(NodeList &Own, const Node &Header) {
  CodeLoop Loop = {Header.Index, {}, {}, {}};
  std::ranges::sort(Own, {}, &Node::Index);
  for (const Node *N : Own) {
    Loop.Own.push_back(N->Index);
    unsigned Closing = count(Header.Predecessors, N);
    if (N->IsBranch && Closing != 0)
      Loop.BackEdges.push_back(N->Index);
    if (N->IsBranch && N->Successors.size() + Closing < N->Ways)
      Loop.Exits.push_back(N->Index);
  }
  return Loop;
}

std::vector<CodeLoop>
vmcc::vmips::findLoops(const Function &F,
                       function_ref<ControlStep(uint32_t)> GetStep) {
  std::vector<Node> Graph = buildGraph(F, GetStep);
  NodeList All;
  append_range(All, make_pointer_range(Graph));
  std::vector<NodeList> Pending =
      takeCycles(All, NodeSet(from_range, All), nullptr);
  std::vector<CodeLoop> Loops;
  while (!Pending.empty()) {
    NodeList Nodes = std::move(Pending.back());
    Pending.pop_back();
    NodeSet Members(from_range, Nodes);
    const Node *Header = *std::ranges::min_element(Nodes, {}, [&](Node *N) {
      bool IsEntry =
          N == &Graph.front() ||
          any_of(N->Predecessors, [&](Node *P) { return !Members.count(P); });
      return std::pair(!IsEntry, N->Index);
    });
    append_range(Pending, takeCycles(Nodes, Members, Header));
    Loops.push_back(describeLoop(Nodes, *Header));
  }
  return Loops;
}
