// The table of machine keys, and the readers and printers that it drives.

#include "vmcc/Machine/MachineKeys.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <array>
#include <type_traits>

using namespace llvm;
using namespace vmcc;

namespace {

/// Reads and writes a field of any type as a number.
struct Field {
  unsigned (*Get)(const Machine &);
  void (*Set)(Machine &, unsigned);
};

template <auto Member>
constexpr Field FieldOf = {
    [](const Machine &M) { return static_cast<unsigned>(M.*Member); },
    [](Machine &M, unsigned Value) {
      M.*Member = static_cast<std::decay_t<decltype(M.*Member)>>(Value);
    }};

struct MachineKey {
  StringRef Name;
  Field Storage;
  unsigned Min;
  unsigned Max;
  StringRef Meaning;
  /// The names of the values 0 and 1, for a key that is a choice.
  std::array<StringRef, 2> Words = {};

  bool isChoice() const { return !Words[0].empty(); }
};

} // namespace

// clang-format off
static constexpr MachineKey Keys[] = {
  {"mvl", FieldOf<&Machine::MVL>, 2, 1024, "elements in a vector register"},
  {"lanes", FieldOf<&Machine::Lanes>, 1, 1024, "elements that a unit starts each cycle"},
  {"chaining", FieldOf<&Machine::Chaining>, 0, 1, "whether results are forwarded element by element", {"off", "on"}},
  {"memory-pipes", FieldOf<&Machine::MemoryPipes>, 1, 16, "load/store units"},
  {"add-units", FieldOf<&Machine::AddUnits>, 1, 16, "vector add units"},
  {"multiply-units", FieldOf<&Machine::MultiplyUnits>, 1, 16, "vector multiply units"},
  {"banks", FieldOf<&Machine::Banks>, 1, 65536, "memory banks"},
  {"bank-busy", FieldOf<&Machine::BankBusy>, 1, 1000, "cycles for which an access holds its bank"},
  {"dead-time", FieldOf<&Machine::DeadTime>, 0, 1000, "idle cycles between two vector instructions on a unit"},
  {"startup-load", FieldOf<&Machine::StartupLoad>, 0, 1000, "start-up of a load"},
  {"startup-store", FieldOf<&Machine::StartupStore>, 0, 1000, "start-up of a store"},
  {"startup-add", FieldOf<&Machine::StartupAdd>, 0, 1000, "start-up of the add unit"},
  {"startup-multiply", FieldOf<&Machine::StartupMultiply>, 0, 1000, "start-up of the multiply unit"},
  {"startup-divide", FieldOf<&Machine::StartupDivide>, 0, 1000, "start-up of the divide unit"},
  {"startup-rule", FieldOf<&Machine::Rule>, 0, 1, "how T_start is summed", {"path", "sum"}},
  {"loop-overhead", FieldOf<&Machine::LoopOverhead>, 0, 10000, "T_loop of the book's formula"},
  {"clock-mhz", FieldOf<&Machine::ClockMHz>, 1, 1000000, "the clock rate"},
};
// clang-format on

static std::string describeValidValues(const MachineKey &Key) {
  if (Key.isChoice())
    return formatv("{0} or {1}", Key.Words[0], Key.Words[1]);
  return formatv("{0} to {1}", Key.Min, Key.Max);
}

static std::string formatValue(const MachineKey &Key, const Machine &M) {
  unsigned Value = Key.Storage.Get(M);
  return Key.isChoice() ? Key.Words[Value].str() : utostr(Value);
}

static std::optional<unsigned> parseValue(const MachineKey &Key,
                                          StringRef Text) {
  // YAML writers turn `on` and `off` into any of YAML's other booleans.
  if (Key.Words[1] == "on")
    if (std::optional<bool> Flag = yaml::parseBool(Text))
      return *Flag;
  for (auto [Value, Word] : enumerate(Key.Words))
    if (Key.isChoice() && Text.equals_insensitive(Word))
      return Value;
  unsigned Value = 0;
  if (Key.isChoice() || Text.getAsInteger(10, Value) || Value < Key.Min ||
      Value > Key.Max)
    return std::nullopt;
  return Value;
}

static Expected<const MachineKey &> findKey(StringRef Name) {
  std::string Spelling = Name.lower();
  llvm::replace(Spelling, '_', '-');
  auto Distance = [&](const MachineKey &Key) {
    return Key.Name.edit_distance(Spelling);
  };
  const MachineKey &Nearest = *std::ranges::min_element(Keys, {}, Distance);
  if (Nearest.Name == Spelling)
    return Nearest;

  std::string Hint;
  if (!isASCII(Name))
    Hint = " (it has a character outside ASCII, such as a no-break space)";
  else if (Distance(Nearest) <= 2)
    Hint = formatv(" (did you mean '{0}'?)", Nearest.Name);
  auto Names = map_range(Keys, [](const MachineKey &Key) { return Key.Name; });
  return createStringError("unknown machine key '" + Name + "'" + Hint +
                           "; the keys are " + join(Names, ", "));
}

