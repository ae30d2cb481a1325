#pragma once

#include <cstdint>
#include <vector>

#include "tamis/geometry/shape.hpp"

namespace tamis::io {

/// A shape as something to draw, in its own frame.
struct Drawing {
  enum class Mode : std::uint8_t { points = 0, lines = 1, triangles = 4 };  // glTF's numbers

  Mode mode = Mode::triangles;
  std::vector<Vec3> vertices{};
  std::vector<Vec3> normals{};  ///< none: flat faces
  std::vector<std::uint32_t> indices{};

  void add(const Triangle& triangle) { indices.insert(indices.end(), triangle.begin(), triangle.end()); }
};

/// A plane's points and poses, set in the xy plane of space.
inline Vec3 in_space(const Vec2& point) { return {point.x, point.y, 0}; }
inline Vec3 in_space(const Vec3& point) { return point; }
Pose3 in_space(const Pose2& pose);
inline Pose3 in_space(const Pose3& pose) { return pose; }

/// A point, or a line through the points.
Drawing wire(std::vector<Vec3> points, bool loop = false);
/// Of any shape but a compound. A halfspace is drawn out to `horizon`. A heightfield of holes alone gives no indices.
Drawing draw(const Shape3& shape, double horizon);
Drawing draw(const Shape2& shape, double horizon);

/// `Shape::bounds`, but of a heightfield only its top, which is what is drawn.
Aabb3 drawn_bounds(const Shape3& shape, const Pose3& pose);
inline Aabb2 drawn_bounds(const Shape2& shape, const Pose2& pose) { return shape.bounds(pose); }

}  // namespace tamis::io
