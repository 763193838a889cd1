// Keeps the loop pragmas that Clang drops: `omp simd`, `ivdep` and `novector`.
//
// -fopenmp-simd is no substitute. It rewrites the loop and privatizes its
// reductions, which changes a sum's bits even where nothing is vectorized.

#include "LoopPragmas.h"

#include "vmcc/Report/LoopReport.h"
#include "vmcc/Support/LoopAttributes.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace vmcc;
namespace tok = clang::tok;

/// The names and numbers in the rest of the pragma that \p PP is reading.
static SmallVector<StringRef> peekPragmaWords(const clang::Preprocessor &PP) {
  const auto *Current = static_cast<clang::Lexer *>(PP.getCurrentLexer());
  if (!Current)
    return {};
  StringRef Buffer = Current->getBuffer();
  clang::Lexer Raw(clang::SourceLocation(), PP.getLangOpts(), Buffer.begin(),
                   Current->getBufferLocation(), Buffer.end());
  Raw.setParsingPreprocessorDirective(true);

  SmallVector<StringRef> Words;
  clang::Token Token;
  do {
    Raw.LexFromRawLexer(Token);
    if (Token.is(tok::raw_identifier))
      Words.push_back(Token.getRawIdentifier());
    else if (Token.is(tok::numeric_constant))
      Words.emplace_back(Token.getLiteralData(), Token.getLength());
  } while (!Token.isOneOf(tok::eod, tok::eof));
  return Words;
}

static void readSIMDClauses(ArrayRef<StringRef> Words, LoopHints &Hints) {
  // A promise with a condition or a limit that we cannot read is not taken.
  if (is_contained(Words, "if"))
    return;
  const auto *Limit = find(Words, "safelen");
  if (Limit != Words.end() &&
      (Limit + 1 == Words.end() || Limit[1].getAsInteger(0, Hints.SafeLength)))
    return;
  // Each of these gives the iterations a copy of their own, so the dependences
  // through the shared one, which is all that we see, are real.
  Hints.IVDep = none_of(Words, [](StringRef Word) {
    return Word == "private" || Word == "lastprivate" || Word == "linear";
  });
  Hints.Reassociate = is_contained(Words, "reduction");
}

static void readPragma(ArrayRef<StringRef> Words, LoopHints &Hints) {
  if (!Words.empty() && Words.front() == "GCC")
    Words = Words.drop_front();
  if (Words.empty())
    return;
  if (Words.front() == "ivdep")
    Hints.IVDep = true;
  else if (Words.front() == "novector")
    Hints.NoVector = true;
  else if (Words.front() != "omp" || Words.size() == 1)
    return;
  else if (Words[1] == "ordered" || Words[1] == "atomic")
    Hints.IsSerial = true;
  else if (is_contained(Words, "simd"))
    readSIMDClauses(Words, Hints);
}

namespace {
/// Gathers hints from pragmas, and gives them to the next token.
class PragmaWatcher : public clang::PPCallbacks {
public:
  PragmaWatcher(const clang::Preprocessor &PP, LoopHintTable &Table)
      : PP(PP), Table(Table) {}

  void PragmaDirective(clang::SourceLocation,
                       clang::PragmaIntroducerKind) override {
    if (!Pending)
      Pending.emplace();
    readPragma(peekPragmaWords(PP), *Pending);
  }

  void seeToken(const clang::Token &Token) {
    if (!Pending || Token.isAnnotation())
      return;
    Table[Token.getLocation()] = *Pending;
    Pending.reset();
  }

private:
  const clang::Preprocessor &PP;
  LoopHintTable &Table;
  std::optional<LoopHints> Pending;
};
} // namespace

void vmcc::watchLoopPragmas(clang::Preprocessor &PP, LoopHintTable &Table) {
  auto Watcher = std::make_unique<PragmaWatcher>(PP, Table);
  PP.setTokenWatcher([Watcher = Watcher.get()](const clang::Token &Token) {
    Watcher->seeToken(Token);
  });
  PP.addPPCallbacks(std::move(Watcher));

  // These keep -Wunknown-pragmas quiet.
  for (StringRef Namespace : {"", "GCC"})
    for (StringRef Name : {"ivdep", "novector"})
      PP.AddPragmaHandler(Namespace, new clang::EmptyPragmaHandler(Name));
}

/// Adds to \p Hints what `#pragma clang loop` left in \p LoopID.
static void readClangHints(MDNode *LoopID, LoopHints &Hints) {
  if (findOptionMDForLoopID(LoopID, "llvm.loop.parallel_accesses"))
    Hints.IVDep = true;
  if (MDNode *Width =
          findOptionMDForLoopID(LoopID, "llvm.loop.vectorize.width"))
    Hints.NoVector |=
        mdconst::extract<ConstantInt>(Width->getOperand(1))->isOne();
}

static MDNode *addHints(MDNode *LoopID, const LoopHints &Hints) {
  LLVMContext &Context = LoopID->getContext();
  SmallVector<MDNode *> Properties;
  auto AddFlag = [&](bool Holds, StringRef Name) {
    if (Holds)
      Properties.push_back(MDNode::get(Context, MDString::get(Context, Name)));
  };
  AddFlag(Hints.IVDep, loop_attribute::IVDep);
  AddFlag(Hints.Reassociate, loop_attribute::Reassociate);
  AddFlag(Hints.NoVector, loop_attribute::NoVector);
  if (Hints.IVDep && Hints.SafeLength)
    Properties.push_back(MDNode::get(
        Context, {MDString::get(Context, loop_attribute::SafeLength),
                  ConstantAsMetadata::get(ConstantInt::get(
                      Type::getInt32Ty(Context), Hints.SafeLength))}));
  return Properties.empty()
             ? LoopID
             : makePostTransformationMetadata(Context, LoopID, {}, Properties);
}

static LoopHints findHints(MDNode *LoopID,
                           const std::map<SourcePosition, LoopHints> &Table) {
  LoopHints Hints;
  const auto *Start = find_if(LoopID->operands(), [](const MDOperand &Operand) {
    return isa<DILocation>(Operand);
  });
  if (Start != LoopID->op_end()) {
    auto Found = Table.find(getSourcePosition(*cast<DILocation>(*Start)));
    if (Found != Table.end())
      Hints = Found->second;
  }
  readClangHints(LoopID, Hints);
  return Hints;
}

void vmcc::attachLoopHints(Module &M,
                           const std::map<SourcePosition, LoopHints> &Hints) {
  // A loop with several latches has to keep one ID for all of them.
  DenseMap<MDNode *, MDNode *> NewIDs;
  for (Function &F : M)
    for (BasicBlock &Block : F) {
      Instruction *Latch = Block.getTerminator();
      MDNode *LoopID = Latch->getMetadata(LLVMContext::MD_loop);
      if (!LoopID)
        continue;
      MDNode *&NewID = NewIDs[LoopID];
      if (!NewID)
        NewID = addHints(LoopID, findHints(LoopID, Hints));
      Latch->setMetadata(LLVMContext::MD_loop, NewID);
    }
}
