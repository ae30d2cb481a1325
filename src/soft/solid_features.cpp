// Taking a rigid shape apart into leaves, and those into corners, edges and faces.

#include <map>
#include <tuple>

#include "core/interruptible_less.hpp"
#include "soft/solid.hpp"

namespace tamis::soft {
namespace {

/// Without triangles for a shape that is round or a halfspace.
ShapeDef<3> surface_of(const Shape3& shape) {
  if (shape.type() == ShapeType::heightfield) return triangulate(shape);
  if (shape.type() == ShapeType::box) {
    const Vec3 half = shape.half_extents();
    std::vector<Vec3> corners;
    for (const double x : {-half.x, half.x}) {
      for (const double y : {-half.y, half.y}) corners.insert(corners.end(), {{x, y, -half.z}, {x, y, half.z}});
    }
    return surface_of(Shape3::hull(corners));
  }
  ShapeDef<3> surface;
  surface.points.assign(shape.points().begin(), shape.points().end());
  surface.triangles.assign(shape.triangles().begin(), shape.triangles().end());
  return surface;
}

/// Equal corners become one, and the triangles that then repeat a corner go.
void weld_corners(ShapeDef<3>& surface) {
  std::map<std::array<double, 3>, std::uint32_t> first_at;
  for (Triangle& triangle : surface.triangles) {
    for (std::uint32_t& corner : triangle) {
      poll_interrupt(corner);
      const Vec3& at = surface.points[corner];
      corner = first_at.try_emplace({at.x, at.y, at.z}, corner).first->second;
    }
  }
  std::erase_if(surface.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[0] == t[2]; });
}

std::pair<std::uint32_t, std::uint32_t> leading_edge(const Triangle& turned) {
  return std::minmax(turned[0], turned[1]);
}

/// For two triangles whose first two corners are their shared edge. A valley counts only where it has a far side.
bool is_ridge(std::span<const Vec3> at, const Triangle& one, const Triangle& other, bool has_inside) {
  const Vec3 edge = at[one[1]] - at[one[0]], beyond = at[other[2]] - at[one[0]];
  const Vec3 normal = normalized(cross(edge, at[one[2]] - at[one[0]]));
  const double rise = dot(normal, beyond), flat = 1e-6 * length(beyond);
  if (std::abs(rise) <= flat) return dot(cross(edge, beyond), normal) > 0;  // the rim of a flat hull
  return rise < 0 || !has_inside;
}

}  // namespace

Solid::Solid(Shape3 shape) : shape_(std::move(shape)) {
  add_leaves(shape_, {});
  std::vector<Aabb3> boxes;
  boxes.reserve(leaves_.size());
  for (const Leaf& leaf : leaves_) boxes.push_back(leaf.shape.bounds(leaf.pose));
  tree_ = StaticTree<3>(boxes);
}

void Solid::add_leaves(const Shape3& shape, const Pose3& pose) {
  if (shape.type() != ShapeType::compound) return leaves_.emplace_back(Leaf{shape, pose}).list_features();
  for (const ChildShape<3>& child : shape.children()) add_leaves(child.shape, pose * child.pose);
}

PartPoints Solid::Leaf::points_of(const Feature& feature) const {
  return {{corners[feature.corners[0]], corners[feature.corners[1]], corners[feature.corners[2]]}, feature.size};
}

void Solid::Leaf::list_features() {
  ShapeDef<3> surface = surface_of(shape);
  weld_corners(surface);
  corners = std::move(surface.points);
  std::vector<Feature> at_corner(corners.size(), Feature{{}, 0, false, 1});
  std::vector<Triangle> turned;
  for (const auto& [a, b, c] : surface.triangles) {
    poll_interrupt(features.size());
    features.push_back({{a, b, c}, 3, false, 1});
    turned.insert(turned.end(), {{a, b, c}, {b, c, a}, {c, a, b}});
    for (const std::uint32_t corner : {a, b, c})
      at_corner[corner] = {{corner, corner, corner}, 1, false, at_corner[corner].weight - 1};
  }
  std::size_t steps = 0;
  std::ranges::stable_sort(turned, InterruptibleLess{steps}, leading_edge);
  const bool has_inside = shape.solid() && shape.data().core == Core::composite;
  for (std::size_t begin = 0, end = 0; begin < turned.size(); begin = end) {
    poll_interrupt(steps++);
    while (end < turned.size() && leading_edge(turned[end]) == leading_edge(turned[begin])) ++end;
    const auto [low, high] = leading_edge(turned[begin]);
    const int faces = static_cast<int>(end - begin);
    const bool is_sharp = faces != 2 || is_ridge(corners, turned[begin], turned[begin + 1], has_inside);
    features.push_back({{low, high, high}, 2, is_sharp, 1 - faces});
    for (const std::uint32_t corner : {low, high}) {
      at_corner[corner].weight += faces - 1;
      at_corner[corner].is_sharp |= is_sharp;
    }
  }
  std::ranges::copy_if(at_corner, std::back_inserter(features), [](const Feature& corner) { return corner.size > 0; });

  std::vector<Aabb3> boxes;
  boxes.reserve(features.size());
  for (const Feature& feature : features) boxes.push_back(points_of(feature).bounds());
  tree = StaticTree<3>(boxes);
}

}  // namespace tamis::soft
