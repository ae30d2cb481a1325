#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "world/query_gate.hpp"

namespace tamis {
namespace {

using Kind = spatial::Search::Kind;

template <int D>
spatial::Search search_from(Kind kind, const Aabb<D>& box, double limit = 0, const Vec<D>& direction = {}) {
  spatial::Search search{.kind = kind, .limit = limit};
  for (int axis = 0; axis < D; ++axis) {
    search.lo[axis] = box.lo[axis];
    search.hi[axis] = box.hi[axis];
    search.direction[axis] = direction[axis];
  }
  return search;
}

void require_reach(double reach, std::string_view what) {
  if (!(reach >= 0)) fail(fmt::format("{} must be 0 or more, not {}", what, reach));
}

template <int D>
spatial::Search sweep_search(const Aabb<D>& box, const Vec<D>& direction, double max_t) {
  if (!in_range(direction)) fail("a cast's direction must be finite");
  require_reach(max_t, "a cast's max_t");
  return search_from(Kind::sweep, box, max_t, direction);
}

template <int D>
spatial::Search ray_search(const Ray<D>& ray) {
  if (!in_range(ray.origin)) fail("a ray's origin must be finite");
  return sweep_search<D>({ray.origin, ray.origin}, ray.direction, ray.max_t);
}

template <int D>
Aabb<D> query_bounds(const Shape<D>& shape, const Pose<D>& pose) {
  if (!is_valid(pose)) refuse(check(pose), "the query's pose");
  return shape.bounds(pose);
}

template <int D, class Answer>
Found<Answer> found_on(const WorldState<D>& world, std::uint32_t index, const Answer& answer) {
  return {answer, world.collider_slots.handle(index), world.placed[index].user_data};
}

/// The answer with the least `measure`. `ask(placed)` gives one collider's, if it has one.
template <class Answer, int D, class Ask>
std::optional<Found<Answer>> least(const WorldState<D>& world, const QueryGate<D>& gate, const spatial::Search& search,
                                   double Answer::* measure, const Ask& ask) {
  std::optional<Found<Answer>> best;
  gate.search(search, [&](std::uint32_t index, double& limit) {
    const std::optional<Answer> answer = ask(world.placed[index]);
    if (!answer) return;
    const double value = (*answer).*measure;
    if (best && std::tie((*best).*measure, best->collider.index) < std::tie(value, index)) return;
    best = found_on(world, index, *answer);
    limit = std::clamp(value, 0.0, limit);
  });
  return best;
}

template <class Answer, int D, class Ask>
std::vector<Found<Answer>> every(const WorldState<D>& world, const QueryGate<D>& gate, const spatial::Search& search,
                                 const Ask& ask) {
  std::vector<Found<Answer>> found;
  gate.search(search, [&](std::uint32_t index, double /*limit*/) {
    if (const std::optional<Answer> answer = ask(world.placed[index])) found.push_back(found_on(world, index, *answer));
  });
  std::ranges::sort(found, {}, &Found<Answer>::collider);
  return found;
}

template <int D>
auto ask_ray(const Ray<D>& ray) {
  return [&ray](const Placed<D>& target) { return cast_ray(target.shape, target.pose, ray); };
}

template <int D>
auto ask_contact(const Shape<D>& shape, const Pose<D>& pose, double margin) {
  return [&shape, &pose, margin](const Placed<D>& target) {
    return contact(shape, pose, target.shape, target.pose, margin);
  };
}

}  // namespace

template <int D>
std::optional<Found<RayHit<D>>> World<D>::cast_ray(const Ray<D>& ray, const QueryFilter& filter) const {
  return least(*state_, QueryGate(*state_, filter), ray_search(ray), &RayHit<D>::t, ask_ray(ray));
}

template <int D>
bool World<D>::cast_ray_any(const Ray<D>& ray, const QueryFilter& filter) const {
  bool hit = false;
  QueryGate(*state_, filter).search(ray_search(ray), [&](std::uint32_t index, double& limit) {
    hit = ask_ray(ray)(state_->placed[index]).has_value();
    if (hit) limit = -1;
  });
  return hit;
}

template <int D>
std::vector<Found<RayHit<D>>> World<D>::cast_ray_all(const Ray<D>& ray, const QueryFilter& filter) const {
  auto hits = every<RayHit<D>>(*state_, QueryGate(*state_, filter), ray_search(ray), ask_ray(ray));
  std::ranges::stable_sort(hits, {}, &RayHit<D>::t);
  return hits;
}

template <int D>
void World<D>::cast_rays(std::span<const Ray<D>> rays, std::span<std::optional<Found<RayHit<D>>>> hits,
                         const QueryFilter& filter) const {
  if (rays.size() != hits.size()) fail(fmt::format("there are {} rays but room for {} hits", rays.size(), hits.size()));
  const QueryGate gate(*state_, filter);
  options().executor.parallel_for(rays.size(), 256, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t i = begin; i < end; ++i) {
      hits[i] = least(*state_, gate, ray_search(rays[i]), &RayHit<D>::t, ask_ray(rays[i]));
    }
  });
}

