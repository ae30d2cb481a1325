#include <algorithm>

#include "core/sort.hpp"
#include "spatial/hilbert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/hilbert_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tamis::spatial::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block = 64;
using KeyTag = hn::CappedTag<std::uint32_t, block>;
using Keys = hn::Vec<KeyTag>;

/// Leaves D - 1 zeros between each two bits.
template <int D>
HWY_INLINE Keys spread_bits(Keys bits) {
  const KeyTag lanes;
  if constexpr (D == 3) bits = hn::And(hn::Or(bits, hn::ShiftLeft<16>(bits)), hn::Set(lanes, 0x030000ff));
  bits = hn::And(hn::Or(bits, hn::ShiftLeft<8>(bits)), hn::Set(lanes, D == 3 ? 0x0300f00f : 0x00ff00ff));
  bits = hn::And(hn::Or(bits, hn::ShiftLeft<4>(bits)), hn::Set(lanes, D == 3 ? 0x030c30c3 : 0x0f0f0f0f));
  bits = hn::And(hn::Or(bits, hn::ShiftLeft<2>(bits)), hn::Set(lanes, D == 3 ? 0x09249249 : 0x33333333));
  if constexpr (D == 2) bits = hn::And(hn::Or(bits, hn::ShiftLeft<1>(bits)), hn::Set(lanes, 0x55555555));
  return bits;
}

/// Turns the finer bits into the frame of the sub-cube that `bit` selects: a mirror of x, or a swap with x.
HWY_INLINE void reorient(Keys& x, Keys& other, std::uint32_t bit) {
  const KeyTag lanes;
  const Keys finer = hn::Set(lanes, bit - 1);
  const auto mirrored = hn::TestBit(other, hn::Set(lanes, bit));
  const Keys swapped = hn::IfThenZeroElse(mirrored, hn::And(hn::Xor(x, other), finer));
  other = hn::Xor(other, swapped);
  x = hn::Xor(x, hn::IfThenElse(mirrored, finer, swapped));
}

/// J. Skilling's method (Programming the Hilbert curve, 2004): reorient, interleave, and undo the Gray code.
template <int D>
HWY_INLINE Keys hilbert_index(Keys x, Keys y, Keys z) {
  for (std::uint32_t bit = hilbert_cells(D) / 2; bit > 1; bit /= 2) {
    reorient(x, x, bit);
    reorient(x, y, bit);
    if constexpr (D == 3) reorient(x, z, bit);
  }
  Keys key = hn::Or(hn::ShiftLeft<1>(spread_bits<D>(x)), spread_bits<D>(y));
  if constexpr (D == 3) key = hn::Or(hn::ShiftLeft<1>(key), spread_bits<D>(z));
  for (int shift = 1; shift < 32; shift *= 2) key = hn::Xor(key, hn::ShiftRightSame(key, shift));
  return key;
}

template <int D>
void set_keys_in(std::span<std::uint64_t> records, Boxes boxes, const HilbertGrid& grid) {
  constexpr std::size_t prefetch_distance = 32;
  constexpr double last_cell = hilbert_cells(D) - 1;
  const KeyTag lanes;
  HWY_ALIGN double centers[D][block] = {};
  HWY_ALIGN std::uint32_t cells[D][block];
  for (std::size_t first = 0; first < records.size(); first += block) {
    const std::size_t count = std::min(block, records.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      const double* later = boxes[low_half(records[std::min(first + i + prefetch_distance, records.size() - 1)])];
      hwy::Prefetch(later);
      hwy::Prefetch(later + 2 * boxes.dimensions - 1);
      const double* box = boxes[low_half(records[first + i])];
      for (int axis = 0; axis < D; ++axis) centers[axis][i] = center_on(box, boxes.dimensions, grid.axes[axis]);
    }
    const hn::CappedTag<double, block> wide;
    const hn::Rebind<std::int32_t, decltype(wide)> whole;
    const hn::RebindToUnsigned<decltype(whole)> natural;
    for (int axis = 0; axis < D; ++axis) {
      for (std::size_t i = 0; i < block; i += hn::Lanes(wide)) {
        const auto offset = hn::Sub(hn::Load(wide, centers[axis] + i), hn::Set(wide, grid.origin[grid.axes[axis]]));
        const auto cell = hn::Mul(offset, hn::Set(wide, grid.scale[grid.axes[axis]]));
        const auto held = hn::Min(hn::Max(cell, hn::Zero(wide)), hn::Set(wide, last_cell));
        hn::Store(hn::BitCast(natural, hn::DemoteTo(whole, held)), natural, cells[axis] + i);
      }
    }
    for (std::size_t i = 0; i < count; i += hn::Lanes(lanes)) {
      const Keys keys = hilbert_index<D>(hn::Load(lanes, cells[0] + i), hn::Load(lanes, cells[1] + i),
                                         hn::Load(lanes, cells[D - 1] + i));
      hn::Store(keys, lanes, cells[0] + i);
    }
    for (std::size_t i = 0; i < count; ++i) records[first + i] = pack(cells[0][i], low_half(records[first + i]));
  }
}

void set_keys_kernel(std::span<std::uint64_t> records, Boxes boxes, const HilbertGrid& grid) {
  (grid.dimensions == 2 ? set_keys_in<2> : set_keys_in<3>)(records, boxes, grid);
}

}  // namespace
}  // namespace tamis::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::spatial {

HWY_EXPORT(set_keys_kernel);

void set_hilbert_keys(std::span<std::uint64_t> records, Boxes boxes, const HilbertGrid& grid) {
  HWY_DYNAMIC_DISPATCH(set_keys_kernel)(records, boxes, grid);
}

}  // namespace tamis::spatial
#endif
