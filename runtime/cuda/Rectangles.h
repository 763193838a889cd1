// Copies between the device's memory and a buffer in which the pieces follow
// one another.

#ifndef VMCC_RUNTIME_RECTANGLES_H
#define VMCC_RUNTIME_RECTANGLES_H

#include "CudaRuntimeAPI.h"

#include <vector>

namespace vmcc::runtime {

struct Transfer {
  char *Host;
  char *Device;
  size_t Size;
  /// The result of the cudaMalloc that Device lies in. No copy may span two.
  const void *Allocation = nullptr;
};

/// Pieces of device memory. The rows of a table lie equally far apart, and so
/// cost one call of CUDA together.
class Rectangles {
public:
  void add(const Transfer &Piece);
  void clear() { All.clear(); }
  size_t bytes() const;

  /// Each queues its copies on the default stream.
  cuda::Status pack(char *Buffer, cuda::CopyKind Kind) const {
    return copy(Buffer, /*FillsBuffer=*/true, Kind);
  }
  cuda::Status unpack(char *Buffer, cuda::CopyKind Kind) const {
    return copy(Buffer, /*FillsBuffer=*/false, Kind);
  }

private:
  struct Rectangle {
    char *Device;
    const void *Allocation;
    size_t Width, Height, Pitch;

    /// Takes \p Row as its next, if that fits.
    bool extend(const Transfer &Row);
  };

  cuda::Status copy(char *Buffer, bool FillsBuffer, cuda::CopyKind Kind) const;

  std::vector<Rectangle> All;
};

} // namespace vmcc::runtime

#endif
