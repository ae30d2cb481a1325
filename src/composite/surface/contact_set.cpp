#include "composite/surface/contact_set.hpp"

#include "composite/composite_data.hpp"
#include "composite/facets.hpp"

namespace tamis::surface {
namespace {

/// A longer list of elements is slower to scan than the tree is to search.
constexpr std::size_t most_to_scan = 64;

/// A facet's own face is hidden by nothing, and nothing touches a solid's facet from behind.
template <int D>
Cover cover_of(const Surface<D>& surface, const Element<D>& element, const Vec<D>& point, const Vec<D>& normal,
               double tolerance) {
  if (element.is_facet()) {
    const double facing = dot(normal, element.normal);
    if (element.one_sided && facing <= 1e-9) {
      return surface.members.size() > 1 ? std::max(Cover::own_member, surface.cover(element, point, normal, tolerance))
                                        : Cover::own_member;
    }
    if (std::abs(facing) > 1 - 4 * epsilon) return Cover::none;
  }
  return surface.cover(element, point, normal, tolerance);
}

}  // namespace

template <int D>
ContactSet<D>::ContactSet(const Scene<D>& of_scene, double of_margin)
    : scene(of_scene),
      margin(of_margin),
      reach(margin + 2 * scene.touching()),
      surface_a_{scene.a},
      surface_b_{{&scene.b, 1}} {
  gather();
  for (Touch<D>& touch : touches) solve(touch);
  // Whatever hid the nearest point would be nearer still, so such a verdict comes of rounding.
  if (deepest_ != nullptr && deepest_->cover != Cover::none && deepest_->own.distance > scene.touching()) {
    deepest_->cover = Cover::none;
    place(*deepest_, deepest_->own.normal);
  }
}

template <int D>
void ContactSet<D>::gather_facets(const Aabb<D>& box) {
  const ShapeData<D>& mesh = *scene.a[0].shape;
  const bool is_solid = as<CompositeData>(mesh).solid;
  composite::for_each_facet<D>(mesh, box, [&](std::uint32_t index, const composite::Corners<D>& corners) {
    if (!overlaps(composite::box_around<D>(corners), box)) return;
    Element<D>& facet = of_a_.append();
    facet.set_facet(corners, is_solid);
    facet.rank = index;
    facet.part = composite::part_of_facet(mesh, index);
  });
}

template <int D>
void ContactSet<D>::gather() {
  const bool is_bounded = scene.b_is_convex() && scene.b.shape->core != Core::halfspace;
  // A little more than the margin, so that a shallow overlap can be undone among the same elements.
  covered_ = is_bounded ? std::max(reach, 0.03 * scene.size * (scene.b.shape->size > 1e-30 ? 1 : 0)) : reach;
  if (scene.b_is_convex()) of_b_.append().set_shape(*scene.b.shape, scene.b.pose);
  const bool is_one_mesh = scene.a.size() == 1 && scene.a[0].shape->core == Core::composite &&
                           scene.a[0].shape->type != ShapeType::compound && scene.a[0].pose == Pose<D>{};
  if (is_bounded && is_one_mesh && covered_ <= 4 * scene.b.shape->size) {
    const Aabb<D> box = inflated(convex_bounds(*scene.b.shape, scene.b.pose), covered_ + scene.noise);
    gather_facets(box);
    if (of_a_.size() <= most_to_scan) surface_a_.known_box = box;
    surface_a_.known = {of_a_.begin(), of_a_.size()};
    for (std::uint32_t index = 0; index < of_a_.size(); ++index) touches.append().a = index;
  } else {
    scene.walk({}, covered_, [&](const Element<D>& p, const Element<D>& q) {
      if (!scene.b_is_convex()) of_b_.push_back(q);
      Touch<D>& touch = touches.append();
      touch.a = static_cast<std::uint32_t>(of_a_.size());
      touch.b = static_cast<std::uint32_t>(of_b_.size() - 1);
      of_a_.push_back(p);
      return covered_;
    });
  }
  const auto order = [&](const Touch<D>& touch) { return std::tuple(a(touch).member, a(touch).rank, b(touch).rank); };
  std::sort(touches.begin(), touches.end(), [&](const Touch<D>& p, const Touch<D>& q) { return order(p) < order(q); });
}

template <int D>
void ContactSet<D>::solve(Touch<D>& touch) {
  touch.tolerance = flush_tolerance(a(touch), b(touch), scene.noise);
  if (scene.b_is_convex() && scene.a.size() == 1 && a(touch).is_facet()) {
    const double exactly = 16 * epsilon * (a(touch).size + max_component(abs(a(touch).center)));
    for (std::uint32_t plane = 0; plane < planes.size(); ++plane) {
      const bool is_resting = planes[plane].gap() <= resting_distance(scene);
      if (!is_resting || !falls_behind(touch, plane, exactly, true)) continue;
      touch.own = {planes[plane].gap(), planes[plane].normal};
      return;
    }
  }
  touch.own = element_gap(a(touch), b(touch), reach, scene.noise);
  if (touch.own.distance > reach) return;
  touch.is_solved = true;
  if (deepest_ == nullptr || touch.own.distance < deepest_->own.distance) deepest_ = &touch;
  if (touch.own.distance == -infinity) return;
  const Gap<D>& own = touch.own;
  touch.cover = cover_at(touch, own.normal, own.point_a, own.point_a + own.normal * own.distance);
  if (touch.cover == Cover::none) place(touch, own.normal);
}

template <int D>
Cover ContactSet<D>::cover_at(const Touch<D>& touch, const Vec<D>& normal, const Vec<D>& point_a,
                              const Vec<D>& point_b) const {
  const Cover of_a = cover_of(surface_a_, a(touch), point_a, normal, touch.tolerance);
  if (of_a != Cover::none || scene.b_is_convex()) return of_a;
  return cover_of(surface_b_, b(touch), point_b, -normal, flush_tolerance(b(touch), a(touch), scene.noise));
}

/// Puts a touch on the plane with this normal at its level, which is made if there is none.
template <int D>
void ContactSet<D>::place(Touch<D>& touch, const Vec<D>& normal) {
  touch.is_flush = true;
  for (touch.plane = 0; touch.plane < planes.size(); ++touch.plane) {
    ContactPlane<D>& plane = planes[touch.plane];
    if (dot(plane.normal, normal) < same_normal) continue;
    const double level_a = a(touch).level(plane.normal);
    const double level_b = scene.b_is_convex() ? plane.level_b : b(touch).level(-plane.normal);
    const bool is_level_with_b = !scene.b_is_convex() && std::abs(level_b - plane.level_b) <= touch.tolerance;
    if (std::abs(level_a - plane.level_a) > touch.tolerance && !is_level_with_b) continue;
    if (level_a > plane.level_a + touch.tolerance) plane.level_a = level_a;
    plane.level_b = std::max(plane.level_b, level_b);
    return;
  }
  const double level_a = a(touch).level(normal);
  const bool is_face = a(touch).is_facet() && std::abs(dot(normal, a(touch).normal)) > 1 - 4 * epsilon;
  const double level_b = touch.is_real() ? -level_a - touch.own.distance : b(touch).level(-normal);
  planes.push_back({normal, level_a, level_b, is_face});
}

/// Gives a touch to a plane that both its elements lie behind, since leaving that plane frees them too.
template <int D>
bool ContactSet<D>::falls_behind(Touch<D>& touch, std::uint32_t plane, double tolerance, bool only_if_flush) {
  const ContactPlane<D>& front = planes[plane];
  const double rise_a = a(touch).level(front.normal) - front.level_a;
  if (rise_a > tolerance) return false;
  bool is_flush = rise_a >= -tolerance;
  if (!scene.b_is_convex()) {
    const double rise_b = b(touch).level(-front.normal) - front.level_b;
    if (rise_b > tolerance) return false;
    is_flush = is_flush || rise_b >= -tolerance;
  }
  if (only_if_flush && !is_flush) return false;
  touch.plane = plane;
  // A facet that only has an edge in a face adds no point that the face lacks.
  const bool has_only_edge = front.is_facet_face && a(touch).is_facet() && scene.a.size() == 1 &&
                             a(touch).width(front.normal) > 2 * touch.tolerance;
  touch.is_flush = is_flush && !has_only_edge;
  return true;
}

template <int D>
bool ContactSet<D>::falls_behind_any(Touch<D>& touch) {
  for (const bool only_if_flush : {true, false}) {
    for (std::uint32_t plane = 0; plane < planes.size(); ++plane) {
      if (!falls_behind(touch, plane, touch.tolerance, only_if_flush)) continue;
      if (touch.is_flush || !only_if_flush) return true;
    }
  }
  return false;
}

template class ContactSet<2>;
template class ContactSet<3>;

}  // namespace tamis::surface
