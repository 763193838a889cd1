// A product of matrices: describes the operands of a kernel's inner loop to
// the runtime, which may have cuBLAS multiply them.

#ifndef VMCC_PRODUCT_CUH
#define VMCC_PRODUCT_CUH

#include "points.cuh"
#include "product.h"

namespace vmcc {

/// \p Locate(line, step, offset) gives the bytes from \p Base to an element. It
/// is affine unless an unsigned subscript wraps around, which would show at a
/// corner. First is null then.
template <typename T, typename LocateElement>
VmccMatrix findMatrix(const void *Base, long Lines, Steps Range,
                      LocateElement Locate) {
  auto At = [&](long Line, long Step) {
    long Offset = 0;
    Locate(Line, Range.Begin + Step, Offset);
    return Offset;
  };
  constexpr long Size = sizeof(T);
  long LastLine = Lines - 1, LastStep = Range.End - Range.Begin - 1;
  if (LastLine < 1 || LastStep < 1)
    return {};
  long First = At(0, 0), OfLine = At(1, 0) - First, OfStep = At(0, 1) - First;
  auto IsInPlace = [&](long Line, long Step) {
    return At(Line, Step) - First ==
           double(Line) * OfLine + double(Step) * OfStep;
  };
  if (OfLine % Size || OfStep % Size || !IsInPlace(LastLine, 0) ||
      !IsInPlace(0, LastStep) || !IsInPlace(LastLine, LastStep))
    return {};
  return {(const char *)Base + First, Lines, OfLine / Size, OfStep / Size};
}

/// The product for a grid of \p X by \p Y points, as for vmccMultiply.
/// \p Find(steps) gives the iterations of each point's inner loop.
template <typename T, typename FindSteps, typename LocateOfColumn,
          typename LocateOfRow>
const T *multiply(long X, long Y, FindSteps Find, const void *OfColumns,
                  LocateOfColumn LocateColumn, const void *OfRows,
                  LocateOfRow LocateRow) {
  Steps Range;
  Find(Range);
  VmccMatrix Columns = findMatrix<T>(OfColumns, X, Range, LocateColumn);
  VmccMatrix Rows = findMatrix<T>(OfRows, Y, Range, LocateRow);
  if (!Columns.First || !Rows.First)
    return nullptr;
  return (const T *)vmccMultiply(Columns, Rows, Range.End - Range.Begin,
                                 sizeof(T));
}

/// A grid that copies one side's factors into a matrix, which is adjacent in
/// the direction that they are.
template <typename T> struct Factors : Shape {
  static constexpr int RowsPerThread = 4;

  Factors(T *First, long Lines, Steps Range, bool IsAlongSteps)
      : Shape(0), First(First), Begin(Range.Begin), IsAlongSteps(IsAlongSteps),
        Width(IsAlongSteps ? Range.End - Range.Begin : Lines),
        Height(IsAlongSteps ? Lines : Range.End - Range.Begin) {
    Shape::operator=(
        Shape(Width, Height).withPointsPerThread('y', RowsPerThread));
  }

  /// \p Load(line, step, factor) reads one.
  template <typename LoadFactor> __device__ void gather(LoadFactor Load) const {
    forPoints<'y', RowsPerThread>(Width, Height, [&](long X, long Y) {
      Load(IsAlongSteps ? Y : X, Begin + (IsAlongSteps ? X : Y),
           First[Y * Width + X]);
    });
  }

  VmccMatrix matrix() const {
    return IsAlongSteps ? VmccMatrix{First, Height, Width, 1}
                        : VmccMatrix{First, Width, 1, Width};
  }

  T *First;
  long Begin;
  bool IsAlongSteps;
  long Width, Height;
};

/// The product for a grid of \p X by \p Y points whose factors lie in no
/// matrices, as behind tables of rows. Find is as for multiply.
template <typename T> class GatheredProduct {
  template <typename FindSteps> static Steps findSteps(FindSteps Find) {
    Steps Found;
    Find(Found);
    return Found;
  }

  Steps Range;
  long Depth = Range.End - Range.Begin;
  T *Room;

public:
  template <typename FindSteps>
  GatheredProduct(long X, bool IsColumnAlongSteps, long Y, bool IsRowAlongSteps,
                  FindSteps Find)
      : Range(findSteps(Find)),
        Room(X > 1 && Y > 1 && Depth > 1
                 ? (T *)vmccAllocateFactors(X, Y, Depth, sizeof(T))
                 : nullptr),
        Columns(Room, X, Range, IsColumnAlongSteps),
        Rows(Room ? Room + X * Depth : nullptr, Y, Range, IsRowAlongSteps) {}

  bool pays() const { return Room; }
  /// Once both sides have been gathered. As vmccMultiply.
  const T *multiply() const {
    return pays() ? (const T *)vmccMultiply(Columns.matrix(), Rows.matrix(),
                                            Depth, sizeof(T))
                  : nullptr;
  }

  Factors<T> Columns, Rows;
};

} // namespace vmcc

#endif
