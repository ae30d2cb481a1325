#include <unordered_map>

#include "formats/scene/filter_json.hpp"
#include "formats/scene/scene_json.hpp"
#include "formats/scene/shape_json.hpp"
#include "scene/body_frame.hpp"

namespace tamis::io {
namespace {

template <int D>
SceneCollider<D> read_collider(const Json& entry, const Scheme& scheme, ShapeReader& shapes) {
  refuse_foreign_rotation<D>(entry);
  entry.allow({"id", "shape", "position", rotation_key<D>, "filter", "static", "sensor", "enabled", "body", "env",
               "one_sided", "user_data", "local"});
  SceneCollider<D> collider{.id = entry["id"].name(), .line = entry.line()};
  if (const Json shape = entry["shape"]) collider.shape = shapes.read<D>(shape);
  const Pose<D> pose = read_pose<D>(entry);
  collider.position = pose.position;
  collider.rotation = pose.rotation;
  collider.is_static = entry["static"].boolean(false);
  collider.sensor = entry["sensor"].boolean(false);
  collider.enabled = entry["enabled"].boolean(true);
  collider.filter = read_filter(entry["filter"], scheme, collider.is_static);
  collider.layers_listed = lists_layers(entry["filter"], scheme);
  if (const Json body = entry["body"]) collider.body = body.name();
  if (const Json env = entry["env"]) collider.env = static_cast<std::uint32_t>(env.integer(0, Sieve::none - 1));
  if (const Json side = entry["one_sided"]) {
    if (!side.is_list())
      side.fail(D == 2 ? "must be the direction from which it blocks, such as [0, 1]"
                       : "must be the direction from which it blocks, such as [0, 1, 0]");
    collider.one_sided = side.vec<D>();
    side.refuse(check_side(*collider.one_sided));
  }
  if (const Json data = entry["user_data"]) collider.user_data = data.whole();
  return collider;
}

/// A pose in the frame of the collider's body.
template <int D>
Pose<D> read_local_pose(const Json& entry) {
  const Json local = entry["local"];
  if (!entry["body"]) local.fail("is a pose in the frame of the collider's 'body', but it has none");
  if (entry["position"] || entry[rotation_key<D>]) local.fail("give 'local' or a pose in the world's frame, not both");
  refuse_foreign_rotation<D>(local);
  return read_pose<D>(local.allow({"position", rotation_key<D>}));
}

template <int D>
void read_collider_list(const Json& list, Scene<D>& scene, ShapeReader& shapes) {
  list.refuse(list.limits().check(&Limits::colliders, list.size()));
  std::unordered_map<std::string_view, Pose<D>> body_poses;
  for (const SceneBody<D>& body : scene.bodies) body_poses.emplace(body.name, body.pose);
  scene.colliders.reserve(list.size());
  for (const Json entry : list.items()) {
    SceneCollider<D>& collider = scene.colliders.emplace_back(read_collider<D>(entry, scene.scheme, shapes));
    if (!entry["local"]) continue;
    const auto body = body_poses.find(collider.body);
    place_on_body(collider, body == body_poses.end() ? Pose<D>{} : body->second, read_local_pose<D>(entry));
    entry["local"].refuse(check(Pose<D>{collider.position, collider.rotation}));
  }
  scene.shape_files = shapes.files();
}

template <int D>
std::vector<SceneBody<D>> read_bodies(const Json& list) {
  list.refuse(list.limits().check(&Limits::colliders, list.size()));
  std::vector<SceneBody<D>> bodies;
  for (const Json entry : list.items()) {
    refuse_foreign_rotation<D>(entry);
    entry.allow({"id", "position", rotation_key<D>});
    bodies.push_back({entry["id"].name(), read_pose<D>(entry)});
  }
  return bodies;
}

SceneName read_excluded(const Json& side, const SceneNames& names) {
  SceneName read;
  if (side.is_object()) {
    if (side.allow({"id", "body"}).size() != 1) side.fail("must have either 'id' or 'body'");
    read = side["body"] ? SceneName(side["body"].name(), SceneName::Kind::body)
                        : SceneName(side["id"].name(), SceneName::Kind::collider);
  } else {
    read = side.name();
  }
  side.blame([&] { names.parties(read); });
  return read;
}

template <class ReadSide>
auto read_pairs(const Json& list, const ReadSide& read_side) {
  using Side = decltype(read_side(list));
  std::vector<std::pair<Side, Side>> pairs;
  for (const Json entry : list.items()) {
    const std::vector<Json> sides = entry.tuple(2);
    Side first = read_side(sides[0]);
    pairs.emplace_back(std::move(first), read_side(sides[1]));
  }
  return pairs;
}

template <int D>
Scene<D> read_scene_in(const Json& root) {
  Scene<D> scene{.scheme = read_scheme(root), .file = root.source().name()};
  scene.margin = root["margin"].number(0);
  scene.manifolds = root["manifolds"].boolean(false);
  scene.recycle_distance = root["recycle_distance"].non_negative(0);
  if (scene.recycle_distance > 0 && !scene.manifolds) root["recycle_distance"].fail(R"(needs "manifolds": true)");
  scene.bodies = read_bodies<D>(root["bodies"]);
  ShapeReader shapes;
  shapes.read_named<D>(root["shapes"]);
  read_collider_list(root["colliders"], scene, shapes);

  const SceneNames names(scene);
  scene.exclude = read_pairs(root["exclude"], [&](const Json& side) { return read_excluded(side, names); });
  scene.include = read_pairs(root["include"], [&](const Json& side) { return read_known_id(side, names); });
  scene.expect = read_expectations(root["expect"], names);
  return scene;
}

}  // namespace

std::string read_known_id(const Json& value, const SceneNames& names) {
  std::string id = value.name();
  value.blame([&] { names.collider(id); });
  return id;
}

std::vector<SceneExpectation> read_expectations(const Json& table, const SceneNames& names) {
  std::vector<SceneExpectation> expectations;
  for (const Json entry : table.members()) {
    entry.blame([&] { names.collider(entry.key()); });
    expectations.push_back({.id = std::string(entry.key()), .line = entry.line()});
    for (const Json partner : entry.items()) expectations.back().partners.push_back(read_known_id(partner, names));
  }
  return expectations;
}

void read_colliders(const Json& list, Scene3& scene) {
  ShapeReader shapes;
  read_collider_list(list, scene, shapes);
}

AnyScene read_scene(const Json& root) {
  root.file({"dimensions", "dialect", "layers", "rules", "colliders", "exclude", "include", "expect", "margin",
             "manifolds", "recycle_distance", "bodies", "shapes"});
  if (root["dimensions"] && root["dimensions"].integer(2, 3) == 2) return read_scene_in<2>(root);
  return read_scene_in<3>(root);
}

AnyScene read_scene(const Source& source, const Limits& limits) {
  const JsonDocument document(source, limits);
  return read_scene(document.root());
}

}  // namespace tamis::io
