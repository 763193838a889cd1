// Turns a program's text into an Image, in four phases:
//
// 1. Parse it and the libraries. Give a listing an entry and real registers.
// 2. Choose the definition of each exported name.
// 3. Lay out memory.
// 4. Copy out each object's instructions, data and symbols, with addresses.

#include "Layout.h"
#include "Parser.h"
#include "Program.h"
#include "SymbolTable.h"
#include "SymbolicRegisters.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace vmcc;
using namespace vmcc::vmips;

/// Below this lies the page of the null pointer, and of small offsets from it.
static constexpr uint64_t ProgramDataStart = 0x20000;
static constexpr unsigned MaxAliasDepth = 64;

namespace {

class ImageWriter {
public:
  ImageWriter(Image &Result, const SymbolTable &Symbols, const Layout &Memory,
              const LoadOptions &Options, ErrorCollector &Errors)
      : Result(Result), Symbols(Symbols), Memory(Memory), Options(Options),
        Errors(Errors) {}

  void addCode(const Object &Owner, bool IsLibrary);
  void addData(const Object &Owner, Section &In);
  void addDataSymbols(const Object &Owner);
  void addExportedNames();
  void addLabels(const Object &Listing);

private:
  uint64_t evaluate(const Object &Owner, const Expression &Value,
                    unsigned Depth = 0);
  uint64_t resolve(const Object &Owner, const Symbol &S, unsigned Depth = 0);
  uint64_t resolveUndefined(StringRef Name) const;
  uint64_t resolveDefined(const Object &Owner, const Symbol &S, unsigned Depth);
  void applyFixup(const Object &Owner, Section &In, const Section::Fixup &Fix);

  Image &Result;
  const SymbolTable &Symbols;
  const Layout &Memory;
  const LoadOptions &Options;
  ErrorCollector &Errors;
  DenseMap<const Symbol *, uint64_t> Addresses;
};

} // namespace

uint64_t ImageWriter::evaluate(const Object &Owner, const Expression &Value,
                               unsigned Depth) {
  uint64_t Sum = Value.Constant;
  if (Value.Plus != NoSymbol)
    Sum += resolve(Owner, Owner.Symbols[Value.Plus], Depth);
  if (Value.Minus != NoSymbol)
    Sum -= resolve(Owner, Owner.Symbols[Value.Minus], Depth);
  return Sum;
}

/// A weak name that nobody defines is 0.
uint64_t ImageWriter::resolveUndefined(StringRef Name) const {
  if (auto It = Result.Symbols.find(Name);
      It != Result.Symbols.end() && is_contained(LoaderSymbols, Name))
    return It->second;
  return Options.Resolve ? Options.Resolve(Name).value_or(0) : 0;
}

uint64_t ImageWriter::resolveDefined(const Object &Owner, const Symbol &S,
                                     unsigned Depth) {
  if (S.What != Symbol::Kind::Alias)
    return Memory.getAddress(Owner, S);
  if (Depth < MaxAliasDepth)
    return evaluate(Owner, S.Value, Depth + 1);
  if (!Errors.isFull())
    Errors.add(
        Owner.error(S.Definition, "'" + S.Name +
                                      "' is defined in terms of itself, or "
                                      "through too many others"));
  return 0;
}

uint64_t ImageWriter::resolve(const Object &Owner, const Symbol &S,
                              unsigned Depth) {
  if (auto It = Addresses.find(&S); It != Addresses.end())
    return It->second;
  uint64_t Address = 0;
  if (!S.isExternal())
    Address = resolveDefined(Owner, S, Depth);
  else if (const SymbolTable::Definition *Winner = Symbols.find(S.Name))
    Address = resolveDefined(*Winner->Owner, *Winner->Entry, Depth);
  else
    Address = resolveUndefined(S.Name);
  return Addresses[&S] = Address;
}

