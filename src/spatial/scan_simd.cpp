#include <algorithm>
#include <array>
#include <bit>

#include "core/sort.hpp"
#include "spatial/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/scan_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "spatial/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::spatial::HWY_NAMESPACE {
namespace {

/// A whole number of boxes, in 2D and in 3D, and of vectors.
constexpr std::size_t run_length = 48;

/// 1 for each low side in a run and -1 for each high side, so that a greater product lies further inside.
template <int D>
constexpr std::array<double, run_length> inward = [] {
  std::array<double, run_length> signs{};
  for (std::size_t i = 0; i < run_length; ++i) signs[i] = i / D % 2 == 0 ? 1 : -1;
  return signs;
}();

template <int D>
bool all_valid_in(Boxes boxes, std::size_t begin, std::size_t end, double range) {
  // A corner is read as four numbers, or as two and two. Those past it belong to the next, and their lanes do not
  // count.
  const hn::CappedTag<double, 2 * D - 2> corner;
  const std::size_t wide_end = std::max(begin + 1, end) - 1;
  bool valid = true;
  for (std::size_t axis = 0; axis < D; axis += hn::Lanes(corner)) {
    auto ordered = hn::FirstN(corner, hn::Lanes(corner));
    auto greatest_low = hn::Zero(corner), least_high = hn::Zero(corner);
    for (std::size_t id = begin; id < wide_end; ++id) {
      const auto low = hn::LoadU(corner, boxes.coordinates + id * 2 * D + axis);
      const auto high = hn::LoadU(corner, boxes.coordinates + id * 2 * D + D + axis);
      ordered = hn::And(ordered, hn::Le(low, high));
      greatest_low = hn::Max(greatest_low, low);
      least_high = hn::Min(least_high, high);
    }
    const auto near = hn::Le(hn::Max(greatest_low, hn::Neg(least_high)), hn::Set(corner, range));
    valid &= hn::AllFalse(corner, hn::AndNot(hn::And(ordered, near), hn::FirstN(corner, D - axis)));
  }
  for (std::size_t axis = 0; begin < end && axis < D; ++axis) {
    const double* low = boxes.coordinates + wide_end * 2 * D + axis;
    valid &= low[0] <= low[D] && low[0] <= range && low[D] >= -range;
  }
  return valid;
}

template <int D>
void find_escapes_in(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end,
                     std::vector<std::uint32_t>& found) {
  constexpr std::uint32_t boxes_in_run = run_length / (2 * D);
  constexpr std::uint64_t one_box = (1U << 2 * D) - 1;
  const RowTag<double> row;
  for (std::uint32_t first = begin; first < end; first += boxes_in_run) {
    const std::uint32_t count = std::min(boxes_in_run, end - first);
    std::uint64_t outside = 0;
    if (count == boxes_in_run) {
      for (std::size_t i = 0; i < run_length; i += hn::Lanes(row)) {
        const auto sign = hn::LoadU(row, inward<D>.data() + i);
        const auto escaped =
            hn::Lt(hn::Mul(hn::LoadU(row, inner[first] + i), sign), hn::Mul(hn::LoadU(row, outer[first] + i), sign));
        outside |= std::uint64_t{mask_bits(row, escaped)} << i;
      }
    } else {
      for (std::size_t i = 0; i < std::size_t{count} * 2 * D; ++i) {
        outside |= std::uint64_t{inner[first][i] * inward<D>[i] < outer[first][i] * inward<D>[i]} << i;
      }
    }
    for (std::uint32_t id = first; outside != 0; ++id, outside >>= 2 * D) {
      if ((outside & one_box) != 0) found.push_back(id);
    }
  }
}

/// Takes two axes at a time; in 3D the second time repeats y.
template <int D>
HWY_INLINE bool boxes_overlap(const double* a, const double* b) {
  const hn::CappedTag<double, 2> two;
  const auto on_axes = [&](std::size_t axis) HWY_ATTR {
    return hn::And(hn::Le(hn::LoadU(two, a + axis), hn::LoadU(two, b + D + axis)),
                   hn::Le(hn::LoadU(two, b + axis), hn::LoadU(two, a + D + axis)));
  };
  auto overlap = on_axes(0);
  for (std::size_t axis = 1; axis + hn::Lanes(two) <= D; ++axis) overlap = hn::And(overlap, on_axes(axis));
  return hn::AllTrue(two, overlap);
}

template <int D>
std::size_t keep_overlapping_in(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept) {
  constexpr std::size_t block = 64;
  constexpr std::size_t prefetch_distance = 24;
  const auto box = [&](std::uint32_t id) { return boxes.coordinates + std::size_t{id} * 2 * D; };
  std::size_t found = 0;
  for (std::size_t first = 0; first < pairs.size(); first += block) {
    const std::size_t count = std::min(block, pairs.size() - first);
    const std::uint64_t* now = pairs.data() + first;
    const std::uint64_t* later = pairs.data() + std::min(first + prefetch_distance, pairs.size() - count);
    std::uint64_t overlapping = 0;
    for (std::size_t i = 0; i < count; ++i) {
      hwy::Prefetch(box(low_half(later[i])));
      hwy::Prefetch(box(low_half(later[i])) + 2 * D - 1);
      overlapping |= std::uint64_t{boxes_overlap<D>(box(high_half(now[i])), box(low_half(now[i])))} << i;
    }
    for (; overlapping != 0; overlapping &= overlapping - 1) kept[found++] = now[std::countr_zero(overlapping)];
  }
  return found;
}

bool all_valid_kernel(Boxes boxes, std::size_t begin, std::size_t end, double range) {
  return (boxes.dimensions == 2 ? all_valid_in<2> : all_valid_in<3>)(boxes, begin, end, range);
}

void find_escapes_kernel(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end,
                         std::vector<std::uint32_t>& found) {
  (inner.dimensions == 2 ? find_escapes_in<2> : find_escapes_in<3>)(inner, outer, begin, end, found);
}

std::size_t keep_overlapping_kernel(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept) {
  return (boxes.dimensions == 2 ? keep_overlapping_in<2> : keep_overlapping_in<3>)(boxes, pairs, kept);
}

}  // namespace
}  // namespace tamis::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::spatial {

HWY_EXPORT(all_valid_kernel);
HWY_EXPORT(find_escapes_kernel);
HWY_EXPORT(keep_overlapping_kernel);

bool all_valid(Boxes boxes, std::size_t begin, std::size_t end, double range) {
  return HWY_DYNAMIC_DISPATCH(all_valid_kernel)(boxes, begin, end, range);
}

void find_escapes(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end, std::vector<std::uint32_t>& found) {
  HWY_DYNAMIC_DISPATCH(find_escapes_kernel)(inner, outer, begin, end, found);
}

std::size_t keep_overlapping(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept) {
  return HWY_DYNAMIC_DISPATCH(keep_overlapping_kernel)(boxes, pairs, kept);
}

}  // namespace tamis::spatial
#endif
