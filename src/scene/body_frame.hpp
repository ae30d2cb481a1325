#pragma once

// A scene's collider between the world's frame and its body's.

#include "tamis/io/scene.hpp"
#include "world/state.hpp"

namespace tamis::io {

template <int D>
void place_on_body(SceneCollider<D>& collider, const Pose<D>& body, const Pose<D>& local) {
  const bool frames_differ = body != Pose<D>{};
  const Pose<D> pose = frames_differ ? on_body(body, local) : local;
  collider.position = pose.position;
  collider.rotation = pose.rotation;
  collider.local = frames_differ ? std::optional(local) : std::nullopt;
}

/// Whether the collider has a `local` that still leads to its pose.
template <int D>
bool has_local_pose(const SceneCollider<D>& collider, const Pose<D>& body) {
  return collider.local && on_body(body, *collider.local) == Pose<D>{collider.position, collider.rotation};
}

template <int D>
Pose<D> local_pose(const SceneCollider<D>& collider, const Pose<D>& body) {
  if (has_local_pose(collider, body)) return *collider.local;
  const Pose<D> pose{collider.position, collider.rotation};
  if (body == Pose<D>{} || !is_valid(pose)) return pose;
  return to_local(Pose<D>{body.position, normalized(body.rotation)}, pose);
}

}  // namespace tamis::io
