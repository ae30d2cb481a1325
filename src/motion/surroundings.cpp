#include "motion/surroundings.hpp"

namespace tamis {

template <int D>
Surroundings<D>::Surroundings(const Mover<D>& mover, Neighbourhood<D>& nearby, Gather gather, double padding,
                              std::span<const Obstacle<D>> extra)
    : mover_(mover),
      nearby_(nearby),
      gather_(gather),
      extra_(extra),
      padding_(padding),
      skin_(skin_in_radii * mover.def_.radius),
      half_spine_(mover.def_.up * (mover.def_.height / 2 - mover.def_.radius)),
      half_extents_(abs(half_spine_) + Vec<D>::all(mover.def_.radius)) {
  // One long move leaves a large box behind, which the short ones after it should not pay for.
  if (nearby.obstacles.size() > 32 && max_component(nearby.box.size()) > 8 * padding) nearby.forget();
}

/// Proves a miss by a separating plane, for the shapes that most walls and floors have, at a fraction of a sweep's
/// cost.
template <int D>
bool Surroundings<D>::stays_clear(const Obstacle<D>& obstacle, const Vec<D>& from, const Vec<D>& travel) const {
  const Pose<D>& pose = obstacle.pose;
  const ShapeType type = obstacle.shape->type();
  Vec<D> normal;
  double centre_gap = 0;
  if (type == ShapeType::halfspace) {
    normal = pose.rotation * obstacle.shape->normal();
    centre_gap = dot(normal, from - pose.position);
  } else if (type == ShapeType::box) {
    const Vec<D> local = to_local(pose, from);
    const Vec<D> half = obstacle.shape->half_extents();
    const Vec<D> away = local - min(max(local, -half), half);
    centre_gap = length(away);
    if (centre_gap == 0) return false;
    normal = pose.rotation * (away * (1 / centre_gap));
  } else {
    return false;
  }
  return centre_gap - reach(normal) + std::min(0.0, dot(normal, travel)) >= -skin_ / 4;
}

template <int D>
template <class Visit>
void Surroundings<D>::for_each_in_the_way(const Vec<D>& from, const Vec<D>& travel, const Visit& visit) {
  const Vec<D> to = from + travel;
  const Aabb<D> swept{min(from, to) - half_extents_, max(from, to) + half_extents_};
  if (!contains(nearby_.box, swept)) {
    nearby_.obstacles.clear();
    nearby_.box = inflated(swept, padding_);
    gather_(nearby_.box, nearby_.obstacles);
  }
  for (const std::span<const Obstacle<D>> list : {extra_, std::span<const Obstacle<D>>(nearby_.obstacles)}) {
    for (const Obstacle<D>& obstacle : list) {
      if (overlaps(obstacle.bounds, swept) && !stays_clear(obstacle, from, travel)) visit(obstacle);
    }
  }
}

template <int D>
std::optional<ObstacleHit<D>> Surroundings<D>::sweep(const Vec<D>& from, const Vec<D>& travel) {
  std::optional<ObstacleHit<D>> first;
  for_each_in_the_way(from, travel, [&](const Obstacle<D>& obstacle) {
    const auto hit = tamis::sweep(mover_.core_, Pose<D>{from}, travel, 1.0, *obstacle.shape, obstacle.pose);
    if (hit && (!first || hit->t < first->t)) first = ObstacleHit<D>{*hit, obstacle};
  });
  return first;
}

template <int D>
std::optional<ObstacleHit<D>> Surroundings<D>::deepest_overlap(const Vec<D>& position) {
  std::optional<ObstacleHit<D>> deepest;
  for_each_in_the_way(position, {}, [&](const Obstacle<D>& obstacle) {
    const auto touch = contact(*obstacle.shape, obstacle.pose, mover_.shape_, Pose<D>{position});
    if (touch && -touch->distance > (deepest ? deepest->depth : skin_ / 2)) {
      deepest = ObstacleHit<D>{{.point = touch->point_a, .normal = touch->normal, .depth = -touch->distance}, obstacle};
    }
  });
  return deepest;
}

template class Surroundings<2>;
template class Surroundings<3>;

}  // namespace tamis
