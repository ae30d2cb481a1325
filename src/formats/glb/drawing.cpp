#include "formats/glb/drawing.hpp"

#include "tamis/arena/layout.hpp"
#include "tamis/core/math.hpp"

namespace tamis::io {
namespace {

constexpr std::uint32_t sides = 24, quarter = sides / 4;

Vec2 on_circle(double side) {
  const auto [sin, cos] = math::sin_cos_degrees(side * 360 / sides);
  return {cos, sin};
}

/// Two unit vectors that make a right-handed frame with `axis` as the third.
std::pair<Vec3, Vec3> frame_around(const Vec3& axis) {
  const Vec3 u = normalized(cross(axis, std::abs(axis.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  return {u, cross(axis, u)};
}

struct Ring {
  Vec3 center;
  double radius = 0;
  Vec2 normal{};  ///< outward, and along the axis
};

/// Joins rings that follow one another along `axis`.
Drawing lathe(const Vec3& axis, const std::vector<Ring>& rings) {
  const auto [u, v] = frame_around(axis);
  Drawing drawing;
  for (std::uint32_t ring = 0; ring < rings.size(); ++ring) {
    const auto& [center, radius, normal] = rings[ring];
    for (std::uint32_t side = 0; side < sides; ++side) {
      const Vec2 turn = on_circle(side);
      const Vec3 outward = u * turn.x + v * turn.y;
      drawing.vertices.push_back(center + outward * radius);
      drawing.normals.push_back(outward * normal.x + axis * normal.y);
      if (ring == 0 || (center == rings[ring - 1].center && radius == rings[ring - 1].radius)) continue;
      const std::uint32_t here = ring * sides + side, next = ring * sides + (side + 1) % sides;
      if (radius > 0) drawing.add({here - sides, next, here});
      if (rings[ring - 1].radius > 0) drawing.add({here - sides, next - sides, next});
    }
  }
  return drawing;
}

Vec3 axis_between(const Vec3& from, const Vec3& to) {
  const Vec3 axis = normalized(to - from);
  return axis == Vec3{} ? Vec3{0, 1, 0} : axis;
}

Drawing draw_capsule(const Vec3& from, const Vec3& to, double radius) {
  const Vec3 axis = axis_between(from, to);
  std::vector<Ring> rings;
  for (const int half : {0, 1}) {
    for (std::uint32_t step = 0; step <= quarter; ++step) {
      const Vec2 normal = on_circle((half - 1.0) * quarter + step);
      rings.push_back({(half == 0 ? from : to) + axis * (normal.y * radius), normal.x * radius, normal});
    }
  }
  return lathe(axis, rings);
}

/// A cylinder, or with an `end_radius` of 0 a cone.
Drawing draw_drum(const Vec3& from, const Vec3& to, double radius, double end_radius) {
  const Vec2 side = from == to ? Vec2{0, 1} : normalized(Vec2{length(to - from), radius - end_radius});
  return lathe(axis_between(from, to), {{from, 0, {0, -1}},
                                        {from, radius, {0, -1}},
                                        {from, radius, side},
                                        {to, end_radius, side},
                                        {to, end_radius, {0, 1}},
                                        {to, 0, {0, 1}}});
}

Drawing draw_faces(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  Drawing drawing{.vertices = {vertices.begin(), vertices.end()}};
  for (const Triangle& triangle : triangles) {
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0]) drawing.add(triangle);
  }
  return drawing.indices.empty() ? wire(std::move(drawing.vertices)) : drawing;
}

Drawing draw_hull(const Shape3& shape) {
  if (shape.radius() == 0) return draw_faces(shape.points(), shape.triangles());
  // The furthest point in each of many directions.
  std::vector<Vec3> points;
  for (const Vec3& direction : draw_capsule({}, {}, 1).normals) {
    const auto along = [&](const Vec3& corner) { return dot(corner, direction); };
    points.push_back(*std::ranges::max_element(shape.points(), {}, along) + direction * shape.radius());
  }
  for (const Vec3& corner : shape.points()) points.push_back(corner);
  const Shape3 rounded = Shape3::hull(points);
  return draw_faces(rounded.points(), rounded.triangles());
}

Aabb3 top_bounds(const Shape3& field, const Pose3& pose) {
  double low = infinity, high = -infinity;
  for (std::size_t row = 0; row < field.rows(); ++row) {
    for (std::size_t column = 0; column < field.columns(); ++column) {
      const double height = field.height(row, column);
      if (std::isnan(height)) continue;
      low = std::min(low, height);
      high = std::max(high, height);
    }
  }
  if (low > high) low = high = 0;  // all holes
  const Vec3 half{field.spacing().x * static_cast<double>(field.columns() - 1) / 2, (high - low) / 2,
                  field.spacing().y * static_cast<double>(field.rows() - 1) / 2};
  return Shape3::box(half).bounds({pose * (half + Vec3{0, low, 0}), pose.rotation});
}

std::vector<Vec3> all_in_space(std::span<const Vec2> points) {
  std::vector<Vec3> lifted;
  for (const Vec2& point : points) lifted.push_back(in_space(point));
  return lifted;
}

/// What is left of a convex shape without its radius.
std::vector<Vec2> core_points(const Shape2& shape, double horizon) {
  const Vec2 half = shape.half_extents(), down = shape.normal() * -horizon, along = perpendicular(down);
  switch (shape.type()) {
    case ShapeType::box:
      return {-half, {half.x, -half.y}, half, {-half.x, half.y}};
    case ShapeType::halfspace:
      return {along, -along, down - along, down + along};
    case ShapeType::hull:
      return {shape.points().begin(), shape.points().end()};
    default:
      return {shape.from(), shape.to()};
  }
}

}  // namespace

Pose3 in_space(const Pose2& pose) {
  const double angle = math::atan2_degrees(pose.rotation.sin, pose.rotation.cos);
  return {in_space(pose.position), Rotation3::degrees({0, 0, 1}, angle)};
}

Drawing wire(std::vector<Vec3> points, bool loop) {
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const auto count = static_cast<std::uint32_t>(points.size());
  if (count == 1) return {Drawing::Mode::points, std::move(points), {}, {0}};
  Drawing drawing{Drawing::Mode::lines, std::move(points)};
  for (std::uint32_t i = 0; i + (loop ? 0 : 1) < count; ++i)
    drawing.indices.insert(drawing.indices.end(), {i, (i + 1) % count});
  return drawing;
}

Drawing draw(const Shape3& shape, double horizon) {
  switch (shape.type()) {
    case ShapeType::box: {
      const arena::Mesh box = arena::mesh({.shape = shape});
      return box.vertices.empty() ? wire({-shape.half_extents(), shape.half_extents()})
                                  : draw_faces(box.vertices, box.triangles);
    }
    case ShapeType::hull:
      return draw_hull(shape);
    case ShapeType::mesh:
      return draw_faces(shape.points(), shape.triangles());
    case ShapeType::heightfield: {
      const ShapeDef<3> top = triangulate(shape);
      return top.triangles.empty() ? Drawing{} : draw_faces(top.points, top.triangles);
    }
    case ShapeType::halfspace: {
      const auto [u, v] = frame_around(shape.normal());
      return {.vertices = {(-u - v) * horizon, (u - v) * horizon, (u + v) * horizon, (v - u) * horizon},
              .indices = {0, 1, 2, 0, 2, 3}};
    }
    default:
      break;
  }
  const double radius = shape.radius();
  if (radius == 0) return wire({shape.from(), shape.to()});
  if (shape.type() == ShapeType::cylinder) return draw_drum(shape.from(), shape.to(), radius, radius);
  if (shape.type() == ShapeType::cone) return draw_drum(shape.from(), shape.to(), radius, 0);
  return draw_capsule(shape.from(), shape.to(), radius);
}

Drawing draw(const Shape2& shape, double horizon) {
  if (shape.type() == ShapeType::mesh) return wire(all_in_space(shape.points()), shape.loop());
  std::vector<Vec2> points;
  const std::uint32_t turns = shape.radius() > 0 ? sides : 1;
  for (const Vec2& corner : core_points(shape, horizon)) {
    for (std::uint32_t side = 0; side < turns; ++side) points.push_back(corner + on_circle(side) * shape.radius());
  }
  const Shape2 outline = Shape2::polygon(points);
  Drawing drawing{.vertices = all_in_space(outline.points())};
  for (std::uint32_t i = 2; i < drawing.vertices.size(); ++i) drawing.add({0, i - 1, i});
  return drawing.indices.empty() ? wire(std::move(drawing.vertices)) : drawing;
}

Aabb3 drawn_bounds(const Shape3& shape, const Pose3& pose) {
  if (shape.type() == ShapeType::heightfield) return top_bounds(shape, pose);
  if (shape.children().empty()) return shape.bounds(pose);
  Aabb3 box{Vec3::all(infinity), Vec3::all(-infinity)};
  for (const ChildShape<3>& child : shape.children()) box = merged(box, drawn_bounds(child.shape, pose * child.pose));
  return box;
}

}  // namespace tamis::io
