// Checks, builds and bounds meshes, chains and compounds.

#include "composite/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "composite/composite.hpp"
#include "composite/field/field.hpp"
#include "tamis/core/interrupt.hpp"

namespace tamis::composite {
namespace {

constexpr std::uint32_t max_depth = 100;
constexpr std::uint64_t max_pieces = 1'000'000'000;
/// Up to this many points or children, a shape is bounded by each of them, and above it by its own box, turned.
constexpr std::size_t most_to_bound = 16;

template <int D>
std::uint64_t pieces_of(const Shape<D>& shape) {
  return shape.data().core == Core::composite ? as<CompositeData>(shape.data()).pieces : 1;
}

template <int D>
std::uint32_t depth_of(const Shape<D>& shape) {
  return shape.data().core == Core::composite ? as<CompositeData>(shape.data()).depth : 0;
}

template <int D>
Problem check_surface(const ShapeDef<D>& def) {
  for (std::size_t i = 0; i < def.points.size(); ++i) {
    if (in_range(def.points[i])) continue;
    return fmt::format("{}[{}] must be {}", D == 2 ? "points" : "vertices", i,
                       is_finite(def.points[i]) ? "within 1e30 of the origin" : "finite, but has a NaN or an infinity");
  }
  if (D == 2 && def.points.size() < 2) return "a chain needs at least two points";
  if (D == 2 && !def.triangles.empty()) return "a chain has no triangles";
  if (D == 2 && def.solid.value_or(false)) return "solid is true, but a chain is always a surface: a polygon is solid";
  if (D == 3 && def.triangles.empty()) return "a mesh needs at least one triangle";
  if (std::max(def.points.size(), def.triangles.size()) > max_pieces) return "a shape may have at most 1e9 parts";
  for (std::size_t i = 0; i < def.triangles.size(); ++i) {
    const std::uint32_t index = std::ranges::max(def.triangles[i]);
    if (index < def.points.size()) continue;
    return fmt::format("triangles[{}] has the index {}, which is out of range for {} vertices", i, index,
                       def.points.size());
  }
  return {};
}

template <int D>
Problem check_children(const std::vector<ChildShape<D>>& children) {
  if (children.empty()) return "a compound needs at least one child";
  std::uint64_t pieces = 0;
  for (std::size_t i = 0; i < children.size(); ++i) {
    if (const Problem problem = check(children[i].pose)) return fmt::format("children[{}]: {}", i, *problem);
    if (depth_of(children[i].shape) >= max_depth) return fmt::format("compounds may nest at most {} deep", max_depth);
    pieces += pieces_of(children[i].shape);
    if (pieces > max_pieces) return "a compound may have at most 1e9 parts, those of its children included";
  }
  return {};
}

template <int D>
std::vector<Aabb<D>> index_surface(PartsData<D>& surface) {
  surface.pieces = D == 3 ? surface.triangles.size() : surface.points.size() - (surface.loop ? 0 : 1);
  std::vector<Aabb<D>> boxes;
  boxes.reserve(surface.pieces);
  for (std::uint32_t part = 0; part < surface.pieces; ++part) {
    poll_interrupt(part);
    Aabb<D>& box = boxes.emplace_back();
    for (const Vec<D>& corner : surface.corners_of(part)) box = merged(box, corner);
  }
  return boxes;
}

template <int D>
std::vector<Aabb<D>> index_children(PartsData<D>& compound) {
  std::vector<Aabb<D>> boxes;
  boxes.reserve(compound.children.size());
  compound.solid = true;
  for (ChildShape<D>& child : compound.children) {
    poll_interrupt(boxes.size());
    child.pose.rotation = normalized(child.pose.rotation);
    boxes.push_back(child.shape.bounds(child.pose));
    compound.pieces_before.push_back(compound.pieces);
    compound.pieces += pieces_of(child.shape);
    compound.depth = std::max(compound.depth, depth_of(child.shape) + 1);
    if (child.shape.data().core != Core::composite) continue;
    const CompositeData<D>& nested = as<CompositeData>(child.shape.data());
    compound.solid = compound.solid && nested.solid;
    compound.has_interior = compound.has_interior || nested.has_interior;
  }
  return boxes;
}

template <int D>
std::shared_ptr<PartsData<D>> make_parts(ShapeDef<D> def) {
  auto shape = std::make_shared<PartsData<D>>();
  shape->type = def.type;
  shape->core = Core::composite;
  if (def.type == ShapeType::mesh) {
    shape->points.assign(def.points.begin(), def.points.end());
    shape->triangles.assign(def.triangles.begin(), def.triangles.end());
    shape->loop = D == 2 && def.loop;
    if (D == 3) shape->asked_solid = def.solid;
  } else {
    shape->children = std::move(def.children);
  }
  const std::vector<Aabb<D>> boxes = def.type == ShapeType::mesh ? index_surface(*shape) : index_children(*shape);
  shape->tree = StaticTree<D>(boxes);
  for (const Aabb<D>& box : boxes) shape->box = merged(shape->box, box);
  const Aabb<D>& bounded = shape->tree.bounds();
  if (!is_empty(bounded)) shape->set_ball(bounded.center(), length(bounded.size()) / 2);
  if (!shape->tree.unbounded().empty()) shape->reach = std::numeric_limits<float>::infinity();
  return shape;
}

template <int D>
Aabb<D> bounds_of(const PartsData<D>& shape, const Pose<D>& pose) {
  Aabb<D> box;
  if (shape.type == ShapeType::mesh && shape.pieces <= most_to_bound) {
    for (std::uint32_t part = 0; part < shape.pieces; ++part) {
      for (const Vec<D>& corner : shape.corners_of(part)) box = merged(box, pose * corner);
    }
  } else if (shape.depth == 1 && shape.pieces <= most_to_bound) {
    for (const ChildShape<D>& child : shape.children) {
      box = merged(box, convex_bounds(child.shape.data(), pose * child.pose));
    }
  } else {
    box = shape.tree.unbounded().empty() ? BoxMap<D>(pose)(shape.box) : Aabb<D>::everything();
  }
  return inflated(box, 6 * rounding(shape, pose));
}

}  // namespace
}  // namespace tamis::composite

