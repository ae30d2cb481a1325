#pragma once

// A ray against one triangle or chain segment. Corners are sheared into a frame in which the ray runs along an axis
// (Woop, Benthin and Wald, 2013). A shared corner lands on the same point for all its facets, so none has a gap to the
// next. A facet seen edge on is not hit, and edges are as wide as rounding, so that its neighbours close over it.

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/ray/probe.hpp"

namespace tamis::ray {

/// A probe, ready for many facets.
template <int D>
struct ShearedProbe {
  std::array<Vec<D>, D> axes;  // the last is the direction's longest; the direction is 0 along the others
  double depth_rate;           // the direction along the last

  ShearedProbe() = default;
  explicit ShearedProbe(const Vec<D>& direction) {
    const Vec<D> size = abs(direction);
    const double longest = max_component(size);
    const auto is_x = static_cast<int>(size.x == longest), is_y = static_cast<int>(size.y == longest) & (1 - is_x);
    const double x = is_x, y = is_y;
    if constexpr (D == 2) {
      axes = {Vec2{y, x}, Vec2{x, y}};
    } else {
      const double z = 1 - x - y;
      axes = {Vec3{z, x, y}, Vec3{y, z, x}, Vec3{x, y, z}};
    }
    depth_rate = dot(axes.back(), direction);
    for (int axis = 0; axis + 1 < D; ++axis) axes[axis] -= axes.back() * (dot(axes[axis], direction) / depth_rate);
  }

  Vec<D> operator()(const Vec<D>& offset) const {
    Vec<D> sheared;
    for (int axis = 0; axis < D; ++axis) sheared[axis] = dot(axes[axis], offset);
    return sheared;
  }
};

/// How wide an edge is, as a part of the coordinates in play.
inline constexpr double edge_width = 16 * epsilon;

/// The hit at `t` on a facet through `corner`, unless it is out of range or the ray starts on the facet.
template <int D>
Crossing<D> facet_crossing(const Probe<D>& probe, double t, const Vec<D>& corner, const Vec<D>& normal, double width) {
  if (!(t > 0 && t <= probe.max_t)) return {};
  const Vec<D> scaled = normal / max_component(abs(normal));
  if (!(std::abs(dot(scaled, corner - probe.origin)) > probe.slack + width)) return {};
  return {t, scaled * -std::copysign(1.0, dot(scaled, probe.direction))};
}

inline Crossing<2> cross_facet(const std::array<Vec2, 2>& ends, const Probe<2>& probe, const ShearedProbe<2>& shear) {
  const Vec2 a = shear(ends[0] - probe.origin), b = shear(ends[1] - probe.origin);
  const double width = edge_width * (max_component(abs(probe.origin)) + max_component(max(abs(a), abs(b))));
  if (std::min(a.x, b.x) > width || std::max(a.x, b.x) < -width) return {};
  const Vec2 edge = ends[1] - ends[0];
  if (std::abs(shear(edge).x) <= edge_width / 2 * max_component(max(abs(ends[0]), abs(ends[1])))) return {};
  const double share = a.x == b.x ? 0 : std::clamp(a.x / (a.x - b.x), 0.0, 1.0);
  const double depth = share == 1 ? b.y : a.y + share * (b.y - a.y);
  return facet_crossing(probe, depth / shear.depth_rate, ends[0], perpendicular(edge), width);
}

/// The depth at which the ray meets a triangle that is thin, or whose edge it is near; infinite where it does not.
double delicate_depth(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& sheared, const Vec3& direction,
                      double width);

inline Crossing<3> cross_facet(const std::array<Vec3, 3>& corners, const Probe<3>& probe,
                               const ShearedProbe<3>& shear) {
  const Vec3 a = shear(corners[0] - probe.origin), b = shear(corners[1] - probe.origin),
             c = shear(corners[2] - probe.origin);
  const double u = b.x * c.y - b.y * c.x, v = c.x * a.y - c.y * a.x, w = a.x * b.y - a.y * b.x;
  const Vec3 reach = max(abs(a), max(abs(b), abs(c)));
  const double extent = std::max(reach.x, reach.y);
  const double width = edge_width * (max_component(abs(probe.origin)) + extent + reach.z);
  const double doubt = 4 * width * extent;
  const double least = std::min(u, std::min(v, w)), most = std::max(u, std::max(v, w));
  if (std::min(-least, most) > doubt) return {};
  const double area = u + v + w;
  const bool is_clear = std::max(least, -most) > doubt && std::abs(area) > 1e-4 * extent * extent;
  const double depth = is_clear ? a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / area
                                : delicate_depth(corners, {a, b, c}, probe.direction, width);
  if (depth == infinity) return {};
  return facet_crossing(probe, depth / shear.depth_rate, corners[0],
                        cross(corners[1] - corners[0], corners[2] - corners[0]), width);
}

}  // namespace tamis::ray
