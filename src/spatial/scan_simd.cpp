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
constexpr std::array<float, run_length> inward = [] {
  std::array<float, run_length> signs{};
  for (std::size_t i = 0; i < run_length; ++i) signs[i] = i / D % 2 == 0 ? 1 : -1;
  return signs;
}();

template <int D>
HWY_INLINE bool all_valid_in(Boxes boxes, std::size_t begin, std::size_t end, double range) {
  // A corner is read as four numbers, or as two and two. The lanes past it belong to the next, and do not count.
  const hn::CappedTag<double, 2 * D - 2> corner;
  const std::size_t wide_end = std::max(begin + 1, end) - 1;
  bool valid = true;
  for (std::size_t axis = 0; axis < D; axis += hn::Lanes(corner)) {
    auto ordered = hn::FirstN(corner, hn::Lanes(corner));
    auto greatest_low = hn::Zero(corner), least_high = hn::Zero(corner);
    for (std::size_t id = begin; id < wide_end; ++id) {
      const auto low = hn::LoadU(corner, boxes.exact + id * 2 * D + axis);
      const auto high = hn::LoadU(corner, boxes.exact + id * 2 * D + D + axis);
      ordered = hn::And(ordered, hn::Le(low, high));
      greatest_low = hn::Max(greatest_low, low);
      least_high = hn::Min(least_high, high);
    }
    const auto near = hn::Le(hn::Max(greatest_low, hn::Neg(least_high)), hn::Set(corner, range));
    valid &= hn::AllFalse(corner, hn::AndNot(hn::And(ordered, near), hn::FirstN(corner, D - axis)));
  }
  for (std::size_t axis = 0; begin < end && axis < D; ++axis) {
    const double* low = boxes.exact + wide_end * 2 * D + axis;
    valid &= low[0] <= low[D] && low[0] <= range && low[D] >= -range;
  }
  return valid;
}

/// Doubles in a line of the cache.
constexpr std::size_t line = 8;

template <bool PastCache>
HWY_INLINE void copy_line(const double* from, double* to) {
  const hn::CappedTag<double, line> wide;
  if constexpr (PastCache) {
    for (std::size_t i = 0; i < line; i += hn::Lanes(wide)) hn::Stream(hn::LoadU(wide, from + i), wide, to + i);
  } else {
    copy_numbers<line>(from, to);
  }
}

template <int D, bool PastCache>
bool copy_and_validate_in(Boxes boxes, std::size_t begin, std::size_t end, double range, BoxCopies copies) {
  constexpr std::size_t block = 32;  // it is validated while still in the first cache
  bool valid = true;
  for (std::size_t first = begin; first < end; first += block) {
    const std::size_t last = std::min(first + block, end);
    const std::size_t ahead = std::min(2 * block, end - last) * 2 * D;
    std::size_t at = first * 2 * D;
    for (; at + line <= last * 2 * D; at += line) {
      hwy::Prefetch(boxes.exact + at + ahead);
      hwy::Prefetch(copies.rounded + at + ahead);
      copy_line<PastCache>(boxes.exact + at, copies.exact + at);
      copy_numbers<line>(boxes.exact + at, copies.rounded + at);
    }
    for (; at < last * 2 * D; ++at) {
      copies.exact[at] = boxes.exact[at];
      copies.rounded[at] = static_cast<float>(boxes.exact[at]);
    }
    valid &= all_valid_in<D>(boxes, first, last, range);
  }
  if constexpr (PastCache) hwy::FlushStream();
  return valid;
}

/// One bit for each of the first `count` sides that lies outside.
template <int D>
HWY_INLINE std::uint64_t sides_outside(const float* inner, const float* outer, std::size_t count) {
  const RowTag<float> row;
  std::uint64_t outside = 0;
  if (count < run_length) {
    for (std::size_t i = 0; i < count; ++i) {
      outside |= std::uint64_t{inner[i] * inward<D>[i] < outer[i] * inward<D>[i]} << i;
    }
    return outside;
  }
  for (std::size_t i = 0; i < run_length; i += hn::Lanes(row)) {
    const auto sign = hn::LoadU(row, inward<D>.data() + i);
    const auto escaped = hn::Lt(hn::Mul(hn::LoadU(row, inner + i), sign), hn::Mul(hn::LoadU(row, outer + i), sign));
    outside |= std::uint64_t{mask_bits(row, escaped)} << i;
  }
  return outside;
}

