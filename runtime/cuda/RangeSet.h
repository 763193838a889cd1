// Sets of addresses, held as sorted ranges.

#ifndef VMCC_RUNTIME_RANGESET_H
#define VMCC_RUNTIME_RANGESET_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vmcc::runtime {

inline uintptr_t getAddress(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

inline char *toPointer(uintptr_t Address) {
  return reinterpret_cast<char *>(Address);
}

/// A number of \p Bits bits.
inline size_t hashAddress(uintptr_t Address, unsigned Bits) {
  return uint64_t(Address) * 0x9e3779b97f4a7c15 >> (64 - Bits);
}

/// The addresses from Begin up to, but not including, End.
struct Range {
  uintptr_t Begin = 0, End = 0;

  static Range of(const void *Address, size_t Size) {
    return {getAddress(Address), getAddress(Address) + Size};
  }

  bool empty() const { return Begin >= End; }
  size_t size() const { return empty() ? 0 : End - Begin; }
  bool contains(Range Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  /// The least range that holds both. \p Other must not be empty.
  Range span(Range Other) const {
    return empty()
               ? Other
               : Range{std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  Range intersect(Range Other) const {
    return {std::max(Begin, Other.Begin), std::min(End, Other.End)};
  }
};

/// Most sets have one range or two, so they are kept in an array.
class RangeSet {
public:
  bool empty() const { return Ranges.empty(); }
  auto begin() const { return Ranges.begin(); }
  auto end() const { return Ranges.end(); }

  /// Calls \p Visit with each piece of \p R that is in the set, in order.
  template <typename Visitor> void forEachIn(Range R, Visitor Visit) const {
    for (auto It = firstReaching(R.Begin); It != end() && It->Begin < R.End;
         ++It)
      if (Range Piece = R.intersect(*It); !Piece.empty())
        Visit(Piece);
  }

  /// Calls \p Visit with each piece of \p R that is not in the set, in order.
  template <typename Visitor> void forEachGapIn(Range R, Visitor Visit) const {
    forEachIn(R, [&](Range Piece) {
      if (R.Begin < Piece.Begin)
        Visit(Range{R.Begin, Piece.Begin});
      R.Begin = Piece.End;
    });
    if (!R.empty())
      Visit(R);
  }

  size_t bytesIn(Range R) const {
    size_t Bytes = 0;
    forEachIn(R, [&](Range Piece) { Bytes += Piece.size(); });
    return Bytes;
  }

  void insert(Range R) {
    if (bytesIn(R) == R.size())
      return;
    auto First = firstReaching(R.Begin), Last = First;
    for (; Last != end() && Last->Begin <= R.End; ++Last)
      R = R.span(*Last);
    Ranges.insert(Ranges.erase(First, Last), R);
  }

  /// Returns whether the set had any of \p R.
  bool erase(Range R) {
    if (bytesIn(R) == 0)
      return false;
    Range Hull = R;
    auto First = firstReaching(R.Begin), Last = First;
    for (; Last != end() && Last->Begin < R.End; ++Last)
      Hull = Hull.span(*Last);
    auto Place = Ranges.erase(First, Last);
    for (Range Rest : {Range{R.End, Hull.End}, Range{Hull.Begin, R.Begin}})
      if (!Rest.empty())
        Place = Ranges.insert(Place, Rest);
    return true;
  }

private:
  /// The first range that ends at or after \p Address.
  std::vector<Range>::const_iterator firstReaching(uintptr_t Address) const {
    return std::ranges::lower_bound(Ranges, Address, {}, &Range::End);
  }

  /// No two touch.
  std::vector<Range> Ranges;
};

} // namespace vmcc::runtime

#endif
