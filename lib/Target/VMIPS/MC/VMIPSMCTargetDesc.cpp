// Registers the machine-code layer, and says which names need quotes.

#include "MC/VMIPSMCTargetDesc.h"

#include "MC/VMIPSInstPrinter.h"
#include "MC/VMIPSStreamer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/TargetRegistry.h"

#define GET_INSTRINFO_MC_DESC
#include "VMIPSGenInstrInfo.inc"

#define GET_REGINFO_MC_DESC
#include "VMIPSGenRegisterInfo.inc"

#define GET_SUBTARGETINFO_MC_DESC
#include "VMIPSGenSubtargetInfo.inc"

using namespace llvm;

static bool readsAsRegister(StringRef Name) {
  return Name == "VM" || Name == "VLR" ||
         (Name.size() > 1 && StringRef("RFVM").contains(Name.front()) &&
          all_of(Name.drop_front(), isDigit));
}

namespace {

class VMIPSMCAsmInfo : public MCAsmInfoELF {
public:
  VMIPSMCAsmInfo() {
    CodePointerSize = CalleeSaveStackSlotSize = 8;
    CommentString = ";";
    HasFunctionAlignment = false;
    HasIdentDirective = false;
    HasSingleParameterDotFile = false;
    UseIntegratedAssembler = false;
  }

  MCSection *getStackSection(MCContext &, bool) const override {
    return nullptr;
  }

  bool isValidUnquotedName(StringRef Name) const override {
    bool IsPlain =
        !Name.empty() && !isDigit(Name.front()) &&
        all_of(Name, [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
    return IsPlain && !readsAsRegister(Name);
  }
};

} // namespace

Target &llvm::getTheVMIPSTarget() {
  static Target TheTarget;
  return TheTarget;
}

static MCInstrInfo *createInstrInfo() {
  auto *Info = new MCInstrInfo;
  InitVMIPSMCInstrInfo(Info);
  return Info;
}

static MCRegisterInfo *createRegisterInfo(const Triple &) {
  auto *Info = new MCRegisterInfo;
  InitVMIPSMCRegisterInfo(Info, VMIPS::R31);
  return Info;
}

static MCSubtargetInfo *createSubtargetInfo(const Triple &TT, StringRef,
                                            StringRef) {
  return createVMIPSMCSubtargetInfoImpl(TT, "generic", "generic", "");
}

static MCAsmInfo *createAsmInfo(const MCRegisterInfo &, const Triple &,
                                const MCTargetOptions &) {
  return new VMIPSMCAsmInfo;
}

static MCInstPrinter *createInstPrinter(const Triple &, unsigned,
                                        const MCAsmInfo &MAI,
                                        const MCInstrInfo &MII,
                                        const MCRegisterInfo &MRI) {
  return new VMIPSInstPrinter(MAI, MII, MRI);
}

void llvm::registerVMIPSMCLayer() {
  Target &T = getTheVMIPSTarget();
  TargetRegistry::RegisterMCInstrInfo(T, createInstrInfo);
  TargetRegistry::RegisterMCRegInfo(T, createRegisterInfo);
  TargetRegistry::RegisterMCSubtargetInfo(T, createSubtargetInfo);
  TargetRegistry::RegisterMCAsmInfo(T, createAsmInfo);
  TargetRegistry::RegisterMCInstPrinter(T, createInstPrinter);
  TargetRegistry::RegisterAsmStreamer(T, createVMIPSStreamer);
}
