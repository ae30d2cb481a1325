// Scans a polytope's corners, up to four at a time. A maximum has the same value in any order.

#include "convex/polytope/polytope.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convex/polytope/scan_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tamis::polytope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 4> tag;

/// Along a direction, of the corners of a block from `first` on.
HWY_INLINE auto heights_of(const CornerBlock& block, std::size_t first, const Vec3& direction) {
  const auto term = [&](const std::array<double, 4>& row, double factor)
                        HWY_ATTR { return hn::Mul(hn::LoadU(tag, &row[first]), hn::Set(tag, factor)); };
  return hn::Add(hn::Add(term(block.x, direction.x), term(block.y, direction.y)), term(block.z, direction.z));
}

/// Returns the greatest height. With `Keeps`, it also writes each corner's.
template <bool Keeps>
HWY_INLINE double scan(const Polytope& polytope, const Vec3 direction, double* heights) {
  auto top = hn::Set(tag, -infinity);
  for (std::size_t first = 0; first < polytope.count; first += 4) {
    const CornerBlock& block = polytope.blocks[first / 4];
    for (std::size_t i = 0; i < 4; i += hn::Lanes(tag)) {
      const auto height = heights_of(block, i, direction);
      if constexpr (Keeps) hn::StoreU(height, tag, heights + first + i);
      top = hn::Max(top, height);
    }
  }
  return hn::GetLane(hn::MaxOfLanes(tag, top)) + 0.0;  // but for the sign of a zero
}

double reach_kernel(const Polytope& polytope, const Vec3& direction) {
  return scan<false>(polytope, direction, nullptr);
}

Aabb3 bounds_kernel(const Polytope& polytope, const convex::Basis<3>& basis) {
  std::array<hn::Vec<decltype(tag)>, 3> low, high;
  low.fill(hn::Set(tag, infinity));
  high.fill(hn::Set(tag, -infinity));
  for (std::size_t first = 0; first < polytope.count; first += hn::Lanes(tag)) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto height =
          heights_of(polytope.blocks[first / 4], first % 4, {basis[0][axis], basis[1][axis], basis[2][axis]});
      low[axis] = hn::Min(low[axis], height);
      high[axis] = hn::Max(high[axis], height);
    }
  }
  Aabb3 box;
  for (int axis = 0; axis < 3; ++axis) {
    box.lo[axis] = hn::GetLane(hn::MinOfLanes(tag, low[axis]));
    box.hi[axis] = hn::GetLane(hn::MaxOfLanes(tag, high[axis]));
  }
  return box;
}

HWY_INLINE Corners corners_above(const Polytope& polytope, const double* heights, double least) {
  Corners corners = 0;
  for (std::size_t i = 0; i < polytope.count; i += hn::Lanes(tag)) {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(tag, hn::Ge(hn::LoadU(tag, heights + i), hn::Set(tag, least)), bits.data());
    corners |= Corners{bits[0]} << i;
  }
  return corners & polytope.all();
}

double tops_kernel(const Polytope& a, const Vec3& direction_a, const Polytope& b, const Vec3& direction_b,
                   double tolerance, Features& tops) {
  alignas(32) std::array<double, max_corners> heights_a, heights_b;
  const double top_a = scan<true>(a, direction_a, heights_a.data()),
               top_b = scan<true>(b, direction_b, heights_b.data());
  tops.a = corners_above(a, heights_a.data(), top_a - tolerance);
  tops.b = corners_above(b, heights_b.data(), top_b - tolerance);
  return top_a + top_b;
}

}  // namespace
}  // namespace tamis::polytope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::polytope {

HWY_EXPORT(reach_kernel);
HWY_EXPORT(bounds_kernel);
HWY_EXPORT(tops_kernel);

double reach(const Polytope& polytope, const Vec3& direction) {
  return HWY_DYNAMIC_DISPATCH(reach_kernel)(polytope, direction);
}

Aabb3 turned_bounds(const Polytope& polytope, const convex::Basis<3>& basis) {
  return HWY_DYNAMIC_DISPATCH(bounds_kernel)(polytope, basis);
}

double find_tops(const Polytope& a, const Vec3& direction_a, const Polytope& b, const Vec3& direction_b,
                 double tolerance, Features& tops) {
  return HWY_DYNAMIC_DISPATCH(tops_kernel)(a, direction_a, b, direction_b, tolerance, tops);
}

}  // namespace tamis::polytope
#endif
