#include "queries/draw.hpp"

#include "tamis/core/math.hpp"

namespace tamis::test {

template <int D>
Vec<D> Draw<D>::point(int reach) {
  Vec<D> at = random.point<D>(-reach, reach);
  for (int axis = 0; lattice && axis < D; ++axis) at[axis] = random.chance(0.3) ? 0 : std::round(2 * at[axis]) / 2;
  return at * scale;
}

template <int D>
Rotation<D> Draw<D>::rotation() {
  if (!lattice) return random.rotation<D>();
  const double degrees = 90.0 * random.below(4);
  if constexpr (D == 2) {
    return Rotation2::degrees(degrees);
  } else {
    Vec3 axis;
    axis[static_cast<int>(random.below(3))] = 1;
    return Rotation3::degrees(axis, degrees);
  }
}

template <int D>
Pose<D> Draw<D>::pose(int reach) {
  return {point(reach), rotation()};
}

template <int D>
Ray<D> Draw<D>::ray(int reach) {
  Ray<D> drawn{point(reach), point(reach)};
  if (random.chance(0.5)) drawn.direction = point() - drawn.origin;
  if (random.chance(0.3)) drawn.max_t = lattice ? 0.5 * random.below(4) : random.uniform(0, 2);
  drawn.solid = random.chance(0.8);
  return drawn;
}

template <int D>
Shape<D> Draw<D>::convex(bool may_be_halfspace) {
  const auto size = [&] { return scale * (lattice ? 0.5 * random.below(3) : random.uniform(0.05, 1)); };
  ShapeDef<D> def{static_cast<ShapeType>(random.below(may_be_halfspace ? 7 : 6)), size(), point(), point()};
  if (D == 2 && (def.type == ShapeType::cylinder || def.type == ShapeType::cone)) def.type = ShapeType::box;
  if (def.from == def.to) def.to.y += scale;
  for (int axis = 0; axis < D; ++axis) def.half_extents[axis] = size();
  def.normal = def.to - def.from;
  for (std::uint32_t count = 1 + random.below(8); count > 0; --count) def.points.push_back(point());
  if (def.type == ShapeType::hull && random.chance(0.5)) def.radius = 0;
  return Shape<D>(def);
}

template <int D>
Shape<D> Draw<D>::surface() {
  ShapeDef<D> def{.type = ShapeType::mesh, .loop = random.chance(0.5)};
  def.points.push_back(point());
  for (std::uint32_t i = 1, count = 3 + random.below(22); i < count; ++i) {
    def.points.push_back(def.points.back() + point());
    if (D == 3 && i >= 2) def.triangles.push_back({i - 2, i - 1, random.chance(0.1) ? i - 1 : i});
  }
  return Shape<D>(def);
}

template <int D>
Shape<D> Draw<D>::compound(int depth) {
  std::vector<ChildShape<D>> children(1 + random.below(11));
  for (ChildShape<D>& child : children) {
    const std::uint32_t kind = random.below(16);
    child = {kind == 0 && depth > 1 ? compound(depth - 1) : kind == 1 ? surface() : convex(kind == 2), pose(2)};
  }
  return Shape<D>::compound(children);
}

template <int D>
Shape<D> Draw<D>::any_shape() {
  if (random.chance(0.5)) return convex(true);
  return random.chance(0.5) ? surface() : compound();
}

template <int D>
std::vector<Shape<D>> facets_of(const Shape<D>& surface) {
  std::vector<Shape<D>> facets;
  const std::span<const Vec<D>> at = surface.points();
  if constexpr (D == 2) {
    for (std::size_t i = 0; i < at.size() - (surface.loop() ? 0 : 1); ++i) {
      facets.push_back(Shape2::chain({at[i], at[(i + 1) % at.size()]}));
    }
  } else {
    for (const auto [a, b, c] : surface.triangles()) facets.push_back(Shape3::mesh({at[a], at[b], at[c]}, {{0, 1, 2}}));
  }
  return facets;
}

Shape3 bumpy_ball(Random& random, std::uint32_t rings, double scale) {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    const math::SinCos down = math::sin_cos_degrees(ring == 1 ? 1e-7 : 180.0 * ring / rings);
    for (std::uint32_t step = 0; step < rings; ++step) {
      const math::SinCos around = math::sin_cos_degrees(360.0 * step / rings);
      const double radius = scale * (ring <= 1 || ring == rings ? 1 : random.uniform(0.9, 1.1));
      vertices.push_back(Vec3{down.sin * around.cos, down.cos, down.sin * around.sin} * radius);
      if (ring == rings) continue;
      const std::uint32_t here = ring * rings + step, next = ring * rings + (step + 1) % rings;
      triangles.push_back({here, next, here + rings});
      triangles.push_back({next, next + rings, here + rings});
    }
  }
  return Shape3::mesh(vertices, triangles);
}

template struct Draw<2>;
template struct Draw<3>;
template std::vector<Shape2> facets_of(const Shape2&);
template std::vector<Shape3> facets_of(const Shape3&);

}  // namespace tamis::test
