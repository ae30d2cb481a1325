#include "geometry/bounds.hpp"

#include "convex/hull_data.hpp"

namespace tamis {
namespace {

/// Above this, a hull is bounded by its own box, turned.
constexpr std::size_t most_corners_to_bound = 64;

template <int D>
Aabb<D> turned_box(const convex::Basis<D>& basis, const Vec<D>& half_extents) {
  const Vec<D> reach = turned_extents(basis, half_extents);
  return {-reach, reach};
}

template <int D>
Aabb<D> turned_corners(const ShapeData<D>& shape, const convex::Basis<D>& basis) {
  const std::span<const Vec<D>> corners = as<PolytopeData>(shape).corners;
  if (corners.size() > most_corners_to_bound) {
    const Aabb<D>& own = as<HullData>(shape).box;
    return turned_box(basis, max(-own.lo, own.hi));
  }
  if constexpr (D == 3) {
    if (shape.type == ShapeType::hull && as<HullData>(shape).tables.view().count > 0)
      return turned_bounds(as<HullData>(shape).tables.view(), basis);
  }
  Aabb<D> box;
  for (const Vec<D>& corner : corners) box = merged(box, basis * corner);
  return box;
}

template <int D>
Aabb<D> turned_polytope(const ShapeData<D>& shape, const Rotation<D>& rotation) {
  const Aabb<D> box = turned_corners(shape, convex::Basis<D>(rotation));
  const Vec<D> center = rotation * as<PolytopeData>(shape).center;
  return {center + box.lo, center + box.hi};
}

template <int D>
Aabb<D> turned_cylinder_or_cone(const AxialData<D>& solid, const Rotation<D>& rotation) {
  const Vec<D> axis = rotation * solid.axis;
  const Vec<D> center = rotation * solid.center;
  Vec<D> disc;
  if constexpr (D == 3) {
    disc = solid.rim * Vec3{length(Vec2{axis.y, axis.z}), length(Vec2{axis.z, axis.x}), length(Vec2{axis.x, axis.y})};
  }
  return merged(Aabb<D>::around(center - axis * solid.half_length, disc),
                Aabb<D>::around(center + axis * solid.half_length, solid.core == Core::cone ? Vec<D>{} : disc));
}

/// Only a halfspace that faces exactly along an axis has a finite side.
template <int D>
Aabb<D> halfspace_box(const Vec<D>& normal) {
  Aabb<D> box = Aabb<D>::everything();
  for (int axis = 0; axis < D; ++axis) {
    Vec<D> others = normal;
    others[axis] = 0;
    if (others == Vec<D>{}) (normal[axis] > 0 ? box.hi : box.lo)[axis] = 0;
  }
  return box;
}

/// Relative to the frame's origin.
template <int D>
Aabb<D> turned_core(const ShapeData<D>& shape, const Rotation<D>& rotation) {
  switch (shape.core) {
    case Core::segment: {
      const Vec<D> from = rotation * as<AxialData>(shape).from;
      const Vec<D> to = rotation * as<AxialData>(shape).to;
      return {min(from, to), max(from, to)};
    }
    case Core::box:
      return turned_box(convex::Basis<D>(rotation), as<BoxData>(shape).half_extents);
    case Core::polytope:
      return turned_polytope(shape, rotation);
    case Core::cylinder:
    case Core::cone:
      return turned_cylinder_or_cone(as<AxialData>(shape), rotation);
    case Core::halfspace:
      return halfspace_box(rotation * as<HalfspaceData>(shape).normal);
    case Core::point:
    case Core::composite:
      break;
  }
  return {Vec<D>{}, Vec<D>{}};
}

}  // namespace

template <int D>
Aabb<D> convex_bounds(const ShapeData<D>& shape, const Pose<D>& pose) {
  const Vec<D> padding = bounds_padding(shape, pose);
  const Aabb<D> core = turned_core(shape, pose.rotation);
  return {pose.position + (core.lo - padding), pose.position + (core.hi + padding)};
}

template Aabb2 convex_bounds(const ShapeData<2>&, const Pose2&);
template Aabb3 convex_bounds(const ShapeData<3>&, const Pose3&);

}  // namespace tamis
