#pragma once

// The convex pieces of meshes, chains, heightfields and compounds, as values that can be kept and moved.

#include <array>
#include <cstdint>
#include <tuple>

#include "composite/facets.hpp"
#include "composite/piece_walk.hpp"
#include "convex/pair.hpp"
#include "convex/support.hpp"

namespace tamis::surface {

using convex::Gap;

/// A convex shape, or a facet: a triangle in 3D and a segment in 2D.
template <int D>
struct Element {
  const ShapeData<D>* shape = nullptr;  // null for a facet
  Pose<D> pose;                         // of the shape
  Vec<D> center;
  std::array<Vec<D>, D> corners;  // of the facet
  Vec<D> normal;                  // of the facet; zero where it is degenerate
  double size = 0;                // infinite for a halfspace
  std::uint64_t rank = 0;         // among the pieces of its member
  std::uint64_t body = 0;         // the same for all facets of one mesh
  std::uint32_t member = 0;       // which of a surface's shapes it belongs to
  std::uint32_t part = 0;
  bool one_sided = false;  // it bounds a solid, and its normal points out

  void set_shape(const ShapeData<D>& convex_shape, const Pose<D>& at);
  void set_facet(const std::array<Vec<D>, D>& points, bool bounds_solid);
  void set_piece(const composite::Piece<D>& piece, std::uint32_t of_member);

  bool is_facet() const { return shape == nullptr; }
  bool is_halfspace() const { return size == infinity; }
  bool is_curved() const { return !is_facet() && (shape->core == Core::cylinder || shape->core == Core::cone); }
  double radius() const { return is_facet() ? 0 : shape->radius; }
  auto order() const { return std::tuple(member, rank); }

  Element moved(const Vec<D>& offset) const {
    Element copy = *this;
    copy.pose.position += offset;
    copy.center += offset;
    for (Vec<D>& corner : copy.corners) corner += offset;
    return copy;
  }

  /// The furthest point in a direction, without the radius.
  Vec<D> core_support(const Vec<D>& direction) const {
    if (is_facet()) return corners[convex::scan_corners<D>(corners, direction)];
    return center + convex::TurnedCore<D>(*shape, pose.rotation).support(direction);
  }

  /// How far it reaches along a unit vector.
  double level(const Vec<D>& direction) const {
    if (!is_facet()) return shape_level(direction);
    const double of_two = std::max(dot(corners[0], direction), dot(corners[1], direction));
    return D == 2 ? of_two : std::max(of_two, dot(corners[D - 1], direction));
  }
  double width(const Vec<D>& direction) const { return level(direction) + level(-direction); }

  /// In the facet's plane, toward its inside from the side that starts at a corner. It is not unit.
  Vec<D> inward(int corner) const {
    const Vec<D> along = corners[(corner + 1) % D] - corners[corner];
    if constexpr (D == 2) {
      return along;
    } else {
      return cross(normal, along);
    }
  }

  /// Whether a point lies over the facet, at least `inset` from its border. Below zero, that much outside will do.
  bool is_over(const Vec<D>& point, double inset) const {
    for (int corner = 0; corner < D; ++corner) {
      const Vec<D> in = inward(corner);
      const double inside = dot(point - corners[corner], in);
      if (inside * std::abs(inside) < inset * std::abs(inset) * length_squared(in)) return false;
    }
    return true;
  }

  /// Whether a point in the facet's plane lies on it, within a tolerance.
  bool holds_in_plane(const Vec<D>& point, double tolerance) const {
    // Past the tip of a sliver, the sides alone would let a far point in.
    return contains(inflated(composite::box_around<D>(corners), tolerance), Aabb<D>{point, point}) &&
           is_over(point, -tolerance);
  }

  /// Calls `visit(shape, pose)`.
  template <class Visit>
  auto with_shape(const Visit& visit) const {
    if (!is_facet()) return visit(*shape, pose);
    if constexpr (D == 2) {
      AxialData<2> segment(corners[0], corners[1]);
      segment.type = ShapeType::mesh;
      return visit(segment, Pose2{});
    } else {
      return visit(TriangleData(corners[0], corners[1], corners[2]), Pose3{});
    }
  }

  /// Visits the outward unit normal of each flat face.
  void for_each_face(FunctionRef<void(const Vec<D>&)> visit) const;
  /// A point that is not on its boundary, where it has one. That of a one-sided facet lies just inside the solid.
  Vec<D> inner_point() const;

 private:
  double shape_level(const Vec<D>& direction) const;
};

/// The signed distance along a unit vector from a to b. The true distance is never less.
template <int D>
double gap_along(const Element<D>& a, const Element<D>& b, const Vec<D>& normal) {
  return -b.level(-normal) - a.level(normal);
}

/// The lesser size, where a point's and a halfspace's do not count.
inline double lesser_size(double a, double b) {
  const auto counts = [](double size) { return size > 1e-30 && size < infinity; };
  if (counts(a) && counts(b)) return std::min(a, b);
  if (counts(a)) return a;
  return counts(b) ? b : 0;
}

/// The sum of the sizes, without a halfspace's.
template <int D>
double joint_size(const Element<D>& a, const Element<D>& b) {
  return (a.is_halfspace() ? 0 : a.size) + (b.is_halfspace() ? 0 : b.size);
}

/// How two elements alone stand to each other; `point_a` is on a's surface. A distance within `noise` and their own
/// rounding of zero is zero. One above `limit` is only a lower bound: along the normal, or infinite and with none.
template <int D>
Gap<D> element_gap(const Element<D>& a, const Element<D>& b, double limit, double noise);

}  // namespace tamis::surface
