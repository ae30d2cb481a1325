#include "engines/godot/scene_file.hpp"

#include <algorithm>

#include "engines/scanning.hpp"
#include "files/files.hpp"

namespace tamis::io::godot {
namespace {

constexpr std::int64_t max_tile_slots = 256;

/// All the bits that a track's keys set. Where they cannot be read, any bit may be.
std::uint32_t bits_of_keys(std::string_view keys) {
  keys.remove_prefix(std::min(keys.find("\"values\""), keys.size()));
  take_until(keys, '[');
  std::string_view values = take_until(keys, ']');
  std::uint32_t bits = values.empty() ? UINT32_MAX : 0;
  while (!values.empty()) {
    std::string_view number = take_until(values, ',');
    bits |= static_cast<std::uint32_t>(parse_whole(take_until(number, '.')).value_or(UINT32_MAX));
  }
  return bits;
}

void read_tracks(const Section& animation, std::uint32_t file, bool is_godot4, Tracks& tracks) {
  Track* track = nullptr;
  for (const Field& field : animation.properties) {
    if (!field.key.starts_with("tracks/")) continue;
    if (field.key.ends_with("/keys") && track != nullptr) track->bits |= bits_of_keys(field.value);
    if (!field.key.ends_with("/path")) continue;
    const std::string target = argument_of(field.value);
    std::string_view rest = target;
    const std::string_view node = take_until(rest, ':');
    const std::optional<Property> property = property_named(rest, is_godot4);
    track = property ? &tracks.try_emplace({std::string(node), *property}, Track{0, {file, field.line}}).first->second
                     : nullptr;
  }
}

/// The line of the first one-way shape of a tile set or of one of its sources, or 0.
std::uint32_t one_way_line(const Section& section) {
  for (const Field& field : section.properties) {
    if (field.key.ends_with("one_way") && field.value == "true") return field.line;
    if (field.key.ends_with("/shapes") && field.value.find("\"one_way\": true") != std::string_view::npos)
      return field.line;
  }
  return 0;
}

bool is_filled(std::string_view value) { return value != "null" && !argument_of(value).empty(); }

}  // namespace

bool is_model(std::string_view path) { return has_any_extension(path, {".glb", ".gltf", ".blend", ".fbx", ".dae"}); }

std::optional<Source> SceneFileReader::open(std::uint32_t file) {
  const std::string& path = files_.paths[file];
  try {
    Source source = files_.read(path);
    if (source.text().find("[gd_") != std::string::npos) return source;
    unread_["files that are binary, or not Godot's"].insert(path);
  } catch (const NotTextError& error) {
    unread_[error.is_lfs_pointer ? "Git LFS pointers (fetch the files with `git lfs pull`)" : "binary files"].insert(
        path);
  }
  return std::nullopt;
}

std::uint32_t SceneFileReader::add_tile_set(const Section& section, std::uint32_t file, const Resources& resources) {
  constexpr std::string_view prefix = "physics_layer_";
  auto& [slots, one_way_at] = tile_sets.emplace_back();
  one_way_at = {file, one_way_line(section)};
  for (const Field& field : section.properties) {
    if (field.key.starts_with("sources/") && one_way_at.line == 0) {
      const auto source = resources.internal.find(argument_of(field.value));
      if (source != resources.internal.end()) one_way_at.line = one_way_line(*source->second);
    }
    if (!field.key.starts_with(prefix)) continue;
    std::string_view key = field.key.substr(prefix.size());
    const std::int64_t index = parse_whole(take_until(key, '/')).value_or(-1);
    if (index < 0 || index >= max_tile_slots || (key != "collision_layer" && key != "collision_mask")) continue;
    slots.resize(std::max(slots.size(), static_cast<std::size_t>(index) + 1));
    TileSlot& slot = slots[static_cast<std::size_t>(index)];
    Setting& setting = key == "collision_layer" ? slot.layer : slot.mask;
    setting = {parse_bits32(field.value, field.key, {files_.paths[file], field.line}), {file, field.line}};
  }
  return static_cast<std::uint32_t>(tile_sets.size());
}

const SceneFileReader::Resource& SceneFileReader::resource(const std::string& path) {
  const auto [known, added] = resources_.try_emplace(path);
  Resource& result = known->second;
  if (!added) return result;
  const auto found = std::ranges::lower_bound(files_.paths, path);
  if (found == files_.paths.end() || *found != path || !path.ends_with(".tres")) {
    unread_["tile sets and animations that are binary or missing"].insert(path);
    return result;
  }
  const auto file = static_cast<std::uint32_t>(found - files_.paths.begin());
  if (const std::optional<Source> source = open(file)) {
    Resources resources;
    for (const Section& section : parse_sections(*source)) {
      read_tracks(section, file, is_godot4_, result.tracks);
      if (section.tag == "sub_resource") resources.internal[unquoted(section.attribute("id"))] = &section;
      if (section.tag == "resource") result.tile_set = add_tile_set(section, file, resources);
    }
  }
  return result;
}

void SceneFileReader::add_reference(const Section& section, SceneFile& scene, Resources& resources) {
  std::string path = unquoted(section.attribute("path"));
  path = path.starts_with("res://") ? joined({}, path.substr(6)) : joined(parent_of(files_.paths[scene.file]), path);
  const std::string_view type = section.attribute("type");
  if (type == "\"Animation\"" || type == "\"AnimationLibrary\"") {
    for (const auto& [target, track] : resource(path).tracks)
      scene.tracks.try_emplace(target, track).first->second.bits |= track.bits;
  }
  resources.external[unquoted(section.attribute("id"))] = {std::move(path), unquoted(section.attribute("uid"))};
}

std::uint32_t SceneFileReader::script_of(std::string_view value, std::uint32_t file, Resources& resources) {
  const std::string id = argument_of(value);
  if (const auto other = resources.external.find(id); value.starts_with("Ext") && other != resources.external.end()) {
    return library_.number_of(other->second.path, file);
  }
  if (const auto built_in = resources.internal.find(id); built_in != resources.internal.end()) {
    std::uint32_t& known = resources.scripts[built_in->second];
    for (const Field& field : built_in->second->properties) {
      if (known == 0 && field.key == "script/source")
        known = library_.add_built_in(unquoted(field.value), {file, field.line});
    }
    if (known != 0) return known;
  }
  return library_.number_of(files_.paths[file], file);
}

std::uint32_t SceneFileReader::value_of(Property property, const Field& field, std::uint32_t file,
                                        Resources& resources) {
  switch (property) {
    case Property::layer:
    case Property::mask:
      return parse_bits32(field.value, field.key, {files_.paths[file], field.line});
    case Property::shape:
      return is_filled(field.value) ? 1 : 0;
    case Property::end_a:
    case Property::end_b:
      if (!is_filled(field.value)) return 0;
      node_paths.push_back(argument_of(field.value));
      return static_cast<std::uint32_t>(node_paths.size());
    case Property::tile_set:
      break;
    default:
      return setting_value(property, field.key,
                           parse_whole(field.value).value_or(field.value == "false" || field.value == "0.0" ? 0 : 1));
  }
  const std::string id = argument_of(field.value);
  if (const auto other = resources.external.find(id);
      field.value.starts_with("Ext") && other != resources.external.end()) {
    const std::uint32_t tile_set = resource(other->second.path).tile_set;
    if (tile_set == 0 && is_godot4_) unread_tile_sets.push_back({file, field.line});
    return tile_set;
  }
  const auto inner = resources.internal.find(id);
  if (inner == resources.internal.end()) return 0;
  std::uint32_t& known = resources.tile_sets[inner->second];
  if (known == 0) known = add_tile_set(*inner->second, file, resources);
  return known;
}

void SceneFileReader::add_property(const Field& field, Heading& heading, std::uint32_t file, Resources& resources) {
  if (field.key == "script") heading.script = script_of(field.value, file, resources);
  if (library_.is_exported(field.key)) {
    std::string value = argument_of(field.value);
    const auto other =
        field.value.starts_with("ExtResource") ? resources.external.find(value) : resources.external.end();
    heading.exports[std::string(field.key)] = other == resources.external.end() ? std::move(value) : other->second.path;
  }
  const std::optional<Property> property = property_named(field.key, is_godot4_);
  if (!property) return;
  const bool may_collide = heading.type.empty() || node_type(heading.type).kind != Kind::none;
  // On another type, a layer may be that of an extension's body, or else a script's variable that holds anything.
  if (may_collide || *property == Property::process_mode || (holds_bits(*property) && parse_whole(field.value))) {
    heading.settings.push_back({*property, {value_of(*property, field, file, resources), {file, field.line}}});
  }
}

void SceneFileReader::add_heading(const Section& section, SceneFile& scene, Resources& resources) {
  Heading heading{
      .name = unquoted(section.attribute("name")), .type = unquoted(section.attribute("type")), .line = section.line};
  if (const std::string_view parent = section.attribute("parent"); !parent.empty()) {
    heading.path = joined(joined({}, unquoted(parent)), heading.name);
  } else {
    scene.root_name = heading.name;
  }
  if (const std::string_view instance = section.attribute("instance"); !instance.empty()) {
    const auto reference = resources.external.find(argument_of(instance));
    if (reference == resources.external.end()) {
      fail_at({files_.paths[scene.file], section.line},
              std::string(instance) + " is not among the file's ext_resources");
    }
    heading.instance = reference->second.path;
    heading.instance_uid = reference->second.uid;
  } else if (const std::string path = unquoted(section.attribute("instance_placeholder")); path.starts_with("res://")) {
    heading.instance = path.substr(6);
  }

  std::string animation_root;
  for (const Field& field : section.properties) {
    if (field.value == "null" && field.key != "shape" && field.key != "tile_set") continue;
    if (field.key == "root_node") animation_root = argument_of(field.value);
    if (animation_root.empty() && (field.key.starts_with("libraries") || field.key.starts_with("anims/")))
      animation_root = "..";
    add_property(field, heading, scene.file, resources);
  }
  if (animation_root.empty() && heading.type == "AnimationPlayer") animation_root = "..";
  if (!animation_root.empty()) scene.animation_roots.insert(joined(heading.path, animation_root));
  const bool matters = heading.type.empty() || node_type(heading.type).kind != Kind::none || heading.script != 0 ||
                       !heading.settings.empty() || !heading.instance.empty();
  if (matters) scene.headings.push_back(std::move(heading));
}

std::optional<SceneFile> SceneFileReader::read(std::uint32_t file) {
  const std::optional<Source> source = open(file);
  if (!source) return std::nullopt;
  const std::vector<Section> sections = parse_sections(*source);
  SceneFile scene{file};
  Resources resources;
  for (const Section& section : sections) {
    if (section.tag == "gd_scene") {
      scene.uid = unquoted(section.attribute("uid"));
      if (section.attribute("format") != "1") continue;
      unread_["scenes in the format of Godot 2"].insert(files_.paths[file]);
      return std::nullopt;
    }
    if (section.tag == "ext_resource") {
      add_reference(section, scene, resources);
    } else if (section.tag == "sub_resource") {
      resources.internal[unquoted(section.attribute("id"))] = &section;
      read_tracks(section, file, is_godot4_, scene.tracks);
    } else if (section.tag == "node") {
      add_heading(section, scene, resources);
    } else if (section.tag == "connection") {
      const std::uint8_t uses = use_of_signal(unquoted(section.attribute("signal")));
      if (uses != 0) scene.connections.push_back({joined({}, unquoted(section.attribute("from"))), uses, section.line});
    }
  }
  return scene;
}

}  // namespace tamis::io::godot
