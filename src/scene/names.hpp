#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tamis/io/scene.hpp"

namespace tamis::io {

/// Numbers a scene's ids and bodies. It borrows their text.
class SceneNames {
 public:
  /// Refuses an empty or repeated id, and the same of a listed body.
  template <int D>
  explicit SceneNames(const Scene<D>& scene);

  /// An unknown id is an error.
  std::uint32_t collider(std::string_view id) const;
  /// What a side of an `exclude` entry stands for: a collider, a body or both. An unknown name is an error.
  std::vector<Party> parties(const SceneName& side) const;
  /// Nothing for a name that is no body's.
  std::optional<std::uint32_t> body(std::string_view name) const;
  /// Those listed, and then the others in order of first mention. This numbers them.
  const std::vector<std::string_view>& bodies() const { return bodies_; }

 private:
  std::vector<std::string_view> ids_, bodies_;
  std::unordered_map<std::string_view, std::uint32_t> id_numbers_, body_numbers_;
};

/// In the world's frame. It is the origin for a body that the scene does not list, and for no body.
template <int D>
Pose<D> body_pose(const Scene<D>& scene, const SceneNames& names, std::string_view body) {
  const auto number = names.body(body);
  return number && *number < scene.bodies.size() ? scene.bodies[*number].pose : Pose<D>{};
}

/// Calls `visit` with the two sides of each pair that the scene's `exclude` entries stand for.
template <int D, class Visit>
void for_each_exclusion(const Scene<D>& scene, const SceneNames& names, const Visit& visit) {
  for (const auto& [a, b] : scene.exclude) {
    for (const Party first : names.parties(a)) {
      for (const Party second : names.parties(b)) visit(first, second);
    }
  }
}

/// What a collider or body without a name is called: "#7", after the one number that stands for its handle.
template <class Tag>
std::string handle_name(Handle<Tag> handle) {
  return "#" + (handle ? std::to_string(std::uint64_t{handle.generation} << 32 | handle.index) : "-1");
}

/// `scene.json:4: colliders["hero"]`, for messages.
template <int D>
std::string place_of(const Scene<D>& scene, const SceneCollider<D>& collider);

}  // namespace tamis::io
