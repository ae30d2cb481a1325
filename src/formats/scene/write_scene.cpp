#include "files/files.hpp"
#include "formats/scene/filter_json.hpp"
#include "formats/scene/scene_json.hpp"
#include "formats/scene/shape_json.hpp"
#include "scene/body_frame.hpp"

namespace tamis::io {
namespace {

template <int D>
void write_collider(JsonWriter& json, const SceneCollider<D>& collider, const Pose<D>& body, const Scheme& scheme,
                    const ShapeWriter& shapes) {
  json.begin_object(Layout::line).field("id", collider.id);
  if (collider.shape) shapes.write(json.key("shape"), *collider.shape);
  if (!collider.body.empty() && has_local_pose(collider, body)) {
    write_pose(json.key("local").begin_object(), *collider.local);
    json.end();
  } else {
    write_pose(json, Pose<D>{collider.position, collider.rotation});
  }
  write_filter(json, collider.filter, scheme, collider.layers_listed);
  json.field("static", collider.is_static, false).field("sensor", collider.sensor, false);
  json.field("enabled", collider.enabled, true).field("body", collider.body, "");
  json.field("env", collider.env, std::nullopt).field("one_sided", collider.one_sided, std::nullopt);
  json.field("user_data", collider.user_data, std::nullopt).end();
}

void write_side(JsonWriter& json, const SceneName& side) {
  if (side.kind == SceneName::Kind::either) {
    json.value(side.name);
  } else {
    json.begin_object().field(side.kind == SceneName::Kind::body ? "body" : "id", side.name).end();
  }
}

template <class Side>
void write_name_pairs(JsonWriter& json, std::string_view key, const std::vector<std::pair<Side, Side>>& pairs) {
  if (pairs.empty()) return;
  json.key(key).begin_list();
  for (const auto& [a, b] : pairs) {
    write_side(json.begin_list(Layout::line), a);
    write_side(json, b);
    json.end();
  }
  json.end();
}

template <int D>
void write_bodies(JsonWriter& json, const std::vector<SceneBody<D>>& bodies) {
  if (bodies.empty()) return;
  json.key("bodies").begin_list();
  for (const SceneBody<D>& body : bodies) {
    if (!is_valid(body.pose)) refuse(check(body.pose), "bodies[\"" + body.name + "\"]");
    write_pose(json.begin_object(Layout::line).field("id", body.name), body.pose);
    json.end();
  }
  json.end();
}

template <int D>
void write_collider_lists(JsonWriter& json, const Scene<D>& scene, const Scheme& scheme, const ShapeWriter& shapes) {
  const SceneNames names(scene);
  json.key("colliders").begin_list();
  for (const SceneCollider<D>& collider : scene.colliders) {
    const Pose<D> pose{collider.position, collider.rotation};
    if (!is_valid(pose)) refuse(check(pose), place_of(scene, collider));
    if (collider.one_sided) refuse(check_side(*collider.one_sided), place_of(scene, collider));
    write_collider(json, collider, body_pose(scene, names, collider.body), scheme, shapes);
  }
  json.end();
  write_name_pairs(json, "exclude", scene.exclude);
  write_name_pairs(json, "include", scene.include);
}

template <int D>
void write_scene_to(Output& output, const Scene<D>& scene, const std::string& folder) {
  // A file that could not be read back is never written.
  to_setup(scene);
  const World<D> takes_the_options(scene.scheme, world_options(scene));
  JsonWriter json(output);
  json.begin_file().field("dimensions", D);
  write_scheme(json, scene.scheme);
  json.field("margin", scene.margin, 0.0).field("manifolds", scene.manifolds, false);
  json.field("recycle_distance", scene.recycle_distance, 0.0);
  ShapeWriter shapes(scene.shape_files, folder);
  shapes.write_named(json, scene.colliders);
  write_bodies(json, scene.bodies);
  write_collider_lists(json, scene, scene.scheme, shapes);
  write_expectations(json, scene.expect);
  json.end();
}

}  // namespace

void write_expectations(JsonWriter& json, const std::vector<SceneExpectation>& expectations) {
  if (expectations.empty()) return;
  json.key("expect").begin_object();
  for (const SceneExpectation& expectation : expectations) json.field(expectation.id, expectation.partners);
  json.end();
}

void write_colliders(JsonWriter& json, const Scene3& scene, const Scheme& scheme, const std::string& folder) {
  write_collider_lists(json, scene, scheme, ShapeWriter(scene.shape_files, folder));
}

template <int D>
void write_scene(const Scene<D>& scene, const std::string& path) {
  require_json_extension(path);
  OutputFile file(path);
  write_scene_to(file, scene, to_utf8(to_path(path).parent_path()));
  file.commit();
}

template <int D>
std::string scene_text(const Scene<D>& scene, const std::string& folder) {
  OutputText output;
  write_scene_to(output, scene, folder);
  return std::move(output.text);
}

template void write_scene(const Scene2&, const std::string&);
template void write_scene(const Scene3&, const std::string&);
template std::string scene_text(const Scene2&, const std::string&);
template std::string scene_text(const Scene3&, const std::string&);

}  // namespace tamis::io
