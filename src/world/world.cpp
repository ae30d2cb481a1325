// The world's interface, but for queries and snapshots. Each edit is checked whole before any of it is made.

#include "tamis/world/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "tamis/core/interrupt.hpp"
#include "world/one_sided.hpp"
#include "world/state.hpp"

namespace tamis {
namespace {

/// A batch of up to this many edits takes a small part of a second.
constexpr std::size_t edits_per_poll = 1 << 15;
/// A move takes less time than other edits, and threads share out a long batch better.
constexpr std::size_t moves_per_poll = 1 << 17;
/// Touching new memory is most of the time that adding takes, so a long batch gets it in parts.
constexpr std::size_t colliders_per_reserve = 1 << 17;

WorldOptions checked(WorldOptions options) {
  if (!(std::abs(options.margin) <= max_coordinate)) {
    fail(fmt::format("margin must be from -1e30 to 1e30, not {}", options.margin));
  }
  if (options.recycle_distance < 0 || !(options.recycle_distance <= max_coordinate)) {
    fail(fmt::format("recycle_distance must be from 0 to 1e30, not {}", options.recycle_distance));
  }
  if (options.recycle_distance > 0 && !options.manifolds) fail("recycle_distance needs the option `manifolds` too");
  return options;
}

void require_one_each(std::size_t colliders, std::size_t values, std::string_view what) {
  if (colliders != values) fail(fmt::format("there are {} colliders but {} {}", colliders, values, what));
}

template <int D>
void refuse_pose(const Pose<D>& pose, std::string_view kind, std::uint32_t index) {
  refuse(check(pose), fmt::format("{} {}", kind, index));
}

/// Short enough to be inlined into a loop over poses.
template <int D>
void require_pose(const Pose<D>& pose, std::string_view kind, std::uint32_t index) {
  if (!is_valid(pose)) refuse_pose(pose, kind, index);
}

void require_filter(const Scheme& scheme, const Filter& filter, std::uint32_t index) {
  if (const Problem problem = scheme.check(filter)) refuse(problem, fmt::format("collider {}", index));
}

template <int D>
Party party_of(const WorldState<D>& state, const typename World<D>::ColliderOrBody& side) {
  if (const Body* body = std::get_if<Body>(&side)) return Party::body(state.body_slots.require(*body));
  return Party::member(state.collider_slots.require(std::get<Collider>(side)));
}

/// Refuses a stale handle or a bad place from `begin` to `end`. Returns whether the indices ascend there.
template <int D, class Place>
[[gnu::flatten]] bool require_moves(const WorldState<D>& state, std::span<const Collider> colliders,
                                    std::span<const Place> places, std::size_t begin, std::size_t end) {
  bool ascending = true;
  for (std::size_t i = begin; i < end; ++i) {
    const std::uint32_t index = state.collider_slots.require(colliders[i]);
    require_pose(Pose<D>{places[i]}, "collider", index);
    ascending &= i == 0 || colliders[i - 1].index < index;
  }
  return ascending;
}

/// `Place` is a pose or a position.
template <int D, class Place>
void move_colliders(WorldState<D>& state, std::span<const Collider> colliders, std::span<const Place> places) {
  std::atomic<bool> may_repeat = false;
  const auto check_range = [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    if (begin > 0) poll_interrupt();
    if (!require_moves(state, colliders, places, begin, end)) may_repeat = true;
  };
  state.options.executor.parallel_for(colliders.size(), 4096, check_range);
  for (std::size_t begin = 0; begin < colliders.size(); begin += moves_per_poll) {
    if (begin > 0) poll_interrupt();
    const std::size_t count = std::min(moves_per_poll, colliders.size() - begin);
    state.move(colliders.subspan(begin, count), places.subspan(begin, count), may_repeat);
  }
}

}  // namespace

template <int D>
World<D>::World(Scheme scheme, WorldOptions options)
    : state_(std::in_place, std::move(scheme), checked(std::move(options))) {}

template <int D>
const Scheme& World<D>::scheme() const {
  return sieve().scheme();
}

template <int D>
const WorldOptions& World<D>::options() const {
  return state_->options;
}

template <int D>
void World<D>::set_options(WorldOptions options) {
  state_->set_options(checked(std::move(options)));
}

template <int D>
void World<D>::set_predicate(Predicate predicate) {
  state_->predicate = std::move(predicate);
}

template <int D>
Problem World<D>::check(const ColliderDef<D>& def) const {
  if (Problem problem = tamis::check(Pose<D>{def.position, def.rotation})) return problem;
  if (def.one_sided && !(in_range(*def.one_sided) && length_squared(*def.one_sided) > 1e-200)) {
    return "one_sided must be a direction: finite, and not zero";
  }
  if (def.body && !contains(def.body)) return fmt::format("the handle of body {} is stale", def.body.index);
  if (Problem problem = sieve().check({.env = def.env})) return problem;
  return scheme().check(def.filter);
}

template <int D>
Collider World<D>::add(const ColliderDef<D>& def) {
  refuse(check(def), "new collider");
  const Collider collider = state_->collider_slots.open();
  state_->enter(collider, def);
  return collider;
}

template <int D>
std::vector<Collider> World<D>::add(std::span<const ColliderDef<D>> defs) {
  for (std::size_t i = 0; i < defs.size(); ++i) {
    poll_interrupt(i);
    if (const Problem problem = check(defs[i])) refuse(problem, fmt::format("new collider {} of the batch", i));
  }
  std::vector<Collider> added;
  added.reserve(defs.size());
  // An interrupt would lose the handles, so it takes the batch back. The copy shares all pages.
  std::optional<World> before = defs.size() > edits_per_poll ? std::optional(*this) : std::nullopt;
  try {
    for (std::size_t i = 0; i < defs.size(); ++i) {
      if (i % colliders_per_reserve == 0) state_->reserve(size() + std::min(colliders_per_reserve, defs.size() - i));
      if (before) poll_interrupt(i);
      added.push_back(add(defs[i]));
    }
  } catch (...) {
    if (before) *this = std::move(*before);
    throw;
  }
  return added;
}

template <int D>
void World<D>::remove(Collider collider) {
  remove({&collider, 1});
}

template <int D>
void World<D>::remove(std::span<const Collider> colliders) {
  for (const Collider collider : colliders) state_->collider_slots.require(collider);
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    poll_interrupt(i);
    if (contains(colliders[i])) state_->close(colliders[i].index);  // a batch may name one twice
  }
}

