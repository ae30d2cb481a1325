#include "engines/godot/project.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/godot/scripts/apply.hpp"
#include "engines/scanning.hpp"

namespace tamis::io::godot {
namespace {

using LayerNames = std::array<std::array<std::string, 32>, 2>;  // of 2D, then of 3D

/// The key is as in "2d_physics/layer_3". Render and navigation layers have keys of their own.
void note_layer_name(std::string_view key, const Field& field, LayerNames& names) {
  constexpr std::string_view middle = "d_physics/layer_";
  if ((!key.starts_with('2') && !key.starts_with('3')) || !key.substr(1).starts_with(middle)) return;
  const std::int64_t number = parse_whole(key.substr(middle.size() + 1)).value_or(0);
  if (number >= 1 && number <= 32)
    names[key[0] == '2' ? 0 : 1][static_cast<std::size_t>(number) - 1] = unquoted(field.value);
}

void read_settings(const Source& settings, Project& project) {
  std::optional<std::int64_t> config_version;
  LayerNames names;
  std::array<std::string, 2> engines{"DEFAULT", "DEFAULT"};
  for (const Section& section : parse_sections(settings)) {
    for (const Field& field : section.properties) {
      if (field.key == "config_version")
        config_version = parse_bits32(field.value, field.key, {settings.name(), field.line});
      const std::string key = unquoted(field.key);
      if (key == "2d/physics_engine" || key == "3d/physics_engine")
        engines[key[0] == '2' ? 0 : 1] = unquoted(field.value);
      if (section.tag == "layer_names") note_layer_name(key, field, names);
    }
  }
  if (!config_version) refuse("there is no config_version, which tells Godot 3 (4) from Godot 4 (5)", settings.name());
  project.is_godot4 = *config_version >= 5;
  for (std::size_t space = 0; space < names.size(); ++space) {
    // The default is Godot's own, but for Bullet in the 3D of Godot 3.
    project.has_own_physics[space] = engines[space].starts_with("GodotPhysics") ||
                                     (engines[space] == "DEFAULT" && (project.is_godot4 || space == 0));
    std::vector<std::string>& layers = project.layer_names[space];
    for (const std::string& name : names[space]) layers.push_back(distinct_layer_name(name, layers));
    while (!layers.empty() && layers.back().empty()) layers.pop_back();
  }
}

/// The layers that a model's import settings give to the bodies made for it.
void read_import_settings(const GodotFiles& files, std::uint32_t file, Project& project, Unread& unread) {
  try {
    const Source source = files.read(files.paths[file]);
    std::string_view text = source.text();
    for (std::uint32_t line = 1; !text.empty(); ++line) {
      std::string_view rest = take_until(text, '\n');
      if (trimmed(take_until(rest, ':')) != "\"physics/layer\"") continue;
      const auto layer = static_cast<std::uint32_t>(parse_whole(take_until(rest, ',')).value_or(0));
      project.outsiders.push_back({{Kind::none, 3}, layer, 0, {file, line}, true});
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::interrupted) throw;
    unread["import settings that cannot be read as text"].insert(files.paths[file]);
  }
}

/// Models, binary scenes and native code. Gives whether the file is the game's own native code.
bool note_opaque_file(const GodotFiles& files, std::uint32_t file, Project& project, Unread& unread) {
  const std::string_view path = files.paths[file];
  if (path.ends_with(".import") && is_model(path.substr(0, path.rfind('.'))))
    read_import_settings(files, file, project, unread);
  if (is_model(path) || path.ends_with(".scn")) unread[std::string(unread_scenes)].emplace(path);
  if (is_model(path)) project.outsiders.push_back({{Kind::fixed_body, 3}, 1, 1, {file, 0}, true});
  if (path.ends_with(".scn")) project.opaque_scenes.push_back({file, 0});
  if (!path.ends_with(".gdextension") && !path.ends_with(".gdnlib")) return false;
  unread["extensions, whose code and node types are native"].emplace(path);
  project.outsiders.push_back({{Kind::none, 0}, 1, 1, {file, 0}, false});
  return !path.starts_with("addons/");
}

void add_appearance(Version& version, const Node& node) {
  version.sure.layer |= node[Property::layer].value;
  version.sure.mask |= node[Property::mask].value;
  version.sure.uses |= node.uses;
  version.sure.switches |= node.animated | (node.has_shape ? bit_of(Property::shape) : 0);
  for (std::size_t i = 0; i < node.settings.size(); ++i)
    version.sure.switches |= node.settings[i].value != 0 ? 1U << i : 0;
  if (version.user == nullptr && node.used_at.line != 0) version.user = &node;
}

void gather_versions(Project& project) {
  for (Scene& scene : project.scenes) {
    if (scene.is_scripted) scene.tree.give_shapes_to_bodies();
    const bool runs = !scene.is_instanced || scene.is_spawned;
    for (const Node& node : scene.tree.nodes) {
      Version& version = project.versions[node.version];
      version.is_final = version.is_final || runs;
      version.is_placed = version.is_placed || (runs && !node.path.empty());
      if (node.is_collider() && (node.is_original || scene.is_scripted)) add_appearance(version, node);
      if (node.is_guessed && node.is_original) {
        project.outsiders.push_back(
            {{Kind::none, 0}, node[Property::layer].value, node[Property::mask].value, node.spot, true});
      }
    }
  }
}

/// A scene that cannot be read is taken to use the layers that the project speaks of: the first, those with a name, and
/// those that two masks have. So it does not excuse a lone mask that has strayed to an empty layer.
void add_opaque_scenes(Project& project) {
  std::uint32_t layers = 1 | project.named_layers(), asked = 0;
  for (const Version& version : project.versions) {
    layers |= asked & version.sure.mask;
    asked |= version.sure.mask;
  }
  for (const Spot spot : project.opaque_scenes)
    project.outsiders.push_back({{Kind::none, 0}, layers, UINT32_MAX, spot, false});
}

}  // namespace

std::uint32_t Project::named_layers() const {
  std::uint32_t layers = 0;
  for (const std::vector<std::string>& names : layer_names) {
    for (std::size_t bit = 0; bit < names.size(); ++bit) layers |= names[bit].empty() ? 0 : 1U << bit;
  }
  return layers;
}

void Budget::spend(std::uint64_t amount, Spot spot) {
  refuse_at(project_.place(spot), limits_.check(&Limits::expansion, spent_ += amount));
}

void Budget::check_depth(std::uint64_t depth, Spot spot) const {
  refuse_at(project_.place(spot), limits_.check(&Limits::nesting, depth));
}

Project read_project(const GodotFiles& files, const Limits& limits) {
  Project project;
  read_settings(files.settings, project);
  project.files = files.paths;
  Unread unread;
  Library library(files, unread);
  SceneFileReader reader(files, project.is_godot4, library, unread);
  std::vector<SceneFile> scene_files;
  std::optional<Spot> native_code;
  for (std::uint32_t file = 0; file < files.paths.size(); ++file) {
    const std::string& path = files.paths[file];
    if (!path.ends_with(".tscn") && !path.ends_with(".escn")) {
      if (note_opaque_file(files, file, project, unread)) native_code = Spot{file, 1};
    } else if (std::optional<SceneFile> scene = reader.read(file)) {
      scene_files.push_back(std::move(*scene));
    } else {
      project.opaque_scenes.push_back({file, 0});
    }
  }
  project.tile_sets = std::move(reader.tile_sets);
  project.node_paths = std::move(reader.node_paths);
  for (const Spot spot : reader.unread_tile_sets) {
    project.outsiders.push_back({{Kind::tiles, 2}, 1, 1, spot, true});
    project.outsiders.push_back({{Kind::tiles, 2}, UINT32_MAX, 0, spot, false});
  }

  Budget budget(project, limits);
  expand_scenes(std::move(scene_files), project, unread, budget);
  apply_scripts(library, project, budget);
  gather_versions(project);
  add_opaque_scenes(project);
  if (native_code) {
    for (Version& version : project.versions) {
      version.possible = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
      version.doubted_at = *native_code;
    }
  }

  for (const auto& [what, paths] : unread) {
    project.notes.push_back(fmt::format("not read: {}: {}", what, first_few(std::vector(paths.begin(), paths.end()))));
  }
  if (library.size() != 0) {
    project.notes.emplace_back(
        "scripts are not run: their literal writes and connections count, but not what they compute");
  }
  return project;
}

}  // namespace tamis::io::godot
