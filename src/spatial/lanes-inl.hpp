// Helpers for the SIMD kernels on packed trees. Highway includes this file once for each target.

#if defined(TAMIS_SPATIAL_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAMIS_SPATIAL_LANES_INL
#undef TAMIS_SPATIAL_LANES_INL
#else
#define TAMIS_SPATIAL_LANES_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <type_traits>

#include "spatial/packed_tree.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::spatial::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A row of a node takes one such vector, or several where the target's are narrower.
template <class T>
using RowTag = hn::CappedTag<T, fan_out>;

template <class Lanes>
HWY_INLINE unsigned mask_bits(Lanes lanes, hn::Mask<Lanes> mask) {
  std::uint8_t bits[8];
  hn::StoreMaskBits(lanes, mask, bits);
  return bits[0];
}

/// For each set of lanes, their numbers in ascending order. Highway's CompressStore copies its own table on each call.
struct LaneLists {
  alignas(32) std::uint32_t of[256][fan_out]{};

  constexpr LaneLists() {
    for (unsigned bits = 0; bits < 256; ++bits) {
      unsigned count = 0;
      for (unsigned rest = bits; rest != 0; rest &= rest - 1) of[bits][count++] = std::countr_zero(rest);
    }
  }
};
inline constexpr LaneLists lane_lists;

/// Writes `first` plus the number of each set lane, and after those anything, up to eight numbers in all.
HWY_INLINE void list_lanes(unsigned bits, std::uint32_t first, std::uint32_t* HWY_RESTRICT out) {
  const RowTag<std::uint32_t> row;
  for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
    hn::StoreU(hn::Add(hn::Load(row, lane_lists.of[bits] + lane), hn::Set(row, first)), row, out + lane);
  }
}

/// Writes the lanes that are set, and after those anything, up to a whole vector. Returns how many are set.
template <class Words>
HWY_INLINE std::size_t store_set_lanes(Words words, hn::Vec<Words> values, hn::Mask<Words> mask, std::uint32_t* out) {
  const unsigned bits = mask_bits(words, mask);
  hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(words, lane_lists.of[bits])), words, out);
  return hn::CountTrue(words, mask);
}

/// Rounds to nearest where `To` is the narrower.
template <std::size_t Count, class From, class To>
HWY_INLINE void copy_numbers(const From* HWY_RESTRICT from, To* HWY_RESTRICT to) {
  const hn::CappedTag<From, Count> read;
  const hn::Rebind<To, decltype(read)> written;
  for (std::size_t i = 0; i < Count; i += hn::Lanes(read)) {
    if constexpr (std::is_same_v<From, To>) {
      hn::StoreU(hn::LoadU(read, from + i), written, to + i);
    } else {
      hn::StoreU(hn::DemoteTo(written, hn::LoadU(read, from + i)), written, to + i);
    }
  }
}

/// One bit for each child of `node` that overlaps a box, whose numbers are `stride` apart.
template <int D, class T>
HWY_INLINE unsigned overlapping_lanes(const T* HWY_RESTRICT node, const T* HWY_RESTRICT box, std::size_t stride) {
  const RowTag<T> row;
  unsigned bits = 0;
  for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
    const auto on_axis = [&](std::size_t axis) HWY_ATTR {
      return hn::And(hn::Le(hn::Load(row, node + axis * fan_out + lane), hn::Set(row, box[(D + axis) * stride])),
                     hn::Ge(hn::Load(row, node + (D + axis) * fan_out + lane), hn::Set(row, box[axis * stride])));
    };
    auto overlap = hn::And(on_axis(0), on_axis(1));
    if constexpr (D == 3) overlap = hn::And(overlap, on_axis(2));
    bits |= mask_bits(row, overlap) << lane;
  }
  return bits;
}

}  // namespace tamis::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
