// What a call of a function without a body does to the program's memory. LLVM
// knows most of the C library. The tables here add the rest of what programs
// pass their arrays to: input and output, MPI, and the BLAS.

#include "LibraryCalls.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace vmcc::offload;
using enum CallKind;

namespace {
struct KnownFunction {
  StringLiteral Name;
  LibraryCall Effect;
};
} // namespace

static constexpr KnownFunction KnownFunctions[] = {
    {"malloc", {Allocate, ".", "vmccMalloc"}},
    {"calloc", {Allocate, "..", "vmccCalloc"}},
    {"aligned_alloc", {Allocate, "..", "vmccAlignedAlloc"}},
    {"memalign", {Allocate, "..", "vmccMemalign"}},
    {"posix_memalign", {AllocateInto, "w..", "vmccPosixMemalign"}},
    {"realloc", {Reallocate, "..", "vmccRealloc"}},
    {"free", {Free, ".", "vmccFree"}},
    {"memcpy", {Copy, "wr."}},
    {"memmove", {Copy, "wr."}},
    {"__memcpy_chk", {Copy, "wr.."}},
    {"__memmove_chk", {Copy, "wr.."}},
    {"qsort", {CallBack, "w..."}},
    {"bsearch", {CallBack, "rr..."}},

    {"clock", {Clock, ""}},
    {"clock_gettime", {Clock, ".w"}},
    {"getrusage", {Clock, ".w"}},
    {"gettimeofday", {Clock, "ww"}},
    {"time", {Clock, "w"}},
    {"times", {Clock, "w"}},
    {"timespec_get", {Clock, "w."}},
    {"omp_get_wtime", {Clock, ""}},
    {"MPI_Wtime", {Clock, ""}},

    {"rand", {Contained, ""}},
    {"rand_r", {Contained, "w"}},
    {"random", {Contained, ""}},
    {"drand48", {Contained, ""}},
    {"erand48", {Contained, "w"}},
    {"lrand48", {Contained, ""}},
    {"fread", {Contained, "W..w"}},
    {"fwrite", {Contained, "R..w"}},
    // Another thread or process may be waiting for these.
    {"read", {Borrowing, ".W."}},
    {"pread", {Borrowing, ".W.."}},
    {"write", {Borrowing, ".R."}},
    {"pwrite", {Borrowing, ".R.."}},

    {"MPI_Send", {Borrowing, "R....."}},
    {"MPI_Ssend", {Borrowing, "R....."}},
    // Nobody may change the bytes until they have been sent.
    {"MPI_Isend", {Borrowing, "R.....w"}},
    {"MPI_Recv", {Borrowing, "W.....w"}},
    {"MPI_Irecv", {Borrowing, "L.....w"}},
    {"MPI_Sendrecv", {Borrowing, "R....W.....w"}},
    {"MPI_Sendrecv_replace", {Borrowing, "W.......w"}},
    {"MPI_Wait", {Borrowing, "ww"}},
    {"MPI_Waitall", {Borrowing, ".ww"}},
    {"MPI_Waitany", {Borrowing, ".www"}},
    {"MPI_Test", {Borrowing, "www"}},
    {"MPI_Testall", {Borrowing, ".www"}},
    {"MPI_Bcast", {Borrowing, "W...."}},
    {"MPI_Reduce", {Borrowing, "rW..o.."}},
    {"MPI_Allreduce", {Borrowing, "rW..o."}},
    {"MPI_Gather", {Borrowing, "R..w...."}},
    {"MPI_Gatherv", {Borrowing, "R..wrr..."}},
    {"MPI_Allgather", {Borrowing, "R..w..."}},
    {"MPI_Allgatherv", {Borrowing, "R..wrr.."}},
    {"MPI_Scatter", {Borrowing, "r..W...."}},
    {"MPI_Scatterv", {Borrowing, "rrr.W...."}},
    {"MPI_Alltoall", {Borrowing, "r..w..."}},
    {"MPI_Alltoallv", {Borrowing, "rrr.wrr.."}},
};

/// Families of functions that may write through any pointer, and keep none.
static constexpr StringLiteral BorrowingPrefixes[] = {
    "cblas_",          "LAPACKE_",
    "MPI_Cart_",       "MPI_Comm_dup",
    "MPI_Comm_rank",   "MPI_Comm_size",
    "MPI_Dims_",       "MPI_Comm_split",
    "MPI_Type_vector", "MPI_Type_contiguous",
    "MPI_Type_commit", "MPI_Type_free"};

/// Library functions that follow pointers which they find in memory, or that
/// let foreign code run.
static bool reachesFurther(StringRef Name) {
  return Name.starts_with("v") || Name.starts_with("__v") ||
         Name.starts_with("exec") || Name.contains("exit") || Name == "bcopy" ||
         (Name.contains("mem") && Name.contains("cpy")) ||
         Name.contains("memmove");
}

/// glibc's headers rename these, for example to `__isoc99_fscanf`.
static bool isFormattedIO(const Function &F) {
  StringRef Name = F.getName();
  for (StringRef Prefix : {"__isoc99_", "__isoc23_", "__"})
    Name.consume_front(Prefix);
  Name.consume_back("_chk");
  return F.isVarArg() && !F.arg_empty() &&
         is_contained({"printf", "fprintf", "sprintf", "snprintf", "scanf",
                       "fscanf", "sscanf"},
                      Name);
}