Error vmcc::setMachineKey(Machine &M, StringRef Name, StringRef Text) {
  Expected<const MachineKey &> Key = findKey(Name.trim());
  if (!Key)
    return Key.takeError();
  std::optional<unsigned> Value = parseValue(*Key, Text.trim());
  if (!Value)
    return createStringError("invalid value '" + Text.trim() +
                             "' for machine key '" + Key->Name +
                             "'; it takes " + describeValidValues(*Key));
  Key->Storage.Set(M, *Value);
  return Error::success();
}

Error vmcc::applyMachineSettings(Machine &M, StringRef Settings) {
  for (StringRef Setting : split(Settings, ',')) {
    if (!Setting.contains('='))
      return createStringError(
          "expected KEY=VALUE, as in lanes=4, but found '" + Setting.trim() +
          "'");
    auto [Key, Value] = Setting.split('=');
    if (Error E = setMachineKey(M, Key, Value))
      return E;
  }
  return Error::success();
}

static Error applyEntry(Machine &M, yaml::KeyValueNode &Entry,
                        StringSet<> &Seen) {
  auto *KeyNode = dyn_cast_or_null<yaml::ScalarNode>(Entry.getKey());
  auto *ValueNode = dyn_cast_or_null<yaml::ScalarNode>(Entry.getValue());
  if (!KeyNode || !ValueNode)
    return createStringError("expected 'KEY: VALUE', as in 'lanes: 4'");
  SmallString<32> KeyStorage;
  SmallString<32> ValueStorage;
  Expected<const MachineKey &> Key = findKey(KeyNode->getValue(KeyStorage));
  if (!Key)
    return Key.takeError();
  if (!Seen.insert(Key->Name).second)
    return createStringError("machine key '" + Key->Name + "' is given twice");
  return setMachineKey(M, Key->Name, ValueNode->getValue(ValueStorage));
}

/// Errors go to \p Stream, which knows the line of each node.
static void applyDocument(Machine &M, yaml::Stream &Stream, yaml::Node *Root,
                          StringSet<> &Seen) {
  if (!Root || isa<yaml::NullNode>(Root))
    return;
  auto *Mapping = dyn_cast<yaml::MappingNode>(Root);
  if (!Mapping)
    return Stream.printError(
        Root, "expected lines of 'KEY: VALUE', as in 'lanes: 4'");
  for (yaml::KeyValueNode &Entry : *Mapping)
    if (Error E = applyEntry(M, Entry, Seen))
      Stream.printError(Entry.getKey(), toString(std::move(E)));
}

Error vmcc::applyMachineFile(Machine &M, StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());

  std::string FirstError;
  SourceMgr Sources;
  Sources.setDiagHandler(
      [](const SMDiagnostic &Diagnostic, void *Context) {
        auto &Message = *static_cast<std::string *>(Context);
        if (Message.empty())
          Message = formatv("{0}:{1}: {2}", Diagnostic.getFilename(),
                            Diagnostic.getLineNo(), Diagnostic.getMessage());
      },
      &FirstError);
  yaml::Stream Stream(**File, Sources);
  StringSet<> Seen;
  for (yaml::Document &Document : Stream)
    applyDocument(M, Stream, Document.getRoot(), Seen);
  if (FirstError.empty() && Seen.empty())
    return createStringError(Path + " sets no machine key");
  return FirstError.empty() ? Error::success() : createStringError(FirstError);
}

Expected<Machine> vmcc::configureMachine(Machine Base, StringRef File,
                                         ArrayRef<std::string> Settings) {
  if (!File.empty())
    if (Error E = applyMachineFile(Base, File))
      return E;
  for (StringRef Setting : Settings)
    if (Error E = applyMachineSettings(Base, Setting))
      return E;
  return Base;
}

std::string vmcc::formatMachine(const Machine &M) {
  auto Format = [&](const MachineKey &Key) {
    return Key.Name.str() + "=" + formatValue(Key, M);
  };
  return join(map_range(Keys, Format), ", ");
}

void vmcc::printMachineKeys(raw_ostream &OS) {
  const char *Row = "{0,-18}{1,-9}{2,-14}{3}\n";
  OS << formatv(Row, "Key", "Default", "Values", "Meaning");
  for (const MachineKey &Key : Keys)
    OS << formatv(Row, Key.Name, formatValue(Key, Machine()),
                  describeValidValues(Key), Key.Meaning);
}
