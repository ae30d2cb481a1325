#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "tamis/core/aabb.hpp"
#include "tamis/core/pose.hpp"

namespace tamis {

/// In 2D `sphere` is the circle, `hull` the polygon and `mesh` the chain.
enum class ShapeType : std::uint8_t { sphere, capsule, box, hull, cylinder, cone, halfspace, mesh, compound };

using Triangle = std::array<std::uint32_t, 3>;

template <int D>
struct ChildShape;
template <int D>
struct ShapeData;
template <int D>
struct ShapeDef;

/// An immutable shape in its own frame. Copies share their data. Convex shapes are solid; meshes and chains are
/// surfaces.
template <int D>
class Shape {
 public:
  /// A point at the origin.
  Shape();
  /// Throws what `check(def)` finds, as do the named constructors below.
  explicit Shape(ShapeDef<D> def);

  static Shape sphere(double radius)
    requires(D == 3);
  static Shape circle(double radius)
    requires(D == 2);
  static Shape capsule(const Vec<D>& from, const Vec<D>& to, double radius);
  static Shape box(const Vec<D>& half_extents);
  static Shape hull(const std::vector<Vec3>& points, double radius = 0)
    requires(D == 3);
  static Shape polygon(const std::vector<Vec2>& points, double radius = 0)
    requires(D == 2);
  static Shape cylinder(const Vec3& from, const Vec3& to, double radius)
    requires(D == 3);
  /// `to` is the apex.
  static Shape cone(const Vec3& from, const Vec3& to, double radius)
    requires(D == 3);
  /// `normal` points out of the solid, whose surface passes through the origin.
  static Shape halfspace(const Vec<D>& normal);
  static Shape mesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles)
    requires(D == 3);
  static Shape chain(std::vector<Vec2> points, bool loop = false)
    requires(D == 2);
  static Shape compound(std::vector<ChildShape<D>> children);

  ShapeType type() const;
  /// Never smaller than the shape, rounding included.
  Aabb<D> bounds(const Pose<D>& pose = {}) const;

  // What the shape was made from. Those that do not apply to its type are zero or empty.
  double radius() const;
  Vec<D> from() const;
  Vec<D> to() const;
  Vec<D> half_extents() const;
  Vec<D> normal() const;
  /// A hull's corners, a mesh's vertices or a chain's points.
  std::span<const Vec<D>> points() const;
  /// A mesh's triangles, or a hull's surface.
  std::span<const Triangle> triangles() const;
  bool loop() const;
  std::span<const ChildShape<D>> children() const;

  /// For the library's own use. Copies of one shape return the same object.
  const ShapeData<D>& data() const { return *data_; }

 private:
  std::shared_ptr<const ShapeData<D>> data_;
};

template <int D>
struct ChildShape {
  Shape<D> shape{};
  Pose<D> pose{};
};

/// The arguments of any shape, to `check` them before making it. Those that do not apply to the type are ignored.
template <int D>
struct ShapeDef {
  ShapeType type = ShapeType::sphere;
  double radius = 0;
  Vec<D> from{}, to{};
  Vec<D> half_extents{};
  Vec<D> normal{};
  std::vector<Vec<D>> points{};  ///< of a hull, a mesh or a chain
  std::vector<Triangle> triangles{};
  bool loop = false;
  std::vector<ChildShape<D>> children{};
};

template <int D>
Problem check(const ShapeDef<D>& def);

// Inline, since GCC and Clang give a constrained member different symbols: one could not link to the other's library.

template <int D>
Shape<D> Shape<D>::sphere(double radius)
  requires(D == 3)
{
  return Shape({.type = ShapeType::sphere, .radius = radius});
}

template <int D>
Shape<D> Shape<D>::circle(double radius)
  requires(D == 2)
{
  return Shape({.type = ShapeType::sphere, .radius = radius});
}

template <int D>
Shape<D> Shape<D>::capsule(const Vec<D>& from, const Vec<D>& to, double radius) {
  return Shape({.type = ShapeType::capsule, .radius = radius, .from = from, .to = to});
}

template <int D>
Shape<D> Shape<D>::box(const Vec<D>& half_extents) {
  return Shape({.type = ShapeType::box, .half_extents = half_extents});
}

template <int D>
Shape<D> Shape<D>::hull(const std::vector<Vec3>& points, double radius)
  requires(D == 3)
{
  return Shape({.type = ShapeType::hull, .radius = radius, .points = points});
}

template <int D>
Shape<D> Shape<D>::polygon(const std::vector<Vec2>& points, double radius)
  requires(D == 2)
{
  return Shape({.type = ShapeType::hull, .radius = radius, .points = points});
}

template <int D>
Shape<D> Shape<D>::cylinder(const Vec3& from, const Vec3& to, double radius)
  requires(D == 3)
{
  return Shape({.type = ShapeType::cylinder, .radius = radius, .from = from, .to = to});
}

template <int D>
Shape<D> Shape<D>::cone(const Vec3& from, const Vec3& to, double radius)
  requires(D == 3)
{
  return Shape({.type = ShapeType::cone, .radius = radius, .from = from, .to = to});
}

template <int D>
Shape<D> Shape<D>::halfspace(const Vec<D>& normal) {
  return Shape({.type = ShapeType::halfspace, .normal = normal});
}

template <int D>
Shape<D> Shape<D>::mesh(std::vector<Vec3> vertices, std::vector<Triangle> triangles)
  requires(D == 3)
{
  ShapeDef<3> def{.type = ShapeType::mesh};
  def.points = std::move(vertices);
  def.triangles = std::move(triangles);
  return Shape(std::move(def));
}

template <int D>
Shape<D> Shape<D>::chain(std::vector<Vec2> points, bool loop)
  requires(D == 2)
{
  ShapeDef<2> def{.type = ShapeType::mesh, .loop = loop};
  def.points = std::move(points);
  return Shape(std::move(def));
}

using Shape2 = Shape<2>;
using Shape3 = Shape<3>;

}  // namespace tamis
