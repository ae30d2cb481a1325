#include <fmt/core.h>

#include <set>

#include "files/files.hpp"
#include "formats/scene/filter_json.hpp"
#include "formats/scene/scene_json.hpp"
#include "formats/soft/soft_json.hpp"

namespace tamis::io {
namespace {

bool has_listed_layers(const SoftScene& scene, std::size_t object) {
  return object < scene.origins.size() && scene.origins[object].layers_listed;
}

/// The types whose filter stood in the file as a list of layers.
std::set<std::string> types_with_listed_layers(const SoftScene& scene) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < scene.def.objects.size(); ++i) {
    std::visit(
        [&](const auto& def) {
          if constexpr (requires { def.type; }) {
            if (!def.filter.dialect() && has_listed_layers(scene, i)) names.insert(def.type);
          }
        },
        scene.def.objects[i]);
  }
  return names;
}

void write_types(JsonWriter& json, const SoftScene& scene) {
  if (!scene.def.types.empty()) {
    const std::set<std::string> listed = types_with_listed_layers(scene);
    json.key("types").begin_object();
    for (const auto& [name, material] : scene.def.types) {
      json.key(name).begin_object(Layout::line).field("radius", material.radius).field("stiffness", material.stiffness);
      json.field("stretch", material.stretch, 0)
          .field("bend", material.bend, 0)
          .field("rigidity", material.rigidity, 0);
      write_filter(json, material.filter, scene.def.scheme, listed.contains(name));
      json.end();
    }
    json.end();
  }
  if (!scene.def.link_types.empty()) {
    json.key("link_types").begin_object();
    for (const auto& [name, link] : scene.def.link_types) {
      json.key(name).begin_object(Layout::line).field("no_collide", link.no_collide);
      json.field("stiffness", link.stiffness, 0).field("length", link.length, std::nullopt).end();
    }
    json.end();
  }
}

/// The lists come in the order of their first objects, so a scene that was read keeps its order.
void write_objects(JsonWriter& json, const SoftScene& scene, const std::vector<std::string>& ids) {
  const std::vector<soft::ObjectDef>& objects = scene.def.objects;
  std::array<bool, soft_lists.size()> written{};
  for (std::size_t first = 0; first < objects.size(); ++first) {
    const std::size_t kind = objects[first].index();
    if (kind >= written.size() || std::exchange(written[kind], true)) continue;
    json.key(soft_lists[kind]).begin_list();
    for (std::size_t i = first; i < objects.size(); ++i) {
      if (objects[i].index() != kind) continue;
      json.begin_object(Layout::line).field("id", ids[i]);
      std::visit(
          [&](const auto& def) { write_filter(json, def.filter, scene.def.scheme, has_listed_layers(scene, i)); },
          objects[i]);
      write_soft_object(json, objects[i], scene.def.periodic.has_value());
      json.end();
    }
    json.end();
  }
  // One list marks the file as a soft scene.
  if (std::ranges::find(written, true) == written.end()) json.key(soft_lists[0]).begin_list().end();
}

void write_rigid_colliders(JsonWriter& json, const SoftScene& scene, const std::vector<std::string>& ids,
                           const std::string& folder) {
  Scene3 rigid = scene.rigid;
  rigid.colliders.clear();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const auto* def = std::get_if<soft::RigidDef>(&scene.def.objects[i]))
      rigid.colliders.push_back(collider_of(scene, *def, ids[i]));
  }
  std::vector<std::string_view> inert;
  for (const SceneCollider<3>& collider : scene.rigid.colliders) {
    rigid.colliders.push_back(collider);
    if (could_repel(collider)) inert.push_back(collider.id);
  }
  if (!rigid.colliders.empty()) write_colliders(json, rigid, scene.def.scheme, folder);
  if (!inert.empty()) json.field("inert", inert);
}

void write_site(JsonWriter& json, const soft::Site& site, const std::vector<std::string>& ids) {
  if (site.segment) json.begin_list();
  json.value(ids[site.object.index]);
  if (!site.segment) return;
  json.value(*site.segment);
  if (site.along != soft::Site().along) json.value(site.along);
  json.end();
}

void write_bonds(JsonWriter& json, const SoftScene& scene, const std::vector<std::string>& ids) {
  // The reader makes these again from "exclude".
  const auto implied = excluded_from_colliders(scene);
  std::vector<soft::BondDef> bonds = scene.def.bonds;
  std::erase_if(bonds, [&](const soft::BondDef& bond) {
    return implied.contains({bond.a.object.index, bond.b.object.index}) &&
           bond == soft::BondDef{.a = {bond.a.object}, .b = {bond.b.object}, .no_collide = true};
  });
  if (bonds.empty()) return;
  json.key("bonds").begin_list();
  for (const soft::BondDef& bond : bonds) {
    json.begin_object(Layout::line).field("id", bond.id, "").key("between").begin_list();
    write_site(json, bond.a, ids);
    write_site(json, bond.b, ids);
    json.end().field("type", bond.type, "").field("no_collide", bond.no_collide, std::nullopt);
    json.field("stiffness", bond.stiffness, std::nullopt).field("length", bond.length, std::nullopt).end();
  }
  json.end();
}

void write_checked(Output& output, const SoftScene& scene, const std::string& folder) {
  // A file that could not be read back is never written.
  to_setup(scene);
  JsonWriter json(output);
  write_soft_scene(json, scene, folder);
}

}  // namespace

std::string_view name(soft::Stop stop) {
  constexpr std::array<std::string_view, 5> words{"at_rest", "out_of_steps", "pressed", "pierced", "stalled"};
  return words.at(static_cast<std::size_t>(stop));
}

std::vector<std::string> ids_for(const soft::SceneDef& def) {
  std::vector<std::string> ids;
  ids.reserve(def.objects.size());
  for (const soft::ObjectDef& object : def.objects) ids.push_back(soft::id_of(object));
  if (std::ranges::find(ids, "") == ids.end()) return ids;
  std::set<std::string> taken(ids.begin(), ids.end());
  std::array<std::size_t, soft_kinds.size()> next{};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::size_t kind = def.objects[i].index();
    while (ids[i].empty()) {
      std::string id = fmt::format("{}-{}", soft_kinds[kind], next[kind]++);
      if (!taken.contains(id)) ids[i] = std::move(id);
    }
  }
  return ids;
}

void write_soft_scene(JsonWriter& json, const SoftScene& scene, const std::string& folder) {
  const std::vector<std::string> ids = ids_for(scene.def);
  json.begin_file();
  write_scheme(json, scene.def.scheme);
  write_periodic(json, scene.def.periodic);
  json.field("time", scene.def.time, 0.0).field("random_state", scene.def.random_state, std::nullopt);
  if (scene.thermal_energy != 1 || scene.drag != 1) {
    json.key("diffuse").begin_object(Layout::line);
    json.field("thermal_energy", scene.thermal_energy).field("drag", scene.drag).end();
  }
  write_types(json, scene);
  write_objects(json, scene, ids);
  write_bonds(json, scene, ids);
  write_rigid_colliders(json, scene, ids, folder);
  write_expectations(json, scene.expect);
  json.end();
}

void write_soft_scene(const SoftScene& scene, const std::string& path) {
  require_json_extension(path);
  OutputFile file(path);
  write_checked(file, scene, to_utf8(to_path(path).parent_path()));
  file.commit();
}

std::string soft_scene_text(const SoftScene& scene) {
  OutputText output;
  write_checked(output, scene, {});
  return std::move(output.text);
}

}  // namespace tamis::io
