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

/// Of any shape but a compound. A halfspace is drawn out to `horizon`.
Drawing draw(const Shape3& shape, double horizon);
Drawing draw(const Shape2& shape, double horizon);

}  // namespace tamis::io
