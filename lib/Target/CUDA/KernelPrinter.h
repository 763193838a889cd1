// Prints one kernel. Kernels.cpp has what all shapes share, and the plain one;
// PointShapes.cpp, KernelShapes.cpp and Products.cpp have the others.

#ifndef VMCC_LIB_TARGET_CUDA_KERNELPRINTER_H
#define VMCC_LIB_TARGET_CUDA_KERNELPRINTER_H

#include "Kernels.h"

namespace vmcc::cuda {

class KernelPrinter {
public:
  KernelPrinter(const offload::Kernel &K, LauncherScope &Launcher,
                llvm::FunctionAnalysisManager &FAM, llvm::raw_ostream &OS);
  LaunchText print();

private:
  using Strings = llvm::ArrayRef<std::string>;

  /// A name in the launcher, for this kernel's \p Thing.
  std::string claimOwn(llvm::StringRef Thing);
  /// A name in the file.
  std::string claimGlobal(llvm::StringRef Suffix);
  std::string initializeTotals(bool ForThread) const;
  bool isNeeded(unsigned Parameter) const;
  void bindParameter(unsigned Index);
  /// The name of the bytes that the device has of an array. Call it before
  /// printHead.
  const std::string &bindRange(unsigned Parameter);
  void bindTotals();
  /// For the pointers to the members of the struct \p Object.
  static llvm::SmallVector<Binding>
  bindMembers(llvm::StringRef Object, llvm::ArrayRef<offload::Total> Members);
  /// Comments on each of a call's last arguments.
  static std::string annotate(
      std::initializer_list<std::pair<llvm::StringRef, std::string>> Arguments);
  /// From x on.
  llvm::SmallVector<std::string> declareCounters() const;
  /// The counts of the axes, from x on.
  std::string listCounts() const;
  /// For one thread at each point.
  std::string makePlainShape() const;
  /// What follows a shape, if each block has work to do at its end.
  llvm::StringRef limitBlocks() const {
    return Epilogue.empty() ? "" : ".withFewBlocks()";
  }
  /// Declares the launcher's `shape`, and the memory that goes with it.
  void setUpShape(const llvm::Twine &Maker);

  /// Prints up to the opening brace. \p Own follow the kernel's parameters.
  void printHead(llvm::StringRef Callee, Strings Own = {},
                 llvm::StringRef Bounds = "");
  std::string makeLaunch(llvm::StringRef Callee, llvm::StringRef Grid,
                         Strings Own = {}) const;
  /// \p Own says what the last arguments of \p Piece are called.
  std::string printPiece(llvm::Function &Piece, llvm::ArrayRef<Binding> Own);
  std::string makeLambda(Strings Parameters, llvm::Function &Piece,
                         llvm::ArrayRef<Binding> Own = {},
                         llvm::StringRef Opening = "");
  std::string makeGridLoop(size_t Axis, bool OverPatch = false) const;
  /// Opens a loop over the axis that is neither \p Columns nor \p Rows, if
  /// there is one. Returns its count.
  std::string printLayerLoop(unsigned Columns, unsigned Rows);

  /// \p Point declares the counters.
  std::string makeFind(llvm::Function &Find, Strings Point,
                       llvm::StringRef Opening = "");
  std::string makeTileParts(const offload::Contraction &Parts,
                            const std::string &Form);
  const CType &getElement(const offload::Packs::Stream &S);
  std::string makeStream(const offload::Packs::Stream &S,
                         llvm::StringRef Address);

  /// Each returns the call that gives the product.
  std::string printMultiplication(const offload::Product &Parts);
  std::string printGathering(const offload::Product &Parts);

  /// Prints nothing for a kernel that they would not help.
  bool printRegisterTiles();
  // These four begin the launch with a condition, and leave its `else` to the
  // plain kernel.
  void printRelay(const offload::Relay &Parts);
  void printContraction(const offload::Contraction &Parts);
  void printProduct(const offload::Product &Parts);
  void printTransposition(const offload::Transposition &Parts);

  void printPlain();
  void printSeveral(const offload::SeveralPoints &Points);
  void printPacks(const offload::Packs &Parts);
  void printScan(const offload::Scan &Parts);
  void printTeams(const offload::Teams &Parts);

  const offload::Kernel &K;
  LauncherScope &Launcher;
  llvm::FunctionAnalysisManager &FAM;
  llvm::raw_ostream &OS;
  /// Tells the kernel's names from those of the launcher's other kernels.
  std::string Part;
  std::string Name, Shape;
  /// Binds the arguments that the body and its pieces have in common.
  Scope Inner;
  llvm::SmallVector<std::string> Declarations, Arguments, Counters;
  /// What each thread does before its points, and after them.
  std::string Prologue, Epilogue;
  /// The launcher's statements that need the shape, and that follow the launch.
  std::string AfterShape, AfterLaunch;
  std::map<unsigned, std::string> Ranges;
  unsigned Histograms = 0;
  LaunchText Text;
};

} // namespace vmcc::cuda

#endif
