#include "composite/surface/surface.hpp"

namespace tamis::surface {
namespace {

template <int D>
bool shares_a_plane(const Element<D>& piece, const Element<D>& other, const Vec<D>& other_normal, double tolerance) {
  bool found = false;
  const auto compare = [&](const Vec<D>& normal) {
    found = found || std::abs(piece.level(normal) - other.level(normal)) <= tolerance;
  };
  compare(other_normal);
  piece.for_each_face(compare);
  return found;
}

/// Whether `other` holds a point of `piece`. Shapes that merely run through each other are not one surface: a point
/// inside `other` counts only if they lie flush.
template <int D>
bool holds(const Element<D>& other, const Element<D>& piece, const Vec<D>& point, double tolerance) {
  const double within = other.size + other.size + tolerance;
  if (length_squared(point - other.center) > within * within) return false;
  if (other.is_facet() && other.normal != Vec<D>{}) {
    return std::abs(dot(point - other.corners[0], other.normal)) <= tolerance && other.holds_in_plane(point, tolerance);
  }
  const std::optional<Separation<D>> found = other.with_shape([&](const ShapeData<D>& shape, const Pose<D>& pose) {
    return convex_contact(shape, pose, ShapeData<D>{}, {point}, tolerance);
  });
  return found && (found->distance >= -tolerance || shares_a_plane(piece, other, found->normal, tolerance));
}

template <int D>
bool hides(const Element<D>& other, const Element<D>& piece, const Vec<D>& point, const Vec<D>& normal,
           double tolerance) {
  return other.level(normal) > dot(point, normal) + tolerance && holds(other, piece, point, tolerance);
}

}  // namespace

template <int D>
void walk_elements(const Member<D>& a, std::uint32_t index_a, const Member<D>& b, double limit,
                   FunctionRef<double(const Element<D>&, const Element<D>&)> visit) {
  const auto test = [&](const composite::Piece<D>& p, const composite::Piece<D>& q) {
    Element<D> of_a, of_b;
    of_a.set_piece(p, index_a);
    of_b.set_piece(q, 0);
    return visit(of_a, of_b);
  };
  const Movement<D> still_a{a.pose}, still_b{b.pose};
  composite::PieceWalk<D> walk(composite::PieceWalk<D>::Measure::distance, limit, test);
  walk.run({*a.shape, still_a, a.pose}, {*b.shape, still_b, b.pose});
}

template <int D>
void Surface<D>::for_each_near(const Vec<D>& point, double reach, Visit visit) const {
  const ShapeData<D> dot_shape;
  std::uint32_t index = 0;
  const auto search = [&](const Member<D>& member) {
    walk_elements<D>(member, index++, {&dot_shape, {point}}, reach, [&](const Element<D>& element, const Element<D>&) {
      visit(element);
      return reach;
    });
  };
  for (const Member<D>& member : members) search(member);
  if (neighbours != nullptr) (*neighbours)(Aabb<D>::around(point, Vec<D>::all(reach)), search);
}

template <int D>
void Surface<D>::for_each_hider(const Element<D>& piece, const Vec<D>& point, const Vec<D>& normal, double tolerance,
                                Visit visit) const {
  if (is_convex()) return;
  const auto test = [&](const Element<D>& other) {
    if (hides(other, piece, point, normal, tolerance)) visit(other);
  };
  if (contains(known_box, Aabb<D>::around(point, Vec<D>::all(2 * tolerance)))) {
    for (const Element<D>& other : known) test(other);
  } else {
    for_each_near(point, 2 * tolerance, test);
  }
}

template <int D>
Cover Surface<D>::cover(const Element<D>& piece, const Vec<D>& point, const Vec<D>& normal, double tolerance) const {
  Cover found = Cover::none;
  for_each_hider(piece, point, normal, tolerance, [&](const Element<D>& other) {
    found = std::max(found, other.member == piece.member ? Cover::own_member : Cover::other_member);
  });
  return found;
}

template struct Surface<2>;
template struct Surface<3>;
template void walk_elements(const Member<2>&, std::uint32_t, const Member<2>&, double,
                            FunctionRef<double(const Element<2>&, const Element<2>&)>);
template void walk_elements(const Member<3>&, std::uint32_t, const Member<3>&, double,
                            FunctionRef<double(const Element<3>&, const Element<3>&)>);

}  // namespace tamis::surface
