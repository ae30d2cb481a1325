#include "composite/resting/neighbourhood.hpp"

#include "composite/composite_data.hpp"
#include "composite/interior.hpp"
#include "composite/surface/clearance.hpp"

namespace tamis::resting {

Neighbourhood::Neighbourhood(const surface::Scene<3>& of_scene, const Body& of_body, double margin)
    : scene(of_scene),
      body(of_body),
      reach(margin + 2 * scene.touching()),
      margin_(margin),
      // Any deeper, and a thin body might leave on a facet's other side.
      max_depth_(std::min(contact_range(scene), (body.core.inner_radius + body.radius()) / 2)) {}

Aabb3 Neighbourhood::box_of(const surface::Scene<3>& scene, double margin) {
  const double range = std::max(margin, contact_range(scene)) + 2 * scene.touching();
  return inflated(convex_bounds(*scene.b.shape, scene.b.pose), range + scene.noise);
}

composite::Listed Neighbourhood::list_facets() {
  const Aabb3 box = box_of(scene, margin_);
  composite::FacetRange range;
  composite::list_facets(*scene.a[0].shape, {&box, 1}, own_list_, &range);
  return range.in(own_list_);
}

[[gnu::flatten]] bool Neighbourhood::find_facets(double covered) {
  covered_ = covered;
  near_.clear();
  order_.clear();
  if (!find_near_facets(body, in_box_, covered, max_depth_, near_)) return false;
  const ShapeData<3>& mesh = *scene.a[0].shape;
  for (NearFacet& facet : near_) {
    facet.center = (facet.corners[0] + facet.corners[1] + facet.corners[2]) * (1.0 / 3);
    if (facet.bound > reach) continue;
    facet.part = composite::part_of_facet(mesh, static_cast<std::uint32_t>(facet.rank));
    facet.one_sided = as<CompositeData>(mesh).solid;
    facet.tolerance = surface::flush_tolerance<3>(facet, body.element, scene.noise);
    facet.zero = scene.noise + epsilon * (16 * (facet.size + body.element.size) + 4 * max_component(abs(facet.center)));
    // On a flat floor many facets tie. One that needs no more work goes first, and then stands for the rest.
    if (body.is_round() ? facet.meets_face_on() : solve_on_face(body, facet)) facet.bound -= facet.zero;
    order_.push_back(&facet);
  }
  sort_facets(order_, [](const NearFacet* facet) { return facet->bound; });
  return true;
}

const convex::Gap<3>& Neighbourhood::gap_of(NearFacet& facet) const {
  if (!facet.is_solved) solve(body, facet, reach, max_depth_, scene.noise);
  if (std::abs(facet.own.distance) <= facet.zero) facet.own.distance = 0;
  return facet.own;
}

[[gnu::flatten]] bool Neighbourhood::is_hidden(const NearFacet& facet, const Vec3& point, const Vec3& normal) const {
  if (facet.one_sided && dot(normal, facet.normal) <= 1e-9) return true;
  if (normal == facet.up) return false;
  const double level = dot(point, normal) + facet.tolerance;
  return std::ranges::any_of(order_, [&](const NearFacet* other) {
    return other != &facet && std::abs(dot(point - other->corners[0], other->normal)) <= facet.tolerance &&
           other->level(normal) > level && other->holds_in_plane(point, facet.tolerance);
  });
}

void Neighbourhood::find_deepest() {
  deepest_ = nullptr;
  double least = reach;
  for (NearFacet* facet : order_) {
    if (facet->bound >= least - 2 * facet->zero) break;
    if (gap_of(*facet).distance >= least) continue;
    deepest_ = facet;
    least = facet->own.distance;
  }
}

/// In touch, a ghost ties with the true contact, and so may a wall that hangs under the floor.
bool Neighbourhood::is_plain_touch() const {
  const convex::Gap<3>& gap = deepest_->own;
  return !is_hidden(*deepest_, gap.point_a, gap.normal) && std::ranges::all_of(order_, [&](const NearFacet* facet) {
    return facet->bound > 2 * scene.touching() || dot(facet->up, gap.normal) >= least_ground_cosine;
  });
}

[[gnu::flatten]] bool Neighbourhood::is_freed_by(const Vec3& normal, double depth) {
  const double level = dot(deepest_->own.point_a, normal);
  return std::ranges::all_of(near_, [&](NearFacet& facet) {
    const double slop = surface::slop_of<3>(facet, body.element, scene.noise);
    const auto is_clear = [&](double gap, const Vec3& axis) { return gap + depth * dot(axis, normal) >= -slop; };
    if (facet.bound >= depth || is_clear(facet.face_gap, facet.up) || facet.level(normal) <= level + slop) return true;
    if (facet.bound <= reach) {
      const convex::Gap<3>& own = gap_of(facet);
      if (own.distance > reach ? reach >= depth : is_clear(own.distance, own.normal)) return true;
    }
    return surface::element_gap<3>(facet, body.element.moved(normal * depth), slop, scene.noise).distance >= -slop;
  });
}

Answer Neighbourhood::find_contact(composite::Listed listed) {
  if (!listed || margin_ > contact_range(scene)) listed = list_facets();
  if (!listed) return {};
  in_box_ = *listed;
  if (!find_facets(std::max(reach, max_depth_ / 4))) return {};
  find_deepest();
  if (deepest_ == nullptr) return {!scene.is_enclosed({})};
  const convex::Gap<3> gap = deepest_->own;
  if (gap.distance < -max_depth_ || gap.distance > contact_range(scene)) return {};
  if (std::abs(gap.distance) <= scene.touching() && !is_plain_touch()) return {};
  const double depth = std::max(-gap.distance, 0.0);
  if (depth > covered_) {
    // The move may reach facets that were out of the margin.
    find_facets(max_depth_);
    find_deepest();
  }
  // No move that frees the body is shorter than the deepest facet's, so if that one does, it is the least.
  if (depth > 0 && !is_freed_by(gap.normal, depth)) return {};
  if (deepest_->one_sided && gap.normal != deepest_->normal) {
    const Vec3 middle = body.element.center + body.basis * body.core.middle + gap.normal * depth;
    if (dot(gap.normal, deepest_->normal) <= 1e-9 || composite::encloses(*scene.a[0].shape, middle)) return {};
  }
  return {true, Separation<3>{gap.distance, gap.normal, gap.point_a, gap.point_a + gap.normal * gap.distance,
                              deepest_->part, 0, gap.converged}};
}

}  // namespace tamis::resting