template <int D>
void World<D>::set_pose(Collider collider, const Pose<D>& pose) {
  require_pose(pose, "collider", state_->collider_slots.require(collider));
  state_->move(collider.index, pose);
}

template <int D>
void World<D>::set_poses(std::span<const Collider> colliders, std::span<const Pose<D>> poses) {
  require_one_each(colliders.size(), poses.size(), "poses");
  move_colliders(*state_, colliders, poses);
}

template <int D>
void World<D>::set_position(Collider collider, const Vec<D>& position) {
  set_pose(collider, {position, local_pose(collider).rotation});
}

template <int D>
void World<D>::set_positions(std::span<const Collider> colliders, std::span<const Vec<D>> positions) {
  require_one_each(colliders.size(), positions.size(), "positions");
  move_colliders(*state_, colliders, positions);
}

template <int D>
void World<D>::set_filter(Collider collider, const Filter& filter) {
  set_filters({&collider, 1}, {&filter, 1});
}

template <int D>
void World<D>::set_filters(std::span<const Collider> colliders, std::span<const Filter> filters) {
  if (filters.size() != 1) require_one_each(colliders.size(), filters.size(), "filters");
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    poll_interrupt(i);
    require_filter(scheme(), filters[i % filters.size()], state_->collider_slots.require(colliders[i]));
  }
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    poll_interrupt(i);
    Traits traits = sieve().traits(colliders[i].index);
    traits.filter = scheme().resolve(filters[i % filters.size()], traits.is_static);
    state_->set_traits(colliders[i].index, traits);
  }
}

template <int D>
void World<D>::set_enabled(Collider collider, bool enabled) {
  set_enabled({&collider, 1}, enabled);
}

template <int D>
void World<D>::set_enabled(std::span<const Collider> colliders, bool enabled) {
  for (const Collider collider : colliders) state_->collider_slots.require(collider);
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    poll_interrupt(i);
    Traits traits = sieve().traits(colliders[i].index);
    traits.enabled = enabled;
    state_->set_traits(colliders[i].index, traits);
  }
}

template <int D>
void World<D>::set(Collider collider, const ColliderDef<D>& def) {
  const std::uint32_t index = state_->collider_slots.require(collider);
  if (const Problem problem = check(def)) refuse(problem, fmt::format("collider {}", index));
  state_->revise(index, def);
}

template <int D>
Body World<D>::add_body(const Pose<D>& pose) {
  refuse(tamis::check(pose), "new body");
  const Body body = state_->body_slots.open();
  state_->bodies.grow(state_->body_slots.size());
  state_->bodies.edit(body.index).colliders.reuse();
  set_pose(body, pose);
  return body;
}

template <int D>
void World<D>::remove(Body body) {
  remove(colliders(body));
  state_->body_slots.close(body.index);
  state_->bodies.edit(body.index) = {};
  state_->broad_phase.cache().forget_body(body.index);
}

template <int D>
void World<D>::set_pose(Body body, const Pose<D>& pose) {
  require_pose(pose, "body", state_->body_slots.require(body));
  state_->move_body(body.index, pose);
}