template <int D>
void find_escapes_in(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end,
                     std::vector<std::uint32_t>& found) {
  constexpr std::uint64_t one_box = (1U << 2 * D) - 1;
  for (std::uint32_t first = begin; first < end; first += run_length / (2 * D)) {
    const std::size_t at = std::size_t{first} * 2 * D;
    std::uint64_t outside = sides_outside<D>(inner.rounded + at, outer.rounded + at, std::size_t{end - first} * 2 * D);
    while (outside != 0) {
      const unsigned box = std::countr_zero(outside) / (2 * D);
      found.push_back(first + box);
      outside &= ~(one_box << box * 2 * D);
    }
  }
}

/// Rounding keeps order, so the floats decide unless two of their sides are equal.
template <int D>
HWY_INLINE bool boxes_overlap(const Boxes& boxes, std::uint32_t a, std::uint32_t b) {
  constexpr unsigned all_axes = (1U << D) - 1;
  const hn::CappedTag<float, 2 * D - 2> corner;  // in 3D its last lane does not count
  const float* first = boxes.rounded + std::size_t{a} * 2 * D;
  const float* second = boxes.rounded + std::size_t{b} * 2 * D;
  unsigned inside = 0, level = 0;
  for (std::size_t axis = 0; axis < D; axis += hn::Lanes(corner)) {
    const auto low = hn::Max(hn::LoadU(corner, first + axis), hn::LoadU(corner, second + axis));
    const auto high = hn::Min(hn::LoadU(corner, first + D + axis), hn::LoadU(corner, second + D + axis));
    inside |= mask_bits(corner, hn::Lt(low, high)) << axis;
    level |= mask_bits(corner, hn::Eq(low, high)) << axis;
  }
  if (HWY_UNLIKELY((level & all_axes) != 0)) return boxes.overlap(a, b);
  return (inside & all_axes) == all_axes;
}

template <int D>
std::size_t keep_overlapping_in(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept) {
  constexpr std::size_t block = 64;
  constexpr std::size_t prefetch_distance = 24;
  std::size_t found = 0;
  for (std::size_t first = 0; first < pairs.size(); first += block) {
    const std::size_t count = std::min(block, pairs.size() - first);
    const std::uint64_t* now = pairs.data() + first;
    const std::uint64_t* later = pairs.data() + std::min(first + prefetch_distance, pairs.size() - count);
    std::uint64_t overlapping = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const float* later_box = boxes.rounded + std::size_t{low_half(later[i])} * 2 * D;
      hwy::Prefetch(later_box);
      hwy::Prefetch(later_box + 2 * D - 1);
      overlapping |= std::uint64_t{boxes_overlap<D>(boxes, high_half(now[i]), low_half(now[i]))} << i;
    }
    for (; overlapping != 0; overlapping &= overlapping - 1) kept[found++] = now[std::countr_zero(overlapping)];
  }
  return found;
}

bool all_valid_kernel(Boxes boxes, std::size_t begin, std::size_t end, double range) {
  return boxes.dimensions == 2 ? all_valid_in<2>(boxes, begin, end, range) : all_valid_in<3>(boxes, begin, end, range);
}

bool copy_and_validate_kernel(Boxes boxes, std::size_t begin, std::size_t end, double range, BoxCopies copies) {
  const bool starts_a_line =
      reinterpret_cast<std::uintptr_t>(copies.exact + begin * 2 * boxes.dimensions) % (line * sizeof(double)) == 0;
  const auto copy = copies.past_cache && starts_a_line
                        ? (boxes.dimensions == 2 ? copy_and_validate_in<2, true> : copy_and_validate_in<3, true>)
                        : (boxes.dimensions == 2 ? copy_and_validate_in<2, false> : copy_and_validate_in<3, false>);
  return copy(boxes, begin, end, range, copies);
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
HWY_EXPORT(copy_and_validate_kernel);
HWY_EXPORT(find_escapes_kernel);
HWY_EXPORT(keep_overlapping_kernel);

bool all_valid(Boxes boxes, std::size_t begin, std::size_t end, double range) {
  return HWY_DYNAMIC_DISPATCH(all_valid_kernel)(boxes, begin, end, range);
}

bool copy_and_validate(Boxes boxes, std::size_t begin, std::size_t end, double range, BoxCopies copies) {
  return HWY_DYNAMIC_DISPATCH(copy_and_validate_kernel)(boxes, begin, end, range, copies);
}

void find_escapes(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end, std::vector<std::uint32_t>& found) {
  HWY_DYNAMIC_DISPATCH(find_escapes_kernel)(inner, outer, begin, end, found);
}

std::size_t keep_overlapping(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept) {
  return HWY_DYNAMIC_DISPATCH(keep_overlapping_kernel)(boxes, pairs, kept);
}

}  // namespace tamis::spatial
#endif
