// Contacts and manifolds where either shape is a mesh, chain, heightfield or compound.

#include <algorithm>

#include "composite/composite.hpp"
#include "composite/resting/resting.hpp"
#include "composite/surface/depth.hpp"
#include "composite/surface/pair_frame.hpp"
#include "composite/surface/patches.hpp"

namespace tamis::surface {
namespace {

template <int D>
Separation<D> separation_of(const Element<D>& a, const Element<D>& b, const Gap<D>& gap) {
  const Vec<D> point_b = gap.distance == -infinity ? b.center : gap.point_a + gap.normal * gap.distance;
  return {gap.distance, gap.normal, gap.point_a, point_b, a.part, b.part, gap.converged};
}

/// A contact, and whether it took a search to find.
template <int D>
struct Verdict {
  Separation<D> contact;
  std::optional<std::size_t> binding{};  // of the way out that the search found
};

/// A shape before the face of a solid's nearest facet is outside that solid.
template <int D>
bool is_in_front(const ContactSet<D>& set, const Touch<D>& touch, const Vec<D>& normal) {
  const Element<D>& facet = set.a(touch);
  return set.scene.b_is_convex() && set.scene.a[0].shape->type != ShapeType::compound && facet.one_sided &&
         normal == facet.normal && (touch.own.distance > 0 || set.b(touch).size > 1e-30);
}

/// The deepest pair's contact, if that holds for the whole: if it is no ghost, and its move frees b.
template <int D>
std::optional<Separation<D>> plain_contact(ContactSet<D>& set) {
  const Scene<D>& scene = set.scene;
  const Touch<D>& touch = *set.deepest();
  Gap<D> gap = touch.own;
  if (gap.distance == -infinity) return separation_of(set.a(touch), set.b(touch), gap);
  if (gap.distance > scene.touching()) {
    if (!is_in_front(set, touch, gap.normal) && scene.is_enclosed({})) return {};
    return separation_of(set.a(touch), set.b(touch), gap);
  }
  if (gap.distance >= -scene.touching()) {
    if (touch.cover != Cover::none || set.planes.size() > 1) set.mend();
    if (touch.cover != Cover::none && touch.plane != Touch<D>::no_plane) {
      const ContactPlane<D>& plane = set.planes[touch.plane];
      gap.normal = plane.normal;
      if (gap.distance < 0 || plane.gap() < -scene.touching()) gap.distance = std::min(gap.distance, plane.gap());
    }
  }
  const Vec<D> offset = gap.normal * -std::min(gap.distance, 0.0);
  if (gap.distance < touch.own.distance - scene.touching()) return {};
  if (for_each_blocking<D>(set, offset, [](const Element<D>&, const Element<D>&) {})) return {};
  if (!is_in_front(set, touch, gap.normal) && is_enclosed_at(scene, offset)) return {};
  return separation_of(set.a(touch), set.b(touch), gap);
}

template <int D>
Verdict<D> search_depth(ContactSet<D>& set) {
  const Scene<D>& scene = set.scene;
  set.mend();
  const WayOut<D> way = find_way_out(set);
  if (way.depth == infinity) {
    // Nothing frees b, so the deepest pair is the best bound.
    const SolvedPair<D> pair = scene.nearest({}, infinity).value();
    Gap<D> gap = pair.gap;
    if (gap.distance > 0) gap = {-gap.distance, -gap.normal, gap.point_a};
    gap.converged = false;
    return {separation_of(pair.a, pair.b, gap)};
  }
  const Gap<D> last = element_gap(way.last.a, way.last.b.moved(way.normal * way.depth), infinity, scene.noise);
  const Gap<D> gap{0.0 - way.depth, way.normal, last.point_a, way.converged};
  return {separation_of(way.last.a, way.last.b, gap), way.binding};
}

template <int D>
std::optional<Verdict<D>> judge(ContactSet<D>& set) {
  const Scene<D>& scene = set.scene;
  const Touch<D>* deepest = set.deepest();
  if (deepest == nullptr && !scene.is_enclosed({})) return {};
  if (deepest != nullptr) {
    if (const std::optional<Separation<D>> contact = plain_contact(set)) return Verdict<D>{*contact};
  }
  if (set.margin == 0) return search_depth(set);
  // What b does not touch must not decide which way out is found.
  ContactSet<D> touched(scene, 0);
  return search_depth(touched);
}

/// The contact, for queries with manifolds and without, so that they agree. If there is one, it calls
/// `use(verdict, set)` with the set that it was found in, or with null.
template <int D, class Use>
std::optional<Separation<D>> contact_in(const Scene<D>& scene, double margin, composite::Listed listed,
                                        const Use& use) {
  const auto settle = [&](const Verdict<D>& verdict, ContactSet<D>* set) -> std::optional<Separation<D>> {
    if (verdict.contact.distance > margin) return {};
    use(verdict, set);
    return verdict.contact;
  };
  if constexpr (D == 3) {
    if (const resting::Answer answer = resting::find_contact(scene, margin, listed); answer.is_sure)
      return answer.contact ? settle({*answer.contact}, nullptr) : std::nullopt;
  }
  double reach = std::max(margin, 0.0);
  // A long way is searched from near to far; all that is within it is gathered only where that is little.
  const double resting = scene.b_is_convex() ? ContactSet<D>::resting_distance(scene) : 0;
  std::optional<SolvedPair<D>> nearest;
  const auto nearest_contact = [&] {
    return nearest ? settle({separation_of(nearest->a, nearest->b, nearest->gap)}, nullptr) : std::nullopt;
  };
  if (reach > resting || !scene.b_is_convex()) {
    const double enough = std::max(resting, scene.touching());
    nearest = scene.nearest({}, reach + scene.touching(), enough);
    const bool is_near = nearest && nearest->gap.distance <= enough;
    if (!is_near && !scene.is_enclosed({})) return nearest_contact();
    reach = is_near ? std::max(nearest->gap.distance, 0.0) : 0;
  }
  ContactSet<D> set(scene, reach);
  const std::optional<Verdict<D>> verdict = judge(set);
  // A facet that dwarfs b rounds so coarsely that the set may miss what the search found.
  return verdict ? settle(*verdict, &set) : nearest_contact();
}

/// Whether the manifolds where b is tell the truth about a depth that took a search. In a crease or between two walls
/// they do, though none has the contact's normal.
template <int D>
bool tell_the_depth(const ContactSet<D>& set, const Verdict<D>& verdict, std::span<const Manifold<D>> manifolds) {
  const Separation<D>& contact = verdict.contact;
  bool is_in = false;
  for (const Manifold<D>& manifold : manifolds) {
    const double distance = manifold.points[0].distance;
    if (dot(manifold.normal, contact.normal) > 1 - 1e-9 && distance <= contact.distance + 1e-3 * set.scene.touching()) {
      return true;
    }
    is_in = is_in || distance < 0;
  }
  return is_in && (verdict.binding > 1U || is_wedged(set));
}

/// The manifolds where b has just come free, moved back with it.
template <int D>
void add_manifolds_at_exit(const Scene<D>& scene, const Separation<D>& contact, double margin,
                           std::vector<Manifold<D>>& found) {
  const double depth = -contact.distance;
  const Vec<D> offset = contact.normal * (depth + scene.touching() / 16);
  const Scene<D> freed(scene.a, {scene.b.shape, {scene.b.pose.position + offset, scene.b.pose.rotation}}, scene.noise);
  const double reach =
      std::max(margin, 0.0) + (scene.b_is_convex() ? std::min(depth, scene.size) : 0) + scene.touching();
  ContactSet<D> set(freed, reach);
  set.mend();
  for_each_manifold<D>(set, reach, [&](Manifold<D> manifold, std::uint32_t) {
    const std::uint32_t count = std::exchange(manifold.count, 0);
    for (ManifoldPoint<D> point : std::span(manifold.points).first(count)) {
      point.distance = std::max(point.distance - dot(manifold.normal, offset), contact.distance);
      point.point_b = point.point_a + manifold.normal * point.distance;
      if (point.distance <= margin) manifold.points[manifold.count++] = point;
    }
    if (manifold.count > 0 && dot(manifold.normal, contact.normal) > 0) found.push_back(manifold);
  });
}

/// Gives the contact's distance to the points that differ from it by rounding. Returns whether any is that near.
template <int D>
bool share_distance(double distance, double rounding, std::span<Manifold<D>> manifolds) {
  bool is_shown = false;
  for (Manifold<D>& manifold : manifolds) {
    is_shown = is_shown || manifold.points[0].distance <= distance + rounding;
    for (ManifoldPoint<D>& point : std::span(manifold.points).first(manifold.count)) {
      if (std::abs(point.distance - distance) <= rounding) point.distance = distance;
    }
  }
  return is_shown;
}

template <int D>
void add_manifolds(ContactSet<D>& set, const Verdict<D>& verdict, double margin, std::vector<Manifold<D>>& found) {
  const Scene<D>& scene = set.scene;
  const Separation<D>& contact = verdict.contact;
  const std::size_t first = found.size();
  set.mend();
  for_each_manifold<D>(set, margin, [&](const Manifold<D>& manifold, std::uint32_t) {
    const double distance = manifold.points[0].distance;
    // The side of a mesh that has sunk through another is near it from below, but must not hold it down.
    const bool holds_back = !scene.b_is_convex() && contact.distance < 0 && distance > 0 &&
                            distance - dot(manifold.normal, contact.normal) * contact.distance < 2 * scene.touching() &&
                            dot(manifold.normal, contact.normal) < -0.5;
    if (distance >= contact.distance - scene.touching() && !holds_back) found.push_back(manifold);
  });
  if (verdict.binding && !tell_the_depth<D>(set, verdict, std::span(found).subspan(first))) {
    found.resize(first);
    add_manifolds_at_exit(scene, contact, margin, found);
  }
  const bool is_shown = share_distance<D>(contact.distance, 1e-4 * scene.touching(), std::span(found).subspan(first));
  if (found.size() == first || (!is_shown && contact.distance > scene.touching()))
    found.push_back(single_point(contact));
}

template <int D>
std::optional<Separation<D>> manifolds_in(const Scene<D>& scene, double margin, std::vector<Manifold<D>>& found,
                                          composite::Listed listed) {
  if constexpr (D == 3) {
    if (const resting::Answer answer = resting::find_manifolds(scene, margin, listed, found); answer.is_sure)
      return answer.contact;
  }
  return contact_in(scene, margin, listed, [&](const Verdict<D>& verdict, ContactSet<D>* judged) {
    const double reach = std::max(margin, 0.0);
    if (judged != nullptr && judged->margin == reach) return add_manifolds(*judged, verdict, margin, found);
    ContactSet<D> set(scene, reach);
    add_manifolds(set, verdict, margin, found);
  });
}

}  // namespace
}  // namespace tamis::surface