namespace tamis {

template <int D>
Problem check_composite(const ShapeDef<D>& def) {
  if (def.type == ShapeType::compound) return composite::check_children(def.children);
  Problem problem = composite::check_surface(def);
  if constexpr (D == 3) {
    if (!problem && def.solid.value_or(false)) problem = composite::find_shells(*composite::make_parts(def));
  }
  return problem;
}

template <int D>
std::shared_ptr<const ShapeData<D>> make_composite(ShapeDef<D> def) {
  const std::shared_ptr<composite::PartsData<D>> shape = composite::make_parts(std::move(def));
  if constexpr (D == 3) {
    if (shape->type == ShapeType::mesh) refuse(composite::find_shells(*shape));
  }
  return shape;
}

template <int D>
Aabb<D> composite_bounds(const ShapeData<D>& shape, const Pose<D>& pose) {
  if constexpr (D == 3) {
    if (shape.type == ShapeType::heightfield) return field::bounds(field::as_field(shape), pose);
  }
  return composite::bounds_of(as<composite::PartsData>(shape), pose);
}

template Problem check_composite(const ShapeDef<2>&);
template Problem check_composite(const ShapeDef<3>&);
template std::shared_ptr<const ShapeData<2>> make_composite(ShapeDef<2>);
template std::shared_ptr<const ShapeData<3>> make_composite(ShapeDef<3>);
template Aabb2 composite_bounds(const ShapeData<2>&, const Pose2&);
template Aabb3 composite_bounds(const ShapeData<3>&, const Pose3&);

}  // namespace tamis
