#include <fmt/core.h>

#include "world/state.hpp"

namespace tamis {

template <int D>
WorldSnapshot<D> World<D>::snapshot() const {
  World shown = *this;
  shown.update_queries();
  const WorldState<D>& state = *shown.state_;
  WorldSnapshot<D> taken{.scheme = scheme(),
                         .margin = options().margin,
                         .max_pairs = options().max_pairs,
                         .includes = shown.sieve().includes(),
                         .excludes = shown.sieve().excludes(),
                         .contacts = state.contacts.current,
                         .began = state.contacts.began,
                         .ended = state.contacts.ended};
  for (std::uint32_t index = 0; index < state.collider_slots.size(); ++index) {
    const Collider collider = state.collider_slots.handle(index);
    taken.colliders.push_back({collider.generation});
    if (shown.contains(collider)) taken.colliders.back().content = shown.get(collider);
  }
  for (std::uint32_t index = 0; index < state.body_slots.size(); ++index) {
    const Body body = state.body_slots.handle(index);
    taken.bodies.push_back({body.generation});
    if (shown.contains(body)) taken.bodies.back().content = shown.pose(body);
  }
  return taken;
}

template <int D>
World<D> World<D>::restore(const WorldSnapshot<D>& snapshot, Executor executor) {
  World world(snapshot.scheme, {snapshot.margin, snapshot.max_pairs, std::move(executor)});
  WorldState<D>& state = *world.state_;
  state.bodies.resize(snapshot.bodies.size());
  for (std::uint32_t index = 0; index < snapshot.bodies.size(); ++index) {
    const auto& [generation, pose] = snapshot.bodies[index];
    state.body_slots.restore(generation, pose.has_value());
    if (pose) world.set_pose(state.body_slots.handle(index), *pose);
  }
  for (std::uint32_t index = 0; index < snapshot.colliders.size(); ++index) {
    const auto& [generation, def] = snapshot.colliders[index];
    state.collider_slots.restore(generation, def.has_value());
    if (!def) continue;
    if (const Problem problem = world.check(*def)) refuse(problem, fmt::format("the snapshot's collider {}", index));
    state.enter(index, *def);
  }
  for (const auto& [a, b] : snapshot.includes) state.forest.include(a, b, true);
  for (const auto& [a, b] : snapshot.excludes) state.forest.exclude(a, b, true);
  state.contacts.current = snapshot.contacts;
  state.contacts.began = snapshot.began;
  state.contacts.ended = snapshot.ended;
  world.update_queries();
  return world;
}

template WorldSnapshot<2> World<2>::snapshot() const;
template WorldSnapshot<3> World<3>::snapshot() const;
template World<2> World<2>::restore(const WorldSnapshot<2>&, Executor);
template World<3> World<3>::restore(const WorldSnapshot<3>&, Executor);

}  // namespace tamis
