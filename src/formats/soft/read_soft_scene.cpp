#include <fmt/core.h>

#include <set>

#include "formats/scene/filter_json.hpp"
#include "formats/scene/scene_json.hpp"
#include "formats/scene/shape_json.hpp"
#include "formats/soft/soft_json.hpp"
#include "tamis/core/text.hpp"
#include "tamis/io/mesh_file.hpp"

namespace tamis::io {
namespace {

/// Adds each thing to a system as it is read, so that whatever a system refuses is reported at its place in the file.
class SoftReader {
 public:
  SoftReader(const Json& root, const Scheme& scheme)
      : root_(root), scene_{.def = {scheme}, .file = root.source().name()}, system_(scheme) {}

  SoftScene read() {
    read_types();
    scene_.def.periodic = read_periodic(root_["periodic"]);
    system_.set_periodic(scene_.def.periodic);
    if (root_["random_state"]) scene_.def.random_state = root_["random_state"].whole();
    scene_.def.time = root_["time"].non_negative(0);
    if (const Json options = root_["diffuse"]) {
      options.allow({"thermal_energy", "drag"});
      scene_.thermal_energy = options["thermal_energy"].non_negative(scene_.thermal_energy);
      scene_.drag = options["drag"].positive(scene_.drag);
    }
    for (const Json list : root_.members()) {
      const auto key =
          std::ranges::find_if(soft_lists, [&](std::string_view name) { return same_word(name, list.key()); });
      if (key != soft_lists.end()) read_objects(list, soft_kinds[static_cast<std::size_t>(key - soft_lists.begin())]);
    }
    read_rigid_colliders();
    // Only now can it tell whether the box is large enough.
    if (scene_.def.periodic) root_["periodic"].blame([&] { system_.set_periodic(scene_.def.periodic); });
    for (const Json entry : root_["bonds"].items()) add_bond(entry, read_bond(entry));
    if (root_["colliders"] || root_["exclude"] || root_["include"] || root_["expect"]) read_what_names_ids();
    return std::move(scene_);
  }

 private:
  void read_types() {
    for (const Json entry : root_["types"].members()) {
      entry.allow({"radius", "stiffness", "stretch", "bend", "rigidity", "filter"});
      const soft::Material material{entry["radius"].non_negative(),
                                    entry["stiffness"].non_negative(),
                                    entry["stretch"].non_negative(0),
                                    entry["bend"].non_negative(0),
                                    read_filter(entry["filter"], system_.scheme()),
                                    entry["rigidity"].non_negative(0)};
      entry.blame([&] { system_.set_type(std::string(entry.key()), material); });
      type_lists_layers_[std::string(entry.key())] = lists_layers(entry["filter"], system_.scheme());
    }
    for (const Json entry : root_["link_types"].members()) {
      entry.allow({"no_collide", "stiffness", "length"});
      const soft::LinkType link_type{entry["no_collide"].boolean(false), entry["stiffness"].non_negative(0),
                                     entry["length"].maybe(&Json::non_negative)};
      entry.blame([&] { system_.set_link_type(std::string(entry.key()), link_type); });
    }
    scene_.def.types = system_.types();
    scene_.def.link_types = system_.link_types();
  }

  void read_objects(const Json& list, std::string_view kind) {
    std::vector<soft::ObjectDef>& objects = scene_.def.objects;
    const std::size_t first = objects.size();
    list.refuse(list.limits().check(&Limits::colliders, first + list.size()));
    objects.reserve(first + list.size());
    for (const Json entry : list.items()) {
      soft::ObjectDef def = read_object(entry, kind);
      std::visit(
          [&](auto& held) {
            held.id = entry["id"] ? entry["id"].name() : fmt::format("{}-{}", kind, objects.size() - first);
            held.filter = read_filter(entry["filter"], system_.scheme());
          },
          def);
      entry.blame([&] { system_.add(def); });
      objects.push_back(std::move(def));
      const bool by_type = !entry["filter"] && entry["type"] && kind != "boundary";
      scene_.origins.push_back({entry.line(), by_type ? type_lists_layers_[entry["type"].name()]
                                                      : lists_layers(entry["filter"], system_.scheme())});
    }
  }

  soft::ObjectDef read_object(const Json& entry, std::string_view kind) {
    if (kind == "ball") return read_ball(entry);
    if (kind == "filament") return read_filament(entry);
    if (kind == "membrane") return read_membrane(entry);
    return read_boundary(entry);
  }

