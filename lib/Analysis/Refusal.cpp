// Refusals, and the words for a call that stands in the way.

#include "vmcc/Analysis/Refusal.h"

#include "vmcc/Support/ComplexHelpers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc;

char Refusal::ID;

void Refusal::log(raw_ostream &OS) const {
  ListSeparator Separator("; ");
  for (const Obstacle &O : Obstacles)
    OS << Separator << O.Reason;
}

std::error_code Refusal::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

Error vmcc::refuse(const Twine &Reason, const Twine &Advice) {
  return refuse(std::vector<Obstacle>{{Reason.str(), Advice.str()}});
}

Error vmcc::refuse(std::vector<Obstacle> Obstacles) {
  if (Obstacles.empty())
    return Error::success();
  return make_error<Refusal>(std::move(Obstacles));
}

std::vector<Obstacle> vmcc::takeObstacles(Error E) {
  std::vector<Obstacle> All;
  handleAllErrors(std::move(E),
                  [&](const Refusal &R) { append_range(All, R.Obstacles); });
  return All;
}

static std::string describeCallee(const CallBase &Call) {
  if (isa<MemIntrinsic>(Call))
    return "copies or clears a block of memory";
  if (Call.isInlineAsm())
    return "has inline assembly";
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return "calls a function through a pointer";
  StringRef Name = Callee->getName();
  if (isComplexProduct(*Callee) || isComplexQuotient(*Callee))
    return "multiplies or divides complex numbers";
  if (isa<WithOverflowInst>(Call))
    return "tests for overflow";
  if (Callee->isIntrinsic())
    Name = Intrinsic::getBaseName(Callee->getIntrinsicID()).split('.').second;
  return "calls `" + Name.str() + "`";
}

std::string vmcc::describeCall(const CallBase &Call) {
  return describeCallee(Call) + onLine(Call);
}

std::string vmcc::adviseOnCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isIntrinsic() || Callee->isVarArg())
    return "";
  std::string Name = ("`" + Callee->getName() + "`").str();
  if (isComplexQuotient(*Callee))
    return "compile with -fcx-limited-range if no operand is huge, tiny or NaN";
  if (!Callee->isDeclaration())
    return Callee->hasFnAttribute(Attribute::NoInline)
               ? "take `noinline` off " + Name
               : "";
  // LLVM knows that the functions of the C library do not throw.
  if (Callee->doesNotThrow())
    return "";
  return "if " + Name +
         " is short, define it in this file or a header, so that it is inlined";
}

std::string vmcc::onLine(const Instruction &I) {
  const DebugLoc &Location = I.getDebugLoc();
  if (!Location || Location.getLine() == 0)
    return "";
  return " on line " + std::to_string(Location.getLine());
}
