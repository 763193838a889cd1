// Copies between the device's memory and a buffer in which the pieces follow
// one another.

#include "Rectangles.h"

#include <utility>

using namespace vmcc::cuda;
using namespace vmcc::runtime;

/// Every GPU allows this in a two-dimensional copy.
static constexpr size_t MaxPitch = 1 << 30;

bool Rectangles::Rectangle::extend(const Transfer &Row) {
  if (!Allocation || Row.Allocation != Allocation || Row.Size != Width ||
      Row.Device < Device + Width)
    return false;
  size_t Distance = Row.Device - Device;
  if (Height == 1 ? Distance > MaxPitch : Distance != Height * Pitch)
    return false;
  Pitch = Distance / Height++;
  return true;
}

void Rectangles::add(const Transfer &Piece) {
  if (All.empty() || !All.back().extend(Piece))
    All.push_back({Piece.Device, Piece.Allocation, Piece.Size, 1, 0});
}

size_t Rectangles::bytes() const {
  size_t Bytes = 0;
  for (const Rectangle &R : All)
    Bytes += R.Width * R.Height;
  return Bytes;
}

Status Rectangles::copy(char *Buffer, bool FillsBuffer, CopyKind Kind) const {
  for (const Rectangle &R : All) {
    char *To = R.Device, *From = Buffer;
    size_t ToPitch = R.Pitch, FromPitch = R.Width;
    if (FillsBuffer) {
      std::swap(To, From);
      std::swap(ToPitch, FromPitch);
    }
    if (Status S = R.Height == 1
                       ? cudaMemcpyAsync(To, From, R.Width, Kind, nullptr)
                       : cudaMemcpy2DAsync(To, ToPitch, From, FromPitch,
                                           R.Width, R.Height, Kind, nullptr))
      return S;
    Buffer += R.Width * R.Height;
  }
  return Success;
}
