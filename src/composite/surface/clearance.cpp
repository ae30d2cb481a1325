#include "composite/surface/clearance.hpp"

namespace tamis::surface {
namespace {

/// A needle or a sheet that passes through a mesh just at its edges has no depth in any one facet.
template <int D>
bool passes_between(const Scene<D>& scene, const Element<D>& facet, const Element<D>& shape, const Gap<D>& gap) {
  if (!facet.is_facet() || facet.normal == Vec<D>{}) return false;
  const double tolerance = flush_tolerance(facet, shape, scene.noise), slop = slop_of(facet, shape, scene.noise);
  const bool crosses = gap_along(facet, shape, facet.normal) < -slop && gap_along(facet, shape, -facet.normal) < -slop;
  return crosses && shape.width(gap.normal) <= tolerance &&
         Surface<D>{scene.a}.cover(facet, gap.point_a, gap.normal, tolerance) != Cover::none;
}

/// Two surfaces that cross just at an edge or a corner have no depth there either, but do a little further on. What
/// passes into a solid is found in its interior instead.
template <int D>
bool crosses_further_on(const Scene<D>& scene, const Element<D>& a, const Element<D>& b, const Vec<D>& direction) {
  if (!a.is_facet() || !b.is_facet() || a.one_sided || b.one_sided) return false;
  const double slop = slop_of(a, b, scene.noise);
  return element_gap(a, b.moved(direction * (1e4 * slop)), slop, scene.noise).distance < -2 * slop;
}

/// `least` is a known lower bound of the distance. At a cone's tip it is more exact than the distance itself.
template <int D>
bool blocks(const Scene<D>& scene, const Element<D>& a, const Element<D>& moved, const Vec<D>& direction,
            double least) {
  const double slop = slop_of(a, moved, scene.noise);
  if (direction != Vec<D>{} && gap_along(a, moved, direction) >= -slop) return false;
  const Gap<D> gap = element_gap(a, moved, slop, scene.noise);
  if (const double distance = std::max(gap.distance, least); std::abs(distance) > slop) return distance < 0;
  return scene.b_is_convex() ? passes_between(scene, a, moved, gap) : crosses_further_on(scene, a, moved, direction);
}

}  // namespace

template <int D>
bool for_each_blocking(const ContactSet<D>& set, const Vec<D>& offset,
                       FunctionRef<void(const Element<D>&, const Element<D>&)> visit) {
  const Scene<D>& scene = set.scene;
  const double distance = length(offset);
  const Vec<D> direction = distance > 0 ? offset / distance : Vec<D>{};
  bool is_blocked = false;
  const auto test = [&](const Element<D>& a, const Element<D>& b, double least = -infinity) {
    if (!blocks(scene, a, b.moved(offset), direction, least)) return;
    is_blocked = true;
    visit(a, b);
  };
  if (!scene.b_is_convex()) {
    scene.walk(offset, 0, [&](const Element<D>& a, const Element<D>& moved) {
      test(a, moved.moved(-offset));
      return 0.0;
    });
  } else if (set.covers(distance)) {
    for (const Touch<D>& touch : set.touches) {
      const bool has_axis = touch.own.distance < infinity;
      const double least = has_axis ? touch.own.distance + dot(touch.own.normal, offset) : set.reach - distance;
      if (least > 0 || (least == 0 && touch.is_real())) continue;
      test(set.a(touch), set.b(touch), least);
    }
  } else {
    Element<D> b;
    b.set_shape(*scene.b.shape, scene.b.pose);
    scene.walk(offset, 0, [&](const Element<D>& a, const Element<D>&) {
      test(a, b);
      return 0.0;
    });
  }
  return is_blocked;
}

template <int D>
bool is_enclosed_at(const Scene<D>& scene, const Vec<D>& offset) {
  if (!scene.has_interior() || scene.b.shape->core == Core::halfspace) return false;
  const double clearance = 1e-9 * scene.size + 4 * scene.noise;
  if (scene.b_is_convex()) {
    Element<D> b;
    b.set_shape(*scene.b.shape, scene.b.pose);
    return scene.is_inside_a(b.inner_point() + offset, clearance);
  }
  // Where surfaces touch, a vertex may lie on the other's and tell nothing, so points inside the elements are asked.
  bool is_touching = false, is_inside = false;
  scene.walk(offset, clearance, [&](const Element<D>& a, const Element<D>& b) {
    if (element_gap(a, b, clearance, scene.noise).distance > clearance) return clearance;
    is_touching = true;
    is_inside = is_inside || (!b.is_halfspace() && scene.is_inside_a(b.inner_point(), clearance)) ||
                (!a.is_halfspace() && scene.is_inside_b(a.inner_point(), offset, clearance));
    return is_inside ? StaticTree<D>::stop : clearance;
  });
  return is_touching ? is_inside : scene.is_enclosed(offset);
}

template bool for_each_blocking(const ContactSet<2>&, const Vec2&,
                                FunctionRef<void(const Element<2>&, const Element<2>&)>);
template bool for_each_blocking(const ContactSet<3>&, const Vec3&,
                                FunctionRef<void(const Element<3>&, const Element<3>&)>);
template bool is_enclosed_at(const Scene<2>&, const Vec2&);
template bool is_enclosed_at(const Scene<3>&, const Vec3&);

}  // namespace tamis::surface
