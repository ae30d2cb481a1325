#include "geometry/reference.hpp"

#include <vector>

namespace tamis::test {
namespace {

/// A shape as a hull of points and of discs around the first `discs` of them, grown by a radius.
template <int D>
struct Cloud {
  std::vector<Vec<D>> points, edges;
  std::size_t discs = 0;
  Vec<D> axis;  // of the discs, or out of a halfspace
  double radius = 0;
  bool is_halfspace = false;

  Cloud(const Specimen<D>& specimen, const Vec<D>& origin) : radius(specimen.def.radius) {
    const ShapeDef<D>& def = specimen.def;
    const Pose<D> pose{specimen.pose.position - origin, specimen.pose.rotation};
    is_halfspace = def.type == ShapeType::halfspace;
    axis = pose.rotation * normalized(is_halfspace ? def.normal : def.to - def.from);
    discs = def.type == ShapeType::cylinder ? 2 : def.type == ShapeType::cone ? 1 : 0;
    points = {Vec<D>{}};
    if (def.type == ShapeType::capsule || discs > 0) points = {def.from, def.to};
    if (def.type == ShapeType::hull) points = def.points;
    if (def.type == ShapeType::box) add_box(def.half_extents, pose.rotation);
    for (Vec<D>& point : points) point = pose * point;
    if (def.type == ShapeType::box) return;
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) edges.push_back(normalized(points[i] - points[j]));
    }
  }

  void add_box(const Vec<D>& half, const Rotation<D>& rotation) {
    points = {-half};
    for (int k = 0; k < D; ++k) {
      Vec<D> unit;
      unit[k] = 1;
      edges.push_back(rotation * unit);
      for (std::size_t i = 0, count = points.size(); i < count; ++i) points.push_back(points[i] + unit * (2 * half[k]));
    }
  }

  double reach(const Vec<D>& direction) const {
    if (is_halfspace) return length(direction - axis) < 1e-14 ? dot(points[0], direction) : infinity;
    const double rim = discs > 0 ? radius * length(direction - axis * dot(direction, axis)) : 0;
    double most = -infinity;
    for (std::size_t i = 0; i < points.size(); ++i)
      most = std::max(most, dot(points[i], direction) + (i < discs ? rim : 0));
    return discs > 0 ? most : most + radius;
  }
};

template <int D>
struct Search {
  Cloud<D> a, b;
  double best = -infinity;
  Vec<D> best_direction{};

  void consider(const Vec<D>& direction) {
    if (length_squared(direction) < 1e-200) return;
    for (const Vec<D>& unit : {normalized(direction), -normalized(direction)}) {
      const double gap = -a.reach(unit) - b.reach(-unit);
      if (gap <= best) continue;
      best = gap;
      best_direction = unit;
    }
  }

  void try_features() {
    std::vector<Vec<D>> edges = a.edges;
    edges.insert(edges.end(), b.edges.begin(), b.edges.end());
    for (const Vec<D>& p : a.points) {
      for (const Vec<D>& q : b.points) {
        consider(q - p);
        if constexpr (D == 3) {
          for (const Vec3& edge : edges) consider(cross(edge, cross(q - p, edge)));
        }
      }
    }
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if constexpr (D == 2) {
        consider(perpendicular(edges[i]));
      } else {
        for (std::size_t j = 0; j < i; ++j) consider(cross(edges[i], edges[j]));
      }
    }
    for (const Vec<D>& direction : {a.axis, b.axis, Vec<D>::all(1)}) consider(direction);
    if constexpr (D == 3) {
      for (const Vec3& edge : edges) consider(cross(edge, {0.3, 0.5, 0.7}));
    }
  }

  void sample_and_climb() {
    Random random;
    for (int i = 0; i < 100; ++i) consider(random.point<D>(-1, 1));
    double step = 0.3;
    for (int i = 0; i < 400; ++i, step *= 0.96) consider(best_direction + random.point<D>(-step, step));
  }
};

}  // namespace

template <int D>
double gap_along(const Specimen<D>& a, const Specimen<D>& b, const Vec<D>& direction) {
  return -Cloud<D>(a, a.pose.position).reach(direction) - Cloud<D>(b, a.pose.position).reach(-direction);
}

template <int D>
double greatest_gap(const Specimen<D>& a, const Specimen<D>& b) {
  Search<D> search{{a, a.pose.position}, {b, a.pose.position}};
  search.try_features();
  if (a.is_curved() || b.is_curved()) search.sample_and_climb();
  return search.best;
}

template <int D>
double height_above(const Specimen<D>& specimen, const Vec<D>& point) {
  if (!specimen.is_curved()) return greatest_gap(specimen, Specimen<D>({}, {point}));
  const ShapeDef<D>& def = specimen.def;
  const Vec<D> local = to_local(specimen.pose, point) - def.from, axis = normalized(def.to - def.from);
  const double full = length(def.to - def.from), up = dot(local, axis), out = length(local - axis * up);
  const Vec2 flank = def.type == ShapeType::cone ? normalized(Vec2{full, def.radius}) : Vec2{1, 0};
  return std::max({-up, up - full, out - def.radius, dot(flank, {out - def.radius, up})});
}

template double gap_along(const Specimen<2>&, const Specimen<2>&, const Vec2&);
template double gap_along(const Specimen<3>&, const Specimen<3>&, const Vec3&);
template double greatest_gap(const Specimen<2>&, const Specimen<2>&);
template double greatest_gap(const Specimen<3>&, const Specimen<3>&);
template double height_above(const Specimen<2>&, const Vec2&);
template double height_above(const Specimen<3>&, const Vec3&);

}  // namespace tamis::test
