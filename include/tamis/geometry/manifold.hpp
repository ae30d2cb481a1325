#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tamis/geometry/shape.hpp"

namespace tamis {

/// `point_b - point_a = distance * normal`, with the manifold's normal.
template <int D>
struct ManifoldPoint {
  double distance = 0;
  Vec<D> point_a{}, point_b{};
  /// The corner, edge or face of each shape that gives the point. The pair is unique within a manifold and lasts
  /// while the same features meet, so that a solver can carry impulses from step to step.
  std::uint32_t feature_a = 0, feature_b = 0;
};

/// The patch where two convex shapes or parts meet, as a range of points. The deepest comes first.
template <int D>
struct Manifold {
  static constexpr std::size_t max_points = D == 2 ? 2 : 4;

  Vec<D> normal{};  ///< unit, from a to b
  std::array<ManifoldPoint<D>, max_points> points{};
  std::uint32_t count = 0;
  std::uint32_t part_a = 0, part_b = 0;
  bool converged = true;  ///< as in `Separation`

  const ManifoldPoint<D>* begin() const { return points.data(); }
  const ManifoldPoint<D>* end() const { return points.data() + count; }
};

/// The points at a distance of at most `margin`. Of a mesh, chain or compound, those of its deepest part.
template <int D>
std::optional<Manifold<D>> manifold(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b,
                                    double margin = 0);

/// Sets `found` to a manifold for each pair of parts within `margin`, in order of (part_a, part_b).
template <int D>
void manifolds(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b,
               std::vector<Manifold<D>>& found, double margin = 0);

}  // namespace tamis