  soft::MembraneDef read_membrane(const Json& entry) {
    soft::MembraneDef membrane = read_membrane_options(entry);
    ignore_bend_of_version_1(entry, membrane);
    if (const Json file = entry["file"]) {
      if (entry["vertices"] || entry["triangles"]) entry.fail("give 'file', or 'vertices' and 'triangles', not both");
      const std::string& path = scene_.mesh_files.emplace_back(entry.source().resolve(file.name()));
      MeshFile mesh = file.blame([&] { return read_mesh(path, entry.limits()); });
      // Exporters leave such triangles behind, and they cover nothing.
      std::erase_if(mesh.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[0] == t[2]; });
      membrane.vertices = std::move(mesh.vertices);
      membrane.triangles = std::move(mesh.triangles);
    } else {
      membrane.vertices = entry["vertices"].points<3>();
      membrane.triangles = read_triangles(entry["triangles"], membrane.vertices.size());
    }
    entry.refuse(entry.limits().check(&Limits::triangles, triangle_count_ += membrane.triangles.size()));
    if (entry["rest_vertices"]) membrane.rest_vertices = entry["rest_vertices"].points<3>();
    const double scale = entry["scale"].positive(1);
    for (Vec3& vertex : membrane.vertices) vertex *= scale;
    for (Vec3& vertex : membrane.rest_vertices) vertex *= scale;
    return membrane;
  }

  /// In version 1 a type's `bend` acted on filaments alone.
  void ignore_bend_of_version_1(const Json& entry, soft::MembraneDef& membrane) const {
    const auto type = scene_.def.types.find(membrane.type);
    if (type != scene_.def.types.end() && type->second.bend > 0 && !membrane.bend && entry.version() == 1)
      membrane.bend = 0;
  }

  soft::Object find(const Json& place, std::string_view id) const {
    if (const auto object = system_.find(id)) return *object;
    std::vector<std::string_view> ids;
    ids.reserve(scene_.def.objects.size());
    for (const soft::ObjectDef& def : scene_.def.objects) ids.push_back(soft::id_of(def));
    place.fail(unknown_word_message("id", id, ids));
  }

  soft::Site read_site(const Json& end) const {
    if (!end.is_list()) return {find(end, end.name())};
    if (end.size() != 2 && end.size() != 3) end.fail(R"(must be an id, ["id", segment] or ["id", segment, along])");
    const std::vector<Json> parts = end.tuple(end.size());
    return {find(parts[0], parts[0].name()), static_cast<std::uint32_t>(parts[1].integer(0, UINT32_MAX)),
            parts.size() == 3 ? parts[2].number() : soft::Site().along};
  }

  soft::BondDef read_bond(const Json& entry) const {
    entry.allow({"id", "filter", "between", "type", "no_collide", "stiffness", "length"});
    if (const Json filter = entry["filter"]) {
      if (filter.version() > 1) {
        filter.fail(
            R"(a bond has no body for a filter to act on; "no_collide": true lets its two ends pass each other)");
      }
      read_filter(filter, system_.scheme());  // version 1 checked it, and did no more
    }
    const std::vector<Json> ends = entry["between"].tuple(2);
    return {.a = read_site(ends[0]),
            .b = read_site(ends[1]),
            .type = entry["type"].name(""),
            .no_collide = entry["no_collide"].maybe(&Json::boolean),
            .stiffness = entry["stiffness"].maybe(&Json::non_negative),
            .length = entry["length"].maybe(&Json::non_negative),
            .id = entry["id"].name("")};
  }

  void add_bond(const Json& entry, soft::BondDef bond) {
    entry.refuse(system_.check(bond));
    scene_.def.bonds.push_back(std::move(bond));
  }

  /// The ids of the colliders that the file takes all force from.
  std::set<std::string> read_inert(const std::vector<SceneCollider<3>>& colliders) const {
    std::set<std::string_view> known;
    for (const SceneCollider<3>& collider : colliders) known.insert(collider.id);
    std::set<std::string> inert;
    for (const Json id : root_["inert"].items()) {
      if (!known.contains(id.name()))
        id.fail(unknown_word_message("collider", id.name(), std::vector(known.begin(), known.end())));
      inert.insert(id.name());
    }
    return inert;
  }

