// A stored system is a soft scene in which each object's id is its place by row, and beside it all that a scene lacks.

#include <charconv>

#include "formats/soft/soft_json.hpp"

namespace tamis::io {
namespace {

std::string& id_in(soft::ObjectDef& def) {
  return std::visit([](auto& held) -> std::string& { return held.id; }, def);
}

void write_handles(JsonWriter& json, std::string_view key, const soft::Snapshot::Handles& handles) {
  json.key(key)
      .begin_object(Layout::line)
      .field("indices", handles.indices)
      .field("generations", handles.generations)
      .end();
}

soft::Snapshot::Handles read_handles(const Json& value) {
  value.allow({"indices", "generations"});
  const auto read_list = [](const Json& list) {
    std::vector<std::uint32_t> numbers;
    for (const Json item : list.items()) numbers.push_back(static_cast<std::uint32_t>(item.integer(0, UINT32_MAX)));
    return numbers;
  };
  return {read_list(value["indices"]), read_list(value["generations"])};
}

/// Puts the objects, which a scene lists kind by kind, back in their order and under their own ids.
void reorder(soft::SceneDef& scene, const Json& id_list) {
  const std::vector<Json> ids = id_list.tuple(scene.objects.size());
  std::vector<soft::ObjectDef> objects(ids.size());
  std::vector<std::uint32_t> places;
  for (soft::ObjectDef& def : scene.objects) {
    std::string& id = id_in(def);
    std::uint32_t place = 0;
    std::from_chars(id.data(), id.data() + id.size(), place);
    if (place >= ids.size() || std::to_string(place) != id) id_list.fail("there is no place '" + id + "' in this list");
    id = ids[place].text();
    objects[place] = std::move(def);
    places.push_back(place);
  }
  scene.objects = std::move(objects);
  for (soft::BondDef& bond : scene.bonds) {
    for (soft::Site* site : {&bond.a, &bond.b}) site->object.index = places[site->object.index];
  }
}

}  // namespace

std::string store_soft_system(const soft::System& system) {
  soft::Snapshot snapshot = system.snapshot();
  SoftScene scene{std::move(snapshot.scene)};
  scene.def.random_state.reset();  // it stands beside the scene
  std::vector<std::string> ids;
  ids.reserve(scene.def.objects.size());
  for (soft::ObjectDef& def : scene.def.objects) ids.push_back(std::exchange(id_in(def), std::to_string(ids.size())));

  OutputText output;
  JsonWriter json(output);
  json.begin_file();
  write_soft_scene(json.key("soft_system"), scene);
  json.field("ids", ids);
  write_handles(json, "object_handles", snapshot.objects);
  write_handles(json, "bond_handles", snapshot.bonds);
  json.field("skin", snapshot.skin)
      .field("max_pairs", snapshot.max_pairs)
      .field("random_state", snapshot.random_state)
      .end();
  return std::move(output.text);
}

soft::System restore_soft_system(std::string stored, Executor executor) {
  // It was all in memory once, so only its nesting needs a limit.
  const Limits limits{.file_bytes = UINT64_MAX, .values = UINT32_MAX, .colliders = UINT64_MAX, .triangles = UINT64_MAX};
  const Source source = Source::from_text(std::move(stored), "<stored soft system>");
  const JsonDocument document(source, limits);
  const Json root = document.root().file(
      {"soft_system", "ids", "object_handles", "bond_handles", "skin", "max_pairs", "random_state"});
  soft::Snapshot snapshot{.scene = read_soft_scene(root["soft_system"].required()).def,
                          .objects = read_handles(root["object_handles"]),
                          .bonds = read_handles(root["bond_handles"]),
                          .skin = root["skin"].maybe(&Json::non_negative),
                          .max_pairs = static_cast<std::size_t>(root["max_pairs"].whole()),
                          .random_state = root["random_state"].whole()};
  reorder(snapshot.scene, root["ids"]);
  return root.blame([&] { return soft::System::restore(snapshot, std::move(executor)); });
}

}  // namespace tamis::io
