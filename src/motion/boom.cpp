#include "tamis/motion/boom.hpp"

#include <fmt/core.h>

#include "motion/surroundings.hpp"

namespace tamis {
namespace {

/// The first thing that a ball meets. A wide ball often starts in the floor or in a wall beside its target; it is
/// leaving those, so they do not count.
template <int D>
std::optional<Found<SweepHit<D>>> first_met(const World<D>& world, const Shape<D>& shape, const Vec<D>& target,
                                            const Vec<D>& arm, QueryFilter filter) {
  std::vector<Collider> ignored(filter.ignore_colliders.begin(), filter.ignore_colliders.end());
  while (true) {
    const auto hit = world.sweep(shape, Pose<D>{target}, arm, 1, filter);
    const bool leaving = hit && hit->depth > 0 && hit->depth < shape.radius() && dot(hit->normal, arm) >= 0 &&
                         world.contains(hit->collider) && is_convex(world.shape(hit->collider));
    if (!leaving) return hit;
    ignored.push_back(hit->collider);
    filter.ignore_colliders = ignored;
  }
}

}  // namespace

template <int D>
Boom<D>::Boom(double radius, double margin) : margin_(margin) {
  if (!in_range(Vec2{radius, margin}) || radius < 0 || margin < 0) {
    fail(fmt::format("a boom's radius and margin must be finite, 0 or more, but are {} and {}", radius, margin));
  }
  ball_ = ball<D>(radius);
}

template <int D>
CameraPlace<D> Boom<D>::place(const World<D>& world, const Vec<D>& target, const Vec<D>& wanted,
                              const QueryFilter& filter) const {
  if (!in_range(target) || !in_range(wanted)) fail("a camera's target and wanted position must be finite");
  const Vec<D> arm = wanted - target;
  const auto stop_short_of = [&](const auto& hit) -> CameraPlace<D> {
    if (!hit) return {wanted};
    // The margin is measured from the surface, so a slanting arm backs off further.
    const double closing = -dot(hit->normal, arm);
    const double t = closing > 0 ? std::max(0.0, hit->t - margin_ / closing) : hit->t;
    return {target + arm * t, hit->collider, hit->user_data};
  };
  if (length_squared(arm) == 0) return {wanted};
  if (ball_.radius() == 0) return stop_short_of(world.cast_ray({target, arm, 1}, filter));
  return stop_short_of(first_met(world, ball_, target, arm, filter));
}

template class Boom<2>;
template class Boom<3>;

}  // namespace tamis
