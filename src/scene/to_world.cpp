#include "scene/body_frame.hpp"
#include "scene/names.hpp"
#include "tamis/core/interrupt.hpp"
#include "tamis/io/named_world.hpp"

namespace tamis::io {
namespace {

template <int D>
bool is_in_world(const SceneWorld<D>& made, Party party) {
  return party.is_body || made.colliders[party.id];
}

template <int D>
void add_listed_pairs(SceneWorld<D>& made, const Scene<D>& scene, const SceneNames& names) {
  const auto handle = [&](Party party) -> typename World<D>::ColliderOrBody {
    if (party.is_body) return made.bodies[party.id].second;
    return made.colliders[party.id];
  };
  for_each_exclusion(scene, names, [&](Party a, Party b) {
    if (is_in_world(made, a) && is_in_world(made, b)) made.world.exclude(handle(a), handle(b));
  });
  for (const auto& [a, b] : scene.include) {
    const Collider first = made.colliders[names.collider(a)];
    const Collider second = made.colliders[names.collider(b)];
    if (first && second) made.world.include(first, second);
  }
}

/// The collider's body, and its pose in that body's frame.
template <int D>
std::pair<Body, Pose<D>> attachment_of(const SceneWorld<D>& made, const SceneNames& names,
                                       const SceneCollider<D>& collider) {
  const auto number = names.body(collider.body);
  if (!number) return {Body{}, Pose<D>{collider.position, collider.rotation}};
  const Body body = made.bodies[*number].second;
  return {body, local_pose(collider, made.world.pose(body))};
}

template <int D>
SceneWorld<D> build_world(const Scene<D>& scene, const SceneNames& names, WorldOptions options, bool stated_user_data) {
  SceneWorld<D> made{World<D>(scene.scheme, std::move(options)), {}, {}};
  for (const std::string_view body : names.bodies()) {
    made.bodies.emplace_back(body, made.world.add_body(body_pose(scene, names, body)));
  }

  made.colliders.resize(scene.colliders.size());
  for (std::size_t i = 0; i < scene.colliders.size(); ++i) {
    poll_interrupt();
    const SceneCollider<D>& collider = scene.colliders[i];
    if (!collider.shape) continue;
    const auto [body, pose] = attachment_of(made, names, collider);
    try {
      made.colliders[i] = made.world.add({.shape = *collider.shape,
                                          .position = pose.position,
                                          .rotation = pose.rotation,
                                          .filter = collider.filter,
                                          .is_static = collider.is_static,
                                          .sensor = collider.sensor,
                                          .enabled = collider.enabled,
                                          .body = body,
                                          .env = collider.env,
                                          .user_data = stated_user_data ? collider.user_data.value_or(i) : i,
                                          .one_sided = collider.one_sided});
    } catch (const Error& error) {
      throw error.within(place_of(scene, collider));
    }
  }
  add_listed_pairs(made, scene, names);
  return made;
}

template <int D>
SceneRemainder<D> remainder_of(const Scene<D>& scene, const SceneNames& names, const SceneWorld<D>& made) {
  SceneRemainder<D> rest{.expect = scene.expect};
  for (std::uint32_t i = 0; i < scene.colliders.size(); ++i) {
    if (made.colliders[i]) {
      if (scene.colliders[i].layers_listed) rest.layers_listed.push_back(made.colliders[i]);
      continue;
    }
    SceneCollider<D> collider = scene.colliders[i];
    const auto [body, pose] = attachment_of(made, names, collider);
    place_on_body(collider, {}, pose);
    rest.shapeless.push_back({i, body, std::move(collider)});
  }
  const auto exact_name = [&](Party party) {
    return party.is_body ? SceneName(made.bodies[party.id].first, SceneName::Kind::body)
                         : SceneName(scene.colliders[party.id].id, SceneName::Kind::collider);
  };
  for_each_exclusion(scene, names, [&](Party a, Party b) {
    if (!is_in_world(made, a) || !is_in_world(made, b)) rest.exclude.emplace_back(exact_name(a), exact_name(b));
  });
  for (const auto& [a, b] : scene.include) {
    if (!made.colliders[names.collider(a)] || !made.colliders[names.collider(b)]) rest.include.emplace_back(a, b);
  }
  return rest;
}

}  // namespace

template <int D>
SceneWorld<D> to_world(const Scene<D>& scene, WorldOptions options) {
  return build_world(scene, SceneNames(scene), std::move(options), false);
}

template <int D>
NamedWorld<D> to_named_world(const Scene<D>& scene, WorldOptions options) {
  const SceneNames names(scene);
  SceneWorld<D> made = build_world(scene, names, std::move(options), true);
  NameTable<Collider> ids;
  for (std::size_t i = 0; i < scene.colliders.size(); ++i) {
    poll_interrupt();
    if (made.colliders[i]) ids.add(made.colliders[i], scene.colliders[i].id);
  }
  NameTable<Body> body_names;
  for (const auto& [name, body] : made.bodies) body_names.add(body, name);
  SceneRemainder<D> rest = remainder_of(scene, names, made);
  return NamedWorld<D>(std::move(made.world), std::move(ids), std::move(body_names), std::move(rest));
}

template SceneWorld<2> to_world(const Scene2&, WorldOptions);
template SceneWorld<3> to_world(const Scene3&, WorldOptions);
template NamedWorld<2> to_named_world(const Scene2&, WorldOptions);
template NamedWorld<3> to_named_world(const Scene3&, WorldOptions);

}  // namespace tamis::io
