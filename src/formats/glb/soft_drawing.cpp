#include "formats/glb/soft_drawing.hpp"

#include "tamis/core/math.hpp"

namespace tamis::io {
namespace {

/// A filament is thin beside what is round it, and a network has very many.
constexpr std::uint32_t tube_sides = 8;

Vec3 nearest_copy(const Vec3& point, const Vec3& to, const std::optional<PeriodicBox3>& periodic) {
  return periodic ? point + periodic->image_shift(point - to) : point;
}

/// Joins rings, each turned as little from the last as it can be, so that the tube does not twist.
class Tube {
 public:
  explicit Tube(double radius) : radius_(radius) {}

  /// At a latitude of the ball round `center` whose pole is along the unit vector `axis`.
  void add_ring(const Vec3& center, const Vec3& axis, double latitude_degrees) {
    across_ -= axis * dot(across_, axis);
    if (length_squared(across_) < 1e-6) across_ = cross(axis, std::abs(axis.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    across_ = normalized(across_);
    const auto [height, width] = math::sin_cos_degrees(latitude_degrees);
    const auto first = static_cast<std::uint32_t>(drawing.vertices.size());
    for (std::uint32_t side = 0; side < tube_sides; ++side) {
      const auto [sin, cos] = math::sin_cos_degrees(side * 360.0 / tube_sides);
      const Vec3 normal = (across_ * cos + cross(axis, across_) * sin) * width + axis * height;
      drawing.vertices.push_back(center + normal * radius_);
      drawing.normals.push_back(normal);
      const std::uint32_t here = first + side, next = first + (side + 1) % tube_sides;
      if (first > 0 && width > 0) drawing.add({here - tube_sides, next, here});
      if (first > tube_sides) drawing.add({here - tube_sides, next - tube_sides, next});
    }
  }

  Drawing drawing;

 private:
  double radius_;
  Vec3 across_;
};

}  // namespace

Drawing draw_filament(std::span<const Vec3> points, double radius, const std::optional<PeriodicBox3>& periodic) {
  std::vector<Vec3> path{points.front()}, directions;
  for (const Vec3& point : points) {
    const Vec3 next = nearest_copy(point, path.back(), periodic), direction = normalized(next - path.back());
    if (direction == Vec3{}) continue;
    path.push_back(next);
    directions.push_back(direction);
  }
  if (directions.empty()) directions.emplace_back(0, 1, 0);
  if (radius == 0) return wire(std::move(path));
  Tube tube(radius);
  for (const double latitude : {-90, -45, 0}) tube.add_ring(path.front(), directions.front(), latitude);
  for (std::size_t joint = 1; joint < directions.size(); ++joint) {
    const Vec3 &in = directions[joint - 1], &out = directions[joint];
    // One ring would pinch a sharp bend.
    if (dot(in, out) < 0.8) {
      tube.add_ring(path[joint], in, 0);
      tube.add_ring(path[joint], out, 0);
    } else {
      tube.add_ring(path[joint], normalized(in + out), 0);
    }
  }
  for (const double latitude : {0, 45, 90}) tube.add_ring(path.back(), directions.back(), latitude);
  return std::move(tube.drawing);
}

Drawing draw_membrane(std::span<const Vec3> vertices, std::span<const Triangle> triangles, double radius,
                      const std::optional<PeriodicBox3>& periodic) {
  // The top, the bottom, and two for each side. The corners 3 to 5 lie under 0 to 2.
  constexpr std::array<Triangle, 8> slab{
      {{0, 1, 2}, {5, 4, 3}, {0, 3, 4}, {0, 4, 1}, {1, 4, 5}, {1, 5, 2}, {2, 5, 3}, {2, 3, 0}}};
  Drawing drawing;
  for (const Triangle& triangle : triangles) {
    const Vec3 a = vertices[triangle[0]], b = nearest_copy(vertices[triangle[1]], a, periodic),
               c = nearest_copy(vertices[triangle[2]], a, periodic);
    const Vec3 up = normalized(cross(b - a, c - a)) * radius;
    const auto first = static_cast<std::uint32_t>(drawing.vertices.size());
    drawing.vertices.insert(drawing.vertices.end(), {a + up, b + up, c + up});
    if (radius > 0) drawing.vertices.insert(drawing.vertices.end(), {a - up, b - up, c - up});
    for (const auto& [i, j, k] : std::span(slab).first(radius > 0 ? slab.size() : 1))
      drawing.add({first + i, first + j, first + k});
  }
  return drawing;
}

}  // namespace tamis::io
