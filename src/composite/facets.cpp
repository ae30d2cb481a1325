#include "composite/facets.hpp"

#include <algorithm>

#include "composite/field/cells.hpp"
#include "composite/parts.hpp"

namespace tamis::composite {

template <int D>
void for_each_facet(const ShapeData<D>& shape, const Aabb<D>& box,
                    FunctionRef<void(std::uint32_t, const Corners<D>&)> visit) {
  if constexpr (D == 3) {
    if (shape.type == ShapeType::heightfield) {
      const field::FieldData& field = field::as_field(shape);
      return field::for_each_cell(field, box, [&](const field::Cell& cell) {
        const double floor = cell.may_have_walls ? field::floor_under(field, box) : 0;
        field::for_each_facet_of(field, cell, floor, [&](std::uint32_t index, const Corners<3>& corners) {
          if (overlaps(box_around<3>(corners), box)) visit(index, corners);
        });
      });
    }
  }
  const PartsData<D>& parts = as<PartsData>(shape);
  parts.tree.within(box, 0, [&](std::uint32_t index) {
    visit(index, parts.corners_of(index));
    return 0.0;
  });
}

void for_each_facet_along(const ShapeData<3>& shape, const BoxCast<3>& cast,
                          FunctionRef<double(std::uint32_t, const Corners<3>&)> visit) {
  if (shape.type == ShapeType::mesh) {
    const PartsData<3>& mesh = as<PartsData>(shape);
    return mesh.tree.cast(cast, [&](std::uint32_t index) { return visit(index, mesh.corners_of(index)); });
  }
  const field::FieldData& field = field::as_field(shape);
  double limit = cast.max_t;
  field::cast(field, cast, [&](const field::Cell& cell, double floor) {
    field::for_each_facet_of(field, cell, floor, [&](std::uint32_t index, const Corners<3>& corners) {
      if (limit != StaticTree<3>::stop) limit = visit(index, corners);
    });
    return limit;
  });
}

template <int D>
std::uint32_t part_of_facet(const ShapeData<D>& shape, std::uint32_t index) {
  return shape.type == ShapeType::heightfield ? index / field::facets_per_part : index;
}

bool is_on_triangle(const Corners<3>& corners, const Vec3& point, double tolerance) {
  if (!contains(inflated(box_around<3>(corners), tolerance), Aabb3{point, point})) return false;
  const Vec3 area = area_normal(corners);
  if (area == Vec3{}) return false;
  const Vec3 normal = normalized(area / max_component(abs(area)));
  if (std::abs(dot(normal, point - corners[0])) > tolerance) return false;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i];
    if (dot(cross(edge, normal), point - corners[i]) > tolerance * length(edge)) return false;
  }
  return true;
}

bool triangles_are_apart(const Corners<3>& a, const Corners<3>& b, double gap) {
  const Corners<3> edges_a{a[1] - a[0], a[2] - a[1], a[2] - a[0]}, edges_b{b[1] - b[0], b[2] - b[1], b[2] - b[0]};
  const Corners<3> offsets{b[0] - a[0], b[1] - a[0], b[2] - a[0]};
  const auto parted_along = [&](const Vec3& axis) {
    const double a1 = dot(edges_a[0], axis), a2 = dot(edges_a[2], axis);
    const double b0 = dot(offsets[0], axis), b1 = dot(offsets[1], axis), b2 = dot(offsets[2], axis);
    const double apart = std::max(std::min(b0, std::min(b1, b2)) - std::max(0.0, std::max(a1, a2)),
                                  std::min(0.0, std::min(a1, a2)) - std::max(b0, std::max(b1, b2)));
    return apart > gap * (std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z));
  };
  if (parted_along(cross(edges_a[0], edges_a[1])) || parted_along(cross(edges_b[0], edges_b[1]))) return true;
  for (const Vec3& of_a : edges_a) {
    for (const Vec3& of_b : edges_b) {
      if (parted_along(cross(of_a, of_b))) return true;
    }
  }
  return false;
}

template void for_each_facet(const ShapeData<2>&, const Aabb2&, FunctionRef<void(std::uint32_t, const Corners<2>&)>);
template void for_each_facet(const ShapeData<3>&, const Aabb3&, FunctionRef<void(std::uint32_t, const Corners<3>&)>);
template std::uint32_t part_of_facet(const ShapeData<2>&, std::uint32_t);
template std::uint32_t part_of_facet(const ShapeData<3>&, std::uint32_t);

}  // namespace tamis::composite