namespace tamis {

template <int D>
std::optional<Separation<D>> composite_contact(const ShapePair<D>& pair, double margin, composite::Listed listed) {
  const surface::PairFrame<D> frame(pair);
  return frame.in_world(surface::contact_in(frame.scene(), margin, listed, [](const auto&... /*unused*/) {}));
}

template <int D>
std::optional<Separation<D>> composite_manifolds(const ShapePair<D>& pair, double margin,
                                                 std::vector<Manifold<D>>& found, composite::Listed listed) {
  const surface::PairFrame<D> frame(pair);
  const std::size_t first = found.size();
  const std::optional<Separation<D>> contact = surface::manifolds_in(frame.scene(), margin, found, listed);
  const std::span<Manifold<D>> added = std::span(found).subspan(first);
  for (Manifold<D>& manifold : added) frame.put_in_world(manifold);
  // Two parts may have several manifolds, which go by depth and place.
  const auto order = [](const Manifold<D>& manifold) {
    const ManifoldPoint<D>& point = manifold.points[0];
    return std::tuple(manifold.part_a, manifold.part_b, point.distance, point.point_a.x, point.point_a.y,
                      point.point_a[D - 1], point.feature_a, point.feature_b);
  };
  if (!std::ranges::is_sorted(added, {}, order)) std::ranges::sort(added, {}, order);
  return frame.in_world(contact);
}

template std::optional<Separation<2>> composite_contact(const ShapePair<2>&, double, composite::Listed);
template std::optional<Separation<3>> composite_contact(const ShapePair<3>&, double, composite::Listed);
template std::optional<Separation<2>> composite_manifolds(const ShapePair<2>&, double, std::vector<Manifold<2>>&,
                                                          composite::Listed);
template std::optional<Separation<3>> composite_manifolds(const ShapePair<3>&, double, std::vector<Manifold<3>>&,
                                                          composite::Listed);

}  // namespace tamis