void ImageWriter::addCode(const Object &Owner, bool IsLibrary) {
  auto First = static_cast<uint32_t>(Result.Instructions.size());
  for (const Function &F : Owner.findFunctions())
    Result.Functions.push_back(
        {F.Name, First + F.Begin, First + F.End, IsLibrary});

  auto File = static_cast<uint32_t>(Result.Files.size());
  Result.Files.push_back(Owner.File);
  append_range(Result.Files, Owner.Files);
  for (const Statement &S : Owner.Statements) {
    Instruction &Decoded = Result.Instructions.emplace_back();
    Decoded.Code = S.Code;
    copy(S.Registers, Decoded.Registers.begin());
    Decoded.Immediate = static_cast<int64_t>(evaluate(Owner, S.Value));

    SourceLocation Source = S.Source;
    Source.File += Source.Line ? File + 1 : 0;
    Result.Origins.push_back({S.Text, File, S.Line, Source});
  }
  if (!IsLibrary)
    Result.ProgramEnd = Result.Instructions.size();
}

void ImageWriter::applyFixup(const Object &Owner, Section &In,
                             const Section::Fixup &Fix) {
  uint64_t Value = evaluate(Owner, Fix.Value);
  if (!fitsInBytes(Value, Fix.Bytes) && !Errors.isFull())
    Errors.add(Owner.error(Fix.Place, "this address needs a 64-bit .word"));
  Image::Segment &Piece =
      *std::prev(partition_point(In.Pieces, [&](const Image::Segment &P) {
        return P.Address <= Fix.Offset;
      }));
  for (unsigned I = 0; I < Fix.Bytes; ++I)
    Piece.Bytes[Fix.Offset - Piece.Address + I] = Value >> (8 * I);
}

void ImageWriter::addData(const Object &Owner, Section &In) {
  for (const Section::Fixup &Fix : In.Fixups)
    applyFixup(Owner, In, Fix);

  const Placement &Place = Memory.getPlacement(In);
  for (const Image::Segment &Piece : In.Pieces) {
    uint64_t Offset = Piece.Address;
    for (ArrayRef<uint8_t> Rest = Piece.Bytes; !Rest.empty();) {
      ArrayRef<uint8_t> Part =
          Rest.take_front(Place.getNextCut(Offset) - Offset);
      Result.Segments.push_back({Place.getAddress(Offset), Part.vec()});
      Rest = Rest.drop_front(Part.size());
      Offset += Part.size();
    }
  }
}

void ImageWriter::addDataSymbols(const Object &Owner) {
  // For each section, the offsets at which something ends.
  std::vector<std::vector<uint64_t>> Bounds(Owner.Sections.size());
  for (const Symbol &S : Owner.Symbols)
    if (S.What == Symbol::Kind::Label && (S.Size || !S.isTemporary()))
      Bounds[S.Section].push_back(S.Offset);
  for (std::vector<uint64_t> &Offsets : Bounds)
    sort(Offsets);

  for (const Symbol &S : Owner.Symbols) {
    if (S.What == Symbol::Kind::Common) {
      if (const auto *Winner = Symbols.find(S.Name); Winner->Entry == &S)
        Result.DataSymbols.push_back(
            {S.Name.str(), Memory.getAddress(Owner, S), Winner->CommonSize});
      continue;
    }
    if (S.What != Symbol::Kind::Label || S.Section == TextSection ||
        S.Name.empty())
      continue;
    auto Next = upper_bound(Bounds[S.Section], S.Offset);
    uint64_t SectionEnd = Owner.Sections[S.Section].Size;
    uint64_t End = Next == Bounds[S.Section].end() ? SectionEnd : *Next;
    uint64_t Size = Owner.getSize(S).value_or(End - S.Offset);
    Result.DataSymbols.push_back({S.Name.str(), Memory.getAddress(Owner, S),
                                  std::min(Size, SectionEnd - S.Offset)});
  }
}