  void read_rigid_colliders() {
    const Json list = root_["colliders"];
    if (list) {
      list.refuse(list.limits().check(&Limits::colliders, scene_.def.objects.size() + list.size()));
      scene_.rigid = {.scheme = system_.scheme(), .file = scene_.file};
      read_colliders(list, scene_.rigid);
    }
    const std::set<std::string> inert = read_inert(scene_.rigid.colliders);
    if (root_.version() == 1) return;
    std::vector<SceneCollider<3>> all = std::exchange(scene_.rigid.colliders, {});
    auto next = all.begin();
    for (const Json entry : list.items()) {
      SceneCollider<3>& collider = *next++;
      if (could_repel(collider) && !inert.contains(collider.id)) {
        add_repelling(entry, std::move(collider));
      } else {
        scene_.rigid.colliders.push_back(std::move(collider));
      }
    }
  }

  void add_repelling(const Json& entry, SceneCollider<3> collider) {
    if (collider.one_sided)
      entry["one_sided"].fail("a collider repels from every side; leave this out, or list it as 'inert'");
    const soft::RigidDef def{collider.id,
                             *collider.shape,
                             {collider.position, collider.rotation},
                             collider.is_static ? system_.scheme().resolve(collider.filter, true) : collider.filter};
    entry.blame([&] { system_.add(def); });
    scene_.def.objects.emplace_back(def);
    scene_.origins.push_back({collider.line, collider.layers_listed});
    scene_.repelling.emplace(def.id, std::move(collider));
  }

  bool is_soft(const Json& end) const { return system_.find(end.name()) && !scene_.repelling.contains(end.name()); }

  /// Whether both are in the system, which does not keep them apart.
  bool would_pass(std::string_view a, std::string_view b) const {
    const auto first = system_.find(a), second = system_.find(b);
    return first && second && system_.explain(*first, *second).response != Response::block;
  }

  void read_what_names_ids() {
    // The system has no bonds yet, so this holds the ids and bodies alone.
    const Scene3 all = filter_scene(scene_, system_);
    const SceneNames names(all);
    for (const Json entry : root_["exclude"].items()) {
      const std::vector<Json> ends = entry.tuple(2);
      if (ends[0].is_list() || ends[1].is_list() || (is_soft(ends[0]) && is_soft(ends[1]))) {
        add_bond(entry, {.a = read_site(ends[0]), .b = read_site(ends[1]), .no_collide = true});
        continue;
      }
      for (const Json& end : ends) end.blame([&] { names.parties(end.name()); });
      scene_.rigid.exclude.emplace_back(ends[0].name(), ends[1].name());
    }
    for (const auto& [object, collider] : excluded_from_colliders(scene_))
      scene_.def.bonds.push_back({.a = {soft::Object{object}}, .b = {soft::Object{collider}}, .no_collide = true});
    if (root_["include"]) {
      for (const soft::BondDef& bond : scene_.def.bonds) system_.add_bond(bond);
    }
    for (const Json entry : root_["include"].items()) {
      const std::vector<Json> ends = entry.tuple(2);
      if (is_soft(ends[0]) && is_soft(ends[1])) {
        entry.fail("between two soft objects the filters alone say what repels; change those instead");
      }
      std::string first = read_known_id(ends[0], names);
      scene_.rigid.include.emplace_back(std::move(first), read_known_id(ends[1], names));
      if ((is_soft(ends[0]) || is_soft(ends[1])) && would_pass(ends[0].name(), ends[1].name())) {
        entry.fail(
            "the filters and bonds alone say whether a collider repels a soft object, and they let these two pass; "
            "change those, or list the collider as 'inert'");
      }
    }
    scene_.expect = read_expectations(root_["expect"], names);
  }

  Json root_;
  SoftScene scene_;
  soft::System system_;
  std::map<std::string, bool> type_lists_layers_;
  std::uint64_t triangle_count_ = 0;
};

}  // namespace

bool is_soft_scene(const Json& root) {
  return root["bonds"] || std::ranges::any_of(soft_lists, [&](std::string_view key) { return bool(root[key]); });
}

SoftScene read_soft_scene(const Json& root) {
  root.file({"dimensions", "dialect",   "layers",     "rules",        "types",     "link_types", "balls",
             "filaments",  "membranes", "boundaries", "bonds",        "colliders", "exclude",    "include",
             "expect",     "inert",     "periodic",   "random_state", "time",      "diffuse"});
  if (root["dimensions"].number(3) != 3) root["dimensions"].fail("a soft scene has 3 dimensions");
  const Scheme scheme = read_scheme(root, Dialect::medyan);
  root["dialect"].refuse(soft::System::check(scheme));
  return SoftReader(root, scheme).read();
}

SoftScene read_soft_scene(const Source& source, const Limits& limits) {
  const JsonDocument document(source, limits);
  return read_soft_scene(document.root());
}

}  // namespace tamis::io
