#pragma once

// The facets of a mesh, chain or heightfield, in its own frame: its triangles or segments, and a heightfield's walls.
// A solid's triangles are counter-clockwise from outside.

#include <array>
#include <cstdint>

#include "convex/shape_data.hpp"
#include "spatial/static_tree.hpp"
#include "tamis/core/function_ref.hpp"

namespace tamis::composite {

template <int D>
using Corners = std::array<Vec<D>, std::size_t{D}>;

/// Visits at least the facets that meet a finite box, in no fixed order. Walls end well below the box.
template <int D>
void for_each_facet(const ShapeData<D>& shape, const Aabb<D>& box,
                    FunctionRef<void(std::uint32_t index, const Corners<D>&)> visit);

/// Visits at least the facets in a moving box's way, roughly from near to far. The visitor returns the limit on t from
/// there on, or `StaticTree<3>::stop`.
void for_each_facet_along(const ShapeData<3>& shape, const BoxCast<3>& cast,
                          FunctionRef<double(std::uint32_t index, const Corners<3>&)> visit);

/// A wall belongs to the triangle from which it hangs; any other facet is a part by itself.
template <int D>
std::uint32_t part_of_facet(const ShapeData<D>& shape, std::uint32_t index);

template <int D>
Aabb<D> box_around(const Corners<D>& corners) {
  return {min(corners[0], min(corners[1], corners[D - 1])), max(corners[0], max(corners[1], corners[D - 1]))};
}

/// Outward, and twice the triangle's area long.
inline Vec3 area_normal(const Corners<3>& corners) { return cross(corners[1] - corners[0], corners[2] - corners[0]); }

/// Whether a triangle that has an area lies within about `tolerance` of a point.
bool is_on_triangle(const Corners<3>& corners, const Vec3& point, double tolerance);

/// True only where two triangles are more than `gap` apart, which is at least their rounding. It finds that of most
/// such pairs, and far sooner than their distance could.
bool triangles_are_apart(const Corners<3>& a, const Corners<3>& b, double gap);

}  // namespace tamis::composite
