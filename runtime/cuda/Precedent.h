// Launches that can be repeated without a look at each row.

#ifndef VMCC_RUNTIME_PRECEDENT_H
#define VMCC_RUNTIME_PRECEDENT_H

#include "Placement.h"
#include "Policy.h"

namespace vmcc::runtime {

/// A launch through tables of rows. If the same is asked for while the device
/// still has all that it left there, nothing needs to be found, copied or
/// recorded. A time step then costs no more than with flat arrays.
struct Precedent {
  uint64_t Generation;
  /// The arrays before and after vmccBeginLaunch.
  std::vector<VmccArray> Asked, Given;
  /// The host may change a table without telling us, so its bytes are kept.
  std::vector<std::pair<Use, std::vector<char>>> Tables;
  Traffic Copies;
  Rectangles Written;

  /// Gives \p Arrays their device pointers.
  void applyTo(std::span<VmccArray> Arrays) const;
};

/// The last few of one loop, whose arguments may rotate.
class Precedents {
public:
  const Precedent *find(std::span<const VmccArray> Arrays,
                        const Memory &Objects) const;
  /// Keeps the launch that has just ended, if it is of that kind.
  void record(std::vector<VmccArray> Asked, std::span<const VmccArray> Given,
              const Placement &Places, const Memory &Objects);

private:
  std::vector<Precedent> Known;
};

} // namespace vmcc::runtime

#endif
