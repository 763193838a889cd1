// Plans every loop of some nests as the vector loop, and finds the cheapest
// way to run each nest.

#ifndef VMCC_LIB_VECTORIZE_CANDIDATES_H
#define VMCC_LIB_VECTORIZE_CANDIDATES_H

#include "CostModel.h"

#include <map>

namespace vmcc {

/// A loop as the root of a nest, and what can be done with it.
struct Candidate {
  std::unique_ptr<NestModel> Nest;
  std::vector<AccessPair> Pairs;
  std::unique_ptr<StripPlan> Plan;
  std::vector<Obstacle> Obstacles;
  /// Where it pays to jam this loop into the vector loop inside it.
  std::optional<JamPlan> Jam;
  /// For one run of the loop: with Plan, and with the best plans inside it.
  double VectorCycles = 0;
  double OtherCycles = 0;
  double Iterations = 0;

  bool isChosen() const;
  /// Whether it is chosen, leaves nothing to run one lane at a time, and rests
  /// on no guess.
  bool isWhollyVector() const {
    return isChosen() && !Plan->has(Step::Serial) &&
           !Plan->has(Step::CutAtChange);
  }
  double cycles() const { return isChosen() ? VectorCycles : OtherCycles; }
};

class Candidates {
public:
  Candidates(llvm::ArrayRef<llvm::Loop *> Nests, FunctionAnalyses &Analyses,
             const Machine &Target, const SourceNames &Names);

  const Candidate &operator[](const llvm::Loop &L) const {
    return ByLoop.at(&L);
  }

private:
  llvm::Error analyze(llvm::Loop &L, Candidate &C);
  llvm::Expected<bool> tryStrategy(Candidate &C, Strategy How);
  void plan(Candidate &C);
  void considerJam(llvm::Loop &L, Candidate &C);
  void choose(llvm::Loop &L);

  FunctionAnalyses &Analyses;
  const Machine &Target;
  const SourceNames &Names;
  CostModel Costs;
  std::map<const llvm::Loop *, Candidate> ByLoop;
};

} // namespace vmcc

#endif