void ImageWriter::addExportedNames() {
  const uint64_t Bounds[] = {Memory.Constructors.Begin, Memory.Constructors.End,
                             Memory.Destructors.Begin, Memory.Destructors.End};
  for (auto [Name, Address] : zip_equal(LoaderSymbols, Bounds))
    Result.Symbols[Name] = Address;
  for (const auto &[Name, Winner] : Symbols.definitions())
    Result.Symbols[Name] = resolve(*Winner.Owner, *Winner.Entry);
}

void ImageWriter::addLabels(const Object &Listing) {
  for (const Symbol &S : Listing.Symbols)
    if (S.isDefined() && !S.isTemporary())
      Result.Symbols.try_emplace(S.Name, resolve(Listing, S));
}

/// Like WinMIPS64, starts a listing with no `main` at its first instruction.
static void provideMain(Object &Listing) {
  auto Main = find_if(Listing.Symbols,
                      [](const Symbol &S) { return S.Name == "main"; });
  if (Main != Listing.Symbols.end() && Main->isDefined())
    return;
  Listing.Symbols.push_back({.Name = "main",
                             .What = Symbol::Kind::Label,
                             .Scope = Symbol::Binding::Global,
                             .Definition = Listing.Text.begin()});
}

static void writeImage(Image &Result, std::deque<Object> &Objects,
                       size_t ProgramObjects, ImageWriter &Writer) {
  Writer.addExportedNames();
  for (auto [Index, Owner] : enumerate(Objects)) {
    Writer.addCode(Owner, /*IsLibrary=*/Index >= ProgramObjects);
    for (Section &S : Owner.Sections)
      Writer.addData(Owner, S);
    Writer.addDataSymbols(Owner);
    if (!Owner.IsStrict)
      Writer.addLabels(Owner);
  }
  sort(Result.DataSymbols, [](const DataSymbol &A, const DataSymbol &B) {
    return std::tie(A.Address, A.Size, A.Name) <
           std::tie(B.Address, B.Size, B.Name);
  });
}

Expected<Image> vmips::loadImage(MemoryBufferRef File,
                                 const LoadOptions &Options) {
  Expected<Program> Parsed = readProgram(File);
  if (!Parsed)
    return Parsed.takeError();
  Image Result;
  Result.Target = Parsed->Target.value_or(Machine());
  Result.RequiresMVL = Parsed->RequiresMVL;
  Result.IsListing = Parsed->isListing();
  std::deque<Object> &Objects = Parsed->Objects;
  size_t ProgramObjects = Objects.size();

  if (Result.IsListing)
    provideMain(Objects.front());
  for (MemoryBufferRef Library : Options.Libraries) {
    Expected<Object> Next =
        parseObject(Library.getBuffer(), Library.getBufferIdentifier());
    if (!Next)
      return Next.takeError();
    Objects.push_back(std::move(*Next));
  }

  ErrorCollector Errors;
  SymbolTable Symbols;
  for (auto [Index, Owner] : enumerate(Objects)) {
    if (Index < ProgramObjects)
      Symbols.add(Owner, Errors);
    else
      Symbols.addLibrary(Owner);
    append_range(
        Result.NamedRegisters,
        assignSymbolicRegisters(Owner, Options.PresetRegisters, Errors));
    checkObstacles(Owner, Errors);
  }
  Symbols.checkUses(
      [&](StringRef Name) { return Options.Resolve && Options.Resolve(Name); },
      Errors);
  Layout Memory(Objects, Symbols, Result.IsListing ? 0 : ProgramDataStart);
  if (Memory.Data.End >= TextBase)
    Errors.add(createStringError("the program's static data exceeds 1 TiB"));
  Result.Data = Memory.Data;
  Result.ReadOnly = Memory.ReadOnly;

  ImageWriter Writer(Result, Symbols, Memory, Options, Errors);
  writeImage(Result, Objects, ProgramObjects, Writer);
  if (Error E = Errors.take())
    return E;
  return Result;
}