template <int D>
std::optional<Found<SweepHit<D>>> World<D>::sweep(const Shape<D>& shape, const Pose<D>& pose, const Vec<D>& direction,
                                                  double max_t, const QueryFilter& filter) const {
  const auto ask = [&](const Placed<D>& target) {
    return tamis::sweep(shape, pose, direction, max_t, target.shape, target.pose);
  };
  return least(*state_, QueryGate(*state_, filter), sweep_search(query_bounds(shape, pose), direction, max_t),
               &SweepHit<D>::t, ask);
}

template <int D>
std::vector<Found<Separation<D>>> World<D>::overlapping(const Shape<D>& shape, const Pose<D>& pose, double margin,
                                                        const QueryFilter& filter) const {
  require_reach(margin, "a query's margin");
  const spatial::Search search = search_from(Kind::overlap, inflated(query_bounds(shape, pose), margin * (1 + 1e-12)));
  return every<Separation<D>>(*state_, QueryGate(*state_, filter), search, ask_contact(shape, pose, margin));
}

template <int D>
std::vector<Found<Separation<D>>> World<D>::containing(const Vec<D>& point, const QueryFilter& filter) const {
  return overlapping({}, {point}, 0, filter);
}

template <int D>
std::optional<Found<Separation<D>>> World<D>::nearest(const Shape<D>& shape, const Pose<D>& pose, double max_distance,
                                                      const QueryFilter& filter) const {
  require_reach(max_distance, "a query's max_distance");
  return least(*state_, QueryGate(*state_, filter), search_from(Kind::nearest, query_bounds(shape, pose), max_distance),
               &Separation<D>::distance, ask_contact(shape, pose, max_distance));
}

template <int D>
void World<D>::in_box(const Aabb<D>& box, std::vector<Collider>& found, const QueryFilter& filter) const {
  if (is_empty(box)) fail("a query's box has a NaN, or a low side above its high side");
  const WorldState<D>& world = *state_;
  const QueryGate gate(world, filter);
  found.clear();
  gate.search(search_from(Kind::overlap, box), [&](std::uint32_t index, double /*limit*/) {
    const Placed<D>& target = world.placed[index];
    if (overlaps(box, world.padding == 0 ? world.boxes[index] : target.shape.bounds(target.pose))) {
      found.push_back(world.collider_slots.handle(index));
    }
  });
  std::ranges::sort(found);
}

template <int D>
Separation<D> World<D>::distance(Collider a, Collider b) const {
  const Placed<D>& first = state_->placed[state_->collider_slots.require(a)];
  const Placed<D>& second = state_->placed[state_->collider_slots.require(b)];
  return tamis::distance(first.shape, first.pose, second.shape, second.pose);
}

#define TAMIS_WORLD_QUERIES(D)                                                                                       \
  template std::optional<Found<RayHit<D>>> World<D>::cast_ray(const Ray<D>&, const QueryFilter&) const;              \
  template bool World<D>::cast_ray_any(const Ray<D>&, const QueryFilter&) const;                                     \
  template std::vector<Found<RayHit<D>>> World<D>::cast_ray_all(const Ray<D>&, const QueryFilter&) const;            \
  template void World<D>::cast_rays(std::span<const Ray<D>>, std::span<std::optional<Found<RayHit<D>>>>,             \
                                    const QueryFilter&) const;                                                       \
  template std::optional<Found<SweepHit<D>>> World<D>::sweep(const Shape<D>&, const Pose<D>&, const Vec<D>&, double, \
                                                             const QueryFilter&) const;                              \
  template std::vector<Found<Separation<D>>> World<D>::overlapping(const Shape<D>&, const Pose<D>&, double,          \
                                                                   const QueryFilter&) const;                        \
  template std::vector<Found<Separation<D>>> World<D>::containing(const Vec<D>&, const QueryFilter&) const;          \
  template std::optional<Found<Separation<D>>> World<D>::nearest(const Shape<D>&, const Pose<D>&, double,            \
                                                                 const QueryFilter&) const;                          \
  template void World<D>::in_box(const Aabb<D>&, std::vector<Collider>&, const QueryFilter&) const;                  \
  template Separation<D> World<D>::distance(Collider, Collider) const;

TAMIS_WORLD_QUERIES(2)
TAMIS_WORLD_QUERIES(3)

}  // namespace tamis
