#pragma once

#include <limits>

#include "tamis/core/vec.hpp"

namespace tamis {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// An axis-aligned box that includes its faces. A side may be infinite. The default box is empty.
template <int D>
struct Aabb {
  Vec<D> lo = Vec<D>::all(infinity);
  Vec<D> hi = Vec<D>::all(-infinity);

  static constexpr Aabb around(const Vec<D>& center, const Vec<D>& half_extents) {
    return {center - half_extents, center + half_extents};
  }
  static constexpr Aabb everything() { return {Vec<D>::all(-infinity), Vec<D>::all(infinity)}; }

  constexpr Vec<D> center() const { return (lo + hi) * 0.5; }
  constexpr Vec<D> size() const { return hi - lo; }
  friend constexpr bool operator==(const Aabb&, const Aabb&) = default;
};

using Aabb2 = Aabb<2>;
using Aabb3 = Aabb<3>;

/// Whether a <= b on every axis; false where either has a NaN.
template <int D>
constexpr bool all_at_most(const Vec<D>& a, const Vec<D>& b) {
  if constexpr (D == 2) {
    return a.x <= b.x && a.y <= b.y;
  } else {
    return a.x <= b.x && a.y <= b.y && a.z <= b.z;
  }
}

template <int D>
constexpr bool is_empty(const Aabb<D>& box) {
  return !all_at_most(box.lo, box.hi);
}
template <int D>
constexpr bool overlaps(const Aabb<D>& a, const Aabb<D>& b) {
  return all_at_most(a.lo, b.hi) && all_at_most(b.lo, a.hi);
}
template <int D>
constexpr bool contains(const Aabb<D>& outer, const Aabb<D>& inner) {
  return all_at_most(outer.lo, inner.lo) && all_at_most(inner.hi, outer.hi);
}
template <int D>
constexpr Aabb<D> merged(const Aabb<D>& a, const Aabb<D>& b) {
  return {min(a.lo, b.lo), max(a.hi, b.hi)};
}
template <int D>
constexpr Aabb<D> merged(const Aabb<D>& box, const Vec<D>& point) {
  return {min(box.lo, point), max(box.hi, point)};
}
template <int D>
constexpr Aabb<D> inflated(const Aabb<D>& box, double margin) {
  return {box.lo - Vec<D>::all(margin), box.hi + Vec<D>::all(margin)};
}

}  // namespace tamis
