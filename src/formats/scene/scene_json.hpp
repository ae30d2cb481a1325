#pragma once

#include "files/json/reader.hpp"
#include "scene/names.hpp"
#include "tamis/io/json_writer.hpp"

namespace tamis::io {

/// Of a collider's "one_sided". A world checks the same, but not every command makes one.
template <int D>
Problem check_side(const Vec<D>& side) {
  if (in_range(side) && length_squared(side) > 1e-200) return {};
  return "one_sided must be a direction: finite, and not zero";
}

AnyScene read_scene(const Json& root);
/// Fills a scene's colliders and shape files from a list, under its scheme and on its bodies.
void read_colliders(const Json& list, Scene3& scene);
std::string read_known_id(const Json& value, const SceneNames& names);
std::vector<SceneExpectation> read_expectations(const Json& table, const SceneNames& names);

/// The keys "colliders", "exclude" and "include". Mesh files are named relative to `folder`.
void write_colliders(JsonWriter& json, const Scene3& scene, const Scheme& scheme, const std::string& folder);
/// The key "expect", unless there are none.
void write_expectations(JsonWriter& json, const std::vector<SceneExpectation>& expectations);

}  // namespace tamis::io
