#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "tamis/core/executor.hpp"
#include "tamis/geometry/shape.hpp"

namespace tamis {

/// How two shapes stand to each other, in world coordinates: `point_b - point_a = distance * normal`.
template <int D>
struct Separation {
  /// Below zero: the least translation that separates the two. Minus infinity for halfspaces that are not opposed.
  double distance = 0;
  Vec<D> normal{};  ///< unit, from a to b
  Vec<D> point_a{}, point_b{};
  std::uint32_t part_a = 0, part_b = 0;  ///< the deepest triangle, chain segment or child; 0 for a convex shape
  bool converged = true;                 ///< false where an iteration cap left only the best bound found
};

template <int D>
Separation<D> distance(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b);

/// What `distance` returns, if that is at most `margin`. Shapes further apart cost much less.
template <int D>
std::optional<Separation<D>> contact(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b,
                                     double margin = 0);

/// What `contact` gives for each pair of poses. Either shape may have a single pose, which serves for all. A bad pose
/// is refused, and `found` may then be partly written.
void contacts(const Shape2& a, std::span<const Pose2> poses_a, const Shape2& b, std::span<const Pose2> poses_b,
              std::span<std::optional<Separation<2>>> found, double margin = 0, const Executor& executor = {});
void contacts(const Shape3& a, std::span<const Pose3> poses_a, const Shape3& b, std::span<const Pose3> poses_b,
              std::span<std::optional<Separation<3>>> found, double margin = 0, const Executor& executor = {});

/// Touching counts.
template <int D>
bool overlaps(const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b, const Pose<D>& pose_b);

/// From the shape, which is a, to the point: below zero inside a solid. `point_a` is the nearest point of the surface.
template <int D>
Separation<D> distance(const Shape<D>& shape, const Pose<D>& pose, const Vec<D>& point);

/// Whether the point is inside a solid or on a surface.
template <int D>
bool contains(const Shape<D>& shape, const Pose<D>& pose, const Vec<D>& point);

}  // namespace tamis
