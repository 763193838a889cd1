// The dependence graph as a reader wants it. Its nodes are the accesses and the
// variables that pass from one iteration to the next; the arithmetic between
// them shrinks to an edge. Whether two pointers overlap is left out, since that
// is checked at run time.

#include "vmcc/Plan/Sketch.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace vmcc;

/// Their number can grow with the square of the loop's size.
static constexpr unsigned MaxEdges = 20000;

namespace {
class Sketcher {
public:
  Sketcher(const NestModel &Nest, const SourceNames &Names)
      : Nest(Nest), Root(Nest.root()), Names(Names) {}
  DependenceSketch run(ArrayRef<AccessPair> Pairs, const StripPlan *Plan);

private:
  void addNodes();
  void addValueEdges(Instruction &User, unsigned To);
  void addMemoryEdges(const AccessPair &Pair);
  void markCycles(const StripPlan *Plan);

  const NestModel &Nest;
  Loop &Root;
  const SourceNames &Names;
  MapVector<Instruction *, unsigned> Nodes;
  DependenceSketch Sketch;
};
} // namespace

void Sketcher::addNodes() {
  auto Add = [&](Instruction &I, std::string Label) {
    llvm::erase(Label, '`');
    Nodes[&I] = Sketch.Nodes.size();
    Sketch.Nodes.push_back(
        {std::move(Label), I.getDebugLoc() ? I.getDebugLoc().getLine() : 0});
  };
  ScalarEvolution &SE = Nest.analyses().SE;
  for (PHINode &Phi : Root.getHeader()->phis())
    if (!SE.isSCEVable(Phi.getType()) || !isa<SCEVAddRecExpr>(SE.getSCEV(&Phi)))
      Add(Phi, Names.variable(Phi));
  for (const Access &A : Nest.accesses())
    Add(*A.I, (A.IsWrite ? "write " : "read ") + Names.access(*A.I));
}

void Sketcher::addValueEdges(Instruction &User, unsigned To) {
  SetVector<Value *> Inputs(llvm::from_range, User.operand_values());
  for (unsigned Next = 0; Next < Inputs.size(); ++Next) {
    auto *Input = dyn_cast<Instruction>(Inputs[Next]);
    if (!Input || !Root.contains(Input))
      continue;
    if (auto *Node = Nodes.find(Input); Node != Nodes.end())
      Sketch.Edges.push_back({Node->second, To,
                              isa<PHINode>(User) ? "next iteration" : "",
                              /*IsCarried=*/isa<PHINode>(User)});
    else
      Inputs.insert_range(Input->operand_values());
  }
}

static std::string describe(const Dependence &D, bool IsCertain) {
  std::string Kind = D.kindName().str();
  if (!IsCertain)
    return "possible " + Kind;
  if (!D.carrierLevel())
    return Kind;
  std::optional<int64_t> Distance = D.Distances.front().asConstant();
  return Kind + (Distance ? ", distance " + itostr(*Distance) : ", carried");
}

void Sketcher::addMemoryEdges(const AccessPair &Pair) {
  if (Pair.Relation == AccessPair::DifferentPointers)
    return;
  for (const Dependence &D : Pair.Dependences) {
    // What a loop inside carries belongs to that loop's graph.
    if (D.carrierLevel().value_or(0) != 0)
      continue;
    Sketch.Edges.push_back({Nodes.lookup(D.Source->I), Nodes.lookup(D.Sink->I),
                            describe(D, Pair.Relation == AccessPair::Solved),
                            D.carrierLevel().has_value()});
  }
}

void Sketcher::markCycles(const StripPlan *Plan) {
  unsigned Count = Nodes.size();
  std::vector<BitVector> Reaches(Count, BitVector(Count));
  for (const DependenceSketch::Edge &Edge : Sketch.Edges)
    Reaches[Edge.From].set(Edge.To);
  for (unsigned Via : seq(Count))
    for (BitVector &Row : Reaches)
      if (Row[Via])
        Row |= Reaches[Via];

  for (DependenceSketch::Edge &Edge : Sketch.Edges)
    Edge.Blocks = Reaches[Edge.To][Edge.From] &&
                  (!Plan || Plan->isSerial(*Nodes.begin()[Edge.From].first));
}

DependenceSketch Sketcher::run(ArrayRef<AccessPair> Pairs,
                               const StripPlan *Plan) {
  addNodes();
  for (auto [I, Index] : Nodes)
    addValueEdges(*I, Index);
  for (const AccessPair &Pair : Pairs)
    addMemoryEdges(Pair);
  if (Sketch.Edges.size() > MaxEdges)
    return {};
  markCycles(Plan);
  return std::move(Sketch);
}

DependenceSketch vmcc::sketchDependences(const NestModel &Nest,
                                         ArrayRef<AccessPair> Pairs,
                                         const StripPlan *Plan,
                                         const SourceNames &Names) {
  return Sketcher(Nest, Names).run(Pairs, Plan);
}

static void sketchLoops(Function &F, FunctionAnalysisManager &FAM,
                        LoopReport &Report) {
  FunctionAnalyses Analyses(F, FAM);
  SourceNames Names(Report);
  for (Loop *L : Analyses.LI.getLoopsInPreorder()) {
    DebugLoc Start = L->getStartLoc();
    if (!Start || !L->isLoopSimplifyForm() ||
        !Report.get(*Start).Graph.Nodes.empty())
      continue;
    if (auto Nest = expectedToOptional(
            NestModel::analyze(*L, Analyses, {.AssumeInvariantLoads = true})))
      Report.get(*Start).Graph =
          sketchDependences(**Nest, findDependences(**Nest), nullptr, Names);
  }
}

PreservedAnalyses SketchDependencesPass::run(Module &M,
                                             ModuleAnalysisManager &MAM) {
  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (!Report.WantsGraphs || F->isDeclaration())
      continue;
    // What ScalarEvolution can prove depends on what it has been asked. With a
    // copy, asking for a report cannot change the code.
    ValueToValueMapTy Copies;
    Function *Copy = CloneFunction(F, Copies);
    sketchLoops(*Copy, FAM, Report);
    FAM.clear(*Copy, Copy->getName());
    Copy->eraseFromParent();
  }
  return PreservedAnalyses::all();
}