static bool matches(const KnownFunction &Known, const CallBase &Call) {
  StringRef Letters = Known.Effect.Arguments;
  return Known.Name == Call.getCalledFunction()->getName() &&
         Letters.size() == Call.arg_size() &&
         (!Letters.contains('o') ||
          isa<Constant>(Call.getArgOperand(Letters.find('o'))));
}

LibraryCall vmcc::offload::classifyCall(const CallBase &Call,
                                        const TargetLibraryInfo &TLI) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return {Unknown};
  StringRef Name = Callee->getName();
  if (isa<MemTransferInst, VACopyInst>(Call))
    return {Copy};
  if (Callee->isIntrinsic() || Call.doesNotAccessMemory() ||
      isFormattedIO(*Callee))
    return {Contained};
  for (const KnownFunction &Known : KnownFunctions)
    if (matches(Known, Call))
      return Known.Effect;
  // A batch is a table of pointers.
  if (!Name.contains("batch") &&
      any_of(BorrowingPrefixes,
             [&](StringRef Prefix) { return Name.starts_with(Prefix); }))
    return {Borrowing};

  LibFunc Function{};
  bool IsContained = TLI.getLibFunc(*Callee, Function) &&
                     !reachesFurther(Name) && !getFreedOperand(&Call, &TLI) &&
                     !getReallocatedOperand(&Call);
  return {IsContained ? Contained : Unknown};
}

/// Whether the format of a call of the printf family is known to have no %n.
static bool onlyPrints(const CallBase &Call) {
  StringRef Format;
  if (!Call.getCalledFunction()->getName().contains("printf") ||
      !getConstantStringInfo(
          Call.getArgOperand(Call.getFunctionType()->getNumParams() - 1),
          Format))
    return false;
  while (Format.contains('%')) {
    Format = Format.split('%').second.ltrim("0123456789$#-+ '.*hljztL");
    if (Format.starts_with('n'))
      return false;
    Format.consume_front("%");
  }
  return true;
}

/// The size of one of Open MPI's predefined types, or 0.
static uint64_t getDatatypeSize(const Value &Type) {
  StringRef Name = isa<GlobalVariable>(Type) ? Type.getName() : "";
  if (!Name.consume_front("ompi_mpi_"))
    return 0;
  return StringSwitch<uint64_t>(Name)
      .Cases({"byte", "char", "unsigned_char"}, 1)
      .Cases({"float", "int", "unsigned", "int32_t"}, 4)
      .Cases({"double", "long", "unsigned_long", "int64_t"}, 8)
      .Default(0);
}

/// Reads the extent of a buffer from the one or two arguments after it.
static void measureBuffer(const CallBase &Call, const LibraryCall &Effect,
                          unsigned Index, ArgumentUse &Use) {
  Value *Count = Call.getArgOperand(Index + 1);
  if (Call.getCalledFunction()->getName().starts_with("MPI_")) {
    Use.Unit = getDatatypeSize(*Call.getArgOperand(Index + 2));
  } else if (Effect.Kind == Contained) {
    Value *Unit = Call.getArgOperand(Index + 2);
    if (isa<ConstantInt>(Count))
      std::swap(Count, Unit);
    Use.Unit =
        isa<ConstantInt>(Unit) ? cast<ConstantInt>(Unit)->getZExtValue() : 0;
  }
  if (Use.Unit && Count->getType()->isIntegerTy())
    Use.Count = Count;
}

/// Whether LLVM says that \p Call captures a pointer only because it returns
/// it, and the result is at most compared.
static bool returnsToNobody(const CallBase &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  Name.consume_front("__");
  Name.consume_back("_chk");
  return is_contained({"fgets", "memchr", "memset", "strcat", "strchr",
                       "strcpy", "strncat", "strncpy", "strrchr", "strstr"},
                      Name) &&
         all_of(Call.users(), IsaPred<ICmpInst>);
}

ArgumentUse vmcc::offload::describeArgument(const CallBase &Call,
                                            const LibraryCall &Effect,
                                            unsigned Index) {
  char Letter = Effect.Arguments.empty() ? '.' : Effect.Arguments[Index];
  if (StringRef("rRwWL").contains(Letter)) {
    ArgumentUse Use{.Keeps = false, .Writes = toLower(Letter) != 'r'};
    if (isUpper(Letter))
      measureBuffer(Call, Effect, Index, Use);
    return Use;
  }
  if (Effect.Kind == Borrowing)
    return {.Keeps = !Effect.Arguments.empty() ||
                     isa<Function>(Call.getArgOperand(Index)),
            .Writes = true};

  bool Writes = !Call.onlyReadsMemory() && !Call.onlyReadsMemory(Index);
  if (isFormattedIO(*Call.getCalledFunction()))
    return {.Keeps = false,
            .Writes = Index < Call.getFunctionType()->getNumParams()
                          ? Writes
                          : !onlyPrints(Call)};
  return {!Call.doesNotCapture(Index) && !returnsToNobody(Call), Writes};
}