template <int D>
void World<D>::include(Collider a, Collider b, bool listed) {
  const std::uint32_t first = state_->collider_slots.require(a);
  state_->include(first, state_->collider_slots.require(b), listed);
}

template <int D>
void World<D>::exclude(ColliderOrBody a, ColliderOrBody b, bool listed) {
  const Party first = party_of(*state_, a);
  state_->exclude(first, party_of(*state_, b), listed);
}

template <int D>
void World<D>::update_queries() {
  state_->broad_phase.fitted(options().executor);
}

template <int D>
void World<D>::update() {
  state_->contacts.run(*state_);
}

template <int D>
bool World<D>::contains(Collider collider) const {
  return state_->collider_slots.contains(collider);
}

template <int D>
ColliderDef<D> World<D>::get(Collider collider) const {
  const WorldState<D>& state = *state_;
  const std::uint32_t index = state.collider_slots.require(collider);
  const Placed<D>& now = state.placed[index];
  const Traits traits = sieve().traits(index);
  return {.shape = now.shape,
          .position = state.local_pose(index).position,
          .rotation = state.local_pose(index).rotation,
          .filter = traits.filter,
          .is_static = traits.is_static,
          .sensor = traits.sensor,
          .enabled = traits.enabled,
          .body = traits.body ? state.body_slots.handle(*traits.body) : Body{},
          .env = traits.env,
          .user_data = now.user_data,
          .one_sided = state.one_sided(index)};
}

template <int D>
Shape<D> World<D>::shape(Collider collider) const {
  return state_->placed[state_->collider_slots.require(collider)].shape;
}

template <int D>
WorldPose<D> World<D>::pose(Collider collider) const {
  return WorldPose<D>(state_->placed[state_->collider_slots.require(collider)].pose);
}

template <int D>
Pose<D> World<D>::local_pose(Collider collider) const {
  return state_->local_pose(state_->collider_slots.require(collider));
}

template <int D>
void World<D>::set_world_pose(Collider collider, const Pose<D>& given) {
  const std::uint32_t index = state_->collider_slots.require(collider);
  require_pose(given, "collider", index);
  const Pose<D> wanted{given.position, normalized(given.rotation)};
  if (wanted == pose(collider)) return;  // there and back through the body's frame would round
  const std::uint32_t body = state_->body_of(index);
  set_pose(collider, body == Sieve::none ? wanted : to_local(state_->bodies[body].pose, wanted));
}

template <int D>
const WorldState<D>& World<D>::committed() const {
  return *state_;
}

template <int D>
std::size_t World<D>::size() const {
  return state_->collider_slots.open_count();
}

template <int D>
std::vector<Collider> World<D>::colliders() const {
  return state_->collider_slots.open_handles();
}

template <int D>
bool World<D>::contains(Body body) const {
  return state_->body_slots.contains(body);
}

template <int D>
Pose<D> World<D>::pose(Body body) const {
  return state_->bodies[state_->body_slots.require(body)].pose;
}

template <int D>
std::vector<Body> World<D>::bodies() const {
  return state_->body_slots.open_handles();
}

template <int D>
std::vector<Collider> World<D>::colliders(Body body) const {
  std::vector<Collider> found;
  for (const std::uint32_t index : *state_->bodies[state_->body_slots.require(body)].colliders) {
    found.push_back(state_->collider_slots.handle(index));
  }
  std::ranges::sort(found);
  return found;
}

template <int D>
std::span<const Contact<D>> World<D>::contacts() const {
  return state_->contacts.contacts();
}

template <int D>
std::span<const Touch> World<D>::began() const {
  return state_->contacts.events().began;
}

template <int D>
std::span<const Touch> World<D>::ended() const {
  return state_->contacts.events().ended;
}

template <int D>
ContactManifolds<D> World<D>::manifolds() const {
  return state_->contacts.manifolds();
}

template <int D>
WorldStats World<D>::stats() const {
  return state_->contacts.stats();
}

template <int D>
Verdict World<D>::decide(Collider a, Collider b) const {
  const std::uint32_t first = state_->collider_slots.require(a);
  return sieve().decide(first, state_->collider_slots.require(b));
}

template <int D>
Explanation World<D>::explain(Collider a, Collider b, std::string_view a_name, std::string_view b_name) const {
  const std::uint32_t first = state_->collider_slots.require(a);
  Explanation explanation = sieve().explain(first, state_->collider_slots.require(b), a_name, b_name);
  explain_one_sided(explanation, a_name, state_->one_sided(a.index));
  explain_one_sided(explanation, b_name, state_->one_sided(b.index));
  return explanation;
}

template <int D>
const Sieve& World<D>::sieve() const {
  return state_->sieve();
}

template class World<2>;
template class World<3>;

}  // namespace tamis
