// Compiles a .cu, with nvcc or for the emulator.

#include "CUDAKernels.h"

#include "vmcc/Config.h"
#include "vmcc/Target/CUDA/Printer.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;
using namespace vmcc;

static std::string getRuntimePath(const Session &S, StringRef Name) {
  return S.getInstalledPath("lib/vmcc/cuda/" + Name);
}

static Expected<std::string> findNVCC() {
  std::optional<std::string> Home = sys::Process::GetEnv("CUDA_PATH");
  std::string Folder = Home.value_or("/usr/local/cuda") + "/bin";
  if (ErrorOr<std::string> InPath = sys::findProgramByName("nvcc");
      InPath && !Home)
    return *InPath;
  if (ErrorOr<std::string> Found = sys::findProgramByName("nvcc", {Folder}))
    return *Found;
  return createStringError("linking CUDA kernels needs nvcc from the CUDA "
                           "toolkit, which is not in " +
                           Twine(Home ? "" : "PATH or ") + Folder +
                           "; install it or set CUDA_PATH, or build for the "
                           "CPU with --cuda-emulate");
}

/// Only nvcc knows where its toolkit is: the one in PATH may be a wrapper. A
/// dry run prints the settings of its profile, the linker's flags among them.
static Expected<std::string> readSettings(Session &S, StringRef NVCC) {
  std::string Log;
  if (Error E = S.createTemporary("log").moveInto(Log))
    return E;
  if (Error E = S.execute({NVCC.str(), "--dryrun", "-E", "-x", "cu", Log}, Log)
                    .takeError())
    return E;
  return readFile(Log);
}

static std::string findCUDARuntime(StringRef Settings) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Flags;
  cl::TokenizeGNUCommandLine(
      Settings.split("#$ LIBRARIES=").second.split('\n').first, Saver, Flags);
  for (StringRef Folder : Flags)
    if (Folder.consume_front("-L"))
      if (std::string Path = (Folder + "/libcudart_static.a").str();
          sys::fs::exists(Path))
        return Path;
  // A distribution's toolkit has it where the linker looks anyway.
  return "-lcudart_static";
}

static VersionTuple findVersion(StringRef Settings) {
  auto Read = [&](StringRef Macro) {
    unsigned Number = 0;
    Settings.split(Macro).second.consumeInteger(10, Number);
    return Number;
  };
  return VersionTuple(Read("__CUDACC_VER_MAJOR__="),
                      Read("__CUDACC_VER_MINOR__="));
}

static std::vector<std::string>
getNVCCCommand(const Options &Opts, std::string NVCC, VersionTuple Version) {
  // By default: PTX that the driver of any GPU since Turing can compile, and
  // machine code for Hopper.
  std::vector<std::string> Command = {
      std::move(NVCC), "--fmad=false", "-O2", "-Xcompiler=-fPIC",
      Opts.GPUArch.empty() ? "-gencode=arch=compute_75,code=[compute_75,sm_90]"
                           : "-arch=" + Opts.GPUArch};
  // At its default level, 4, this pass can give an access in an unrolled loop
  // the constant offset of another. Later toolkits may not know the option.
  if (Version < VersionTuple(13, 2))
    Command.push_back("-Xcicc=--Xllc,-do-base-address-strength-reduce=3");
  return Command;
}

static std::vector<std::string> getEmulatorCommand() {
  // No loop may become a call of memcpy, whose accesses would go unreported.
  return {VMCC_CLANG_PATH,
          "-xc++",
          "-O1",
          "-fPIC",
          "-nostdinc++",
          "-fno-exceptions",
          "-fno-builtin",
          "-fwrapv",
          "-ffp-contract=off",
          "-fsanitize-coverage=func,trace-loads,trace-stores"};
}

static Expected<std::string>
compile(Session &S, std::vector<std::string> Command, StringRef Source) {
  std::string Input, Output;
  if (Error E = joinErrors(S.createTemporary("cu", Source).moveInto(Input),
                           S.createTemporary("o").moveInto(Output)))
    return E;
  append_values(Command, "-std=c++17", "-w", "-I", getRuntimePath(S, "include"),
                "-c", Input, "-o", Output);
  if (Error E = S.runTool(Command))
    return E;
  return Output;
}

Expected<KernelLinkage> vmcc::compileKernels(Session &S, StringRef Source) {
  KernelLinkage Result{{}, {getRuntimePath(S, "libvmccRuntime.a")}};
  if (Source.empty() || S.Opts.Emulate) {
    if (!Source.empty())
      if (Error E =
              compile(S, getEmulatorCommand(), cuda::rewriteLaunches(Source))
                  .moveInto(Result.Before.emplace_back()))
        return E;
    append_values(Result.After, getRuntimePath(S, "libvmccEmulator.a"),
                  getRuntimePath(S, "libboost_context.a"));
  } else {
    std::string NVCC, Settings;
    if (Error E = findNVCC().moveInto(NVCC))
      return E;
    if (Error E = readSettings(S, NVCC).moveInto(Settings))
      return E;
    if (Error E =
            compile(S, getNVCCCommand(S.Opts, NVCC, findVersion(Settings)),
                    Source)
                .moveInto(Result.Before.emplace_back()))
      return E;
    Result.Before.push_back(findCUDARuntime(Settings));
    Result.After.push_back(Result.Before.back());
  }
  // Loading the shared libstdc++ would slow the start of every program.
  append_values(Result.After, "-l:libstdc++.a", "-ldl", "-lrt", "-lpthread");
  return Result;
}
