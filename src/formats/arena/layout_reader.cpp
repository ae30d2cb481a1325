#include <fmt/core.h>

#include <charconv>

#include "arena/area.hpp"
#include "formats/arena/arena_json.hpp"
#include "tamis/io/arena_file.hpp"

namespace tamis::io {
namespace {

/// The one key of several that the object gives.
std::string_view only_key_of(const Json& object, std::initializer_list<std::string_view> keys) {
  std::string_view given;
  std::string listed;
  for (const std::string_view key : keys) {
    if (object[key] && !given.empty()) object[key].fail(fmt::format("cannot be given together with \"{}\"", given));
    if (object[key]) given = key;
    listed += fmt::format("{}\"{}\"", listed.empty() ? "" : ", ", key);
  }
  if (given.empty()) object.fail("needs one of " + listed);
  return given;
}

/// Turns points by the object's "rotation_y", about the centre of their bounds.
std::vector<Vec2> turned(std::vector<Vec2> points, const Json& object) {
  const double angle = object["rotation_y"].number(0);
  if (angle == 0) return points;
  const Pose2 turn{arena::bounds_of(points).center(), Rotation2::degrees(-angle)};
  for (Vec2& point : points) point = turn * (point - turn.position);
  return points;
}

arena::Circle read_circle(const Json& circle) {
  circle.allow({"center", "radius"});
  return {circle["center"].vec<2>(), circle["radius"].number()};
}

arena::Polygon read_polygon(const Json& object) {
  const Json polygon = object["polygon"];
  return {turned((polygon.is_object() ? polygon.allow({"points"})["points"] : polygon).points<2>(), object)};
}

std::uint32_t read_color(const Json& value) {
  std::string digits(value.text());
  if (digits.starts_with('#')) digits.erase(0, 1);
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  std::uint32_t color = 0;
  const char* const end = digits.data() + digits.size();
  if (digits.size() != 6 || std::from_chars(digits.data(), end, color, 16).ptr != end) {
    value.fail(fmt::format("must be a colour such as \"#8899aa\", but is \"{}\"", value.text()));
  }
  return color;
}

arena::Material read_material(const Json& object) {
  object.required().allow({"color", "roughness", "metallic", "opacity"});
  arena::Material material{.id = std::string(object.key())};
  if (object["color"]) material.color = read_color(object["color"]);
  material.roughness = object["roughness"].number(material.roughness);
  material.metallic = object["metallic"].number(material.metallic);
  material.opacity = object["opacity"].number(material.opacity);
  return material;
}

arena::WallDef read_wall(const Json& object) {
  object.allow(
      {"id", "rect", "from", "to", "path", "thickness", "height", "material_id", "enabled", "rotation_y", "label"});
  arena::WallDef wall{.id = object["id"].name(),
                      .height = object["height"].maybe(&Json::number),
                      .material_id = material_id_of(object),
                      .enabled = object["enabled"].boolean(true),
                      .label = std::string(object["label"].text(""))};
  const std::string_view form = only_key_of(object, {"rect", "from", "path"});
  if (form != "from" && object["to"]) object["to"].fail("goes with \"from\"");
  if (form == "rect") {
    if (object["thickness"]) object["thickness"].fail("cannot be given together with \"rect\", which sets it");
    wall.place = read_rect(object);
  } else {
    std::vector<Vec2> points =
        form == "path" ? object["path"].points<2>() : std::vector{object["from"].vec<2>(), object["to"].vec<2>()};
    wall.place = arena::Path{turned(std::move(points), object), object["thickness"].maybe(&Json::number)};
  }
  return wall;
}

arena::DoorDef read_door(const Json& object) {
  object.allow({"id", "wall", "position", "width", "state", "transition_steps", "when_occupied", "material_id",
                "enabled", "label"});
  return {.id = object["id"].name(),
          .wall = object["wall"].name(),
          .position = object["position"].vec<2>(),
          .width = object["width"].number(),
          .state = object["state"] ? read_door_state(object["state"]) : arena::DoorState::closed,
          .transition_steps = object["transition_steps"].whole(0),
          .when_occupied = object["when_occupied"].choice({"wait", "push"}, arena::WhenOccupied::wait),
          .material_id = material_id_of(object),
          .enabled = object["enabled"].boolean(true),
          .label = std::string(object["label"].text(""))};
}

arena::StructureDef read_structure(const Json& object) {
  object.allow({"id", "type", "rect", "rotation_y", "height", "collision", "ramp_length", "thickness", "material_id"});
  arena::StructureDef structure{.id = object["id"].name(),
                                .type = static_cast<arena::StructureType>(object["type"].choice({"ramp", "bridge"})),
                                .rect = read_rect(object),
                                .height = object["height"].number(),
                                .collision = object["collision"].boolean(false),
                                .thickness = object["thickness"].maybe(&Json::number),
                                .material_id = material_id_of(object)};
  structure.ramp_length = object["ramp_length"].maybe(&Json::number);
  for (const std::string_view key : {"ramp_length", "thickness"}) {
    if (structure.type == arena::StructureType::ramp && object[key]) object[key].fail("applies only to a bridge");
  }
  return structure;
}

arena::Area read_area(const Json& object) {
  const std::string_view form = only_key_of(object, {"rect", "circle", "polygon"});
  if (form == "rect") return read_rect(object);
  if (form == "circle") return read_circle(object["circle"]);
  return read_polygon(object);
}

arena::RegionDef read_region(const Json& object) {
  object.allow({"id", "rect", "circle", "polygon", "rotation_y", "label"});
  return {object["id"].name(), read_area(object), std::string(object["label"].text(""))};
}

void read_extent(const Json& object, arena::LayoutDef& def) {
  if (const Json outline = object["outline"].allow({"circle", "polygon"})) {
    if (only_key_of(outline, {"circle", "polygon"}) == "circle") {
      def.outline = read_circle(outline["circle"]);
    } else {
      def.outline = read_polygon(outline);
    }
  }
  const bool fits_outline = def.outline && !object["size"];
  def.size = fits_outline ? merged(arena::bounds_of(arena::enclosure(def)), Vec2{}).size() : object["size"].vec<2>();
}

}  // namespace

arena::Rect read_rect(const Json& object) {
  std::array<double, 4> values{};
  object["rect"].numbers(values);
  return {{values[0], values[1]}, {values[2], values[3]}, object["rotation_y"].number(0)};
}

std::string material_id_of(const Json& object) {
  const Json id = object["material_id"];
  return id.is_number() ? id.name() : std::string(id.text(""));
}

void refuse_fault(const Json& object, const std::optional<arena::Fault>& fault) {
  if (!fault) return;
  Json value = object;
  for (std::string_view keys = fault->key; !keys.empty();) {
    const std::string_view key = keys.substr(0, keys.find('.'));
    // A value that the file leaves to a default, or gives in another form, has no place of its own.
    if (!value[key]) value.fail(fmt::format("{}: {}", keys, fault->cause));
    value = value[key];
    keys.remove_prefix(std::min(keys.size(), key.size() + 1));
  }
  value.fail(fault->cause);
}

arena::DoorState read_door_state(const Json& word) {
  return static_cast<arena::DoorState>(word.choice({"open", "closed", "locked", "transitioning"}));
}

arena::LayoutDef read_layout(const Json& object) {
  object.required().allow({"size", "use_outer_walls", "outline", "wall_height", "wall_thickness", "materials", "walls",
                           "doors", "structures", "regions", "holes", "floor"});
  std::uint64_t pieces = 2 * object["doors"].size() + 3 * object["structures"].size();
  for (const Json hole : object["holes"].items())
    pieces += hole.is_object() && hole["circle"] ? arena::circle_sides : 1;
  for (const Json wall : object["walls"].items()) pieces += wall.is_object() ? 1 + wall["path"].size() : 1;
  object.refuse(object.limits().check(&Limits::colliders, pieces));

  arena::LayoutDef def;
  read_extent(object, def);
  def.floor = object["floor"].choice({"outline", "size"}, def.floor);
  if (object.version() == 1) migrate_layout_v1(object, def);
  if (object["use_outer_walls"]) def.use_outer_walls = object["use_outer_walls"].boolean();
  def.wall_height = object["wall_height"].number(def.wall_height);
  def.wall_thickness = object["wall_thickness"].number(def.wall_thickness);
  refuse_fault(object, arena::find_fault(def));
  for (const Json item : object["materials"].members()) def.materials.push_back(checked(item, read_material(item)));
  for (const Json item : object["walls"].items()) def.walls.push_back(checked(item, read_wall(item)));
  for (const Json item : object["doors"].items()) def.doors.push_back(checked(item, read_door(item)));
  for (const Json item : object["structures"].items()) def.structures.push_back(checked(item, read_structure(item)));
  for (const Json item : object["regions"].items()) def.regions.push_back(checked(item, read_region(item)));
  for (const Json item : object["holes"].items()) def.holes.push_back(checked(item, read_region(item)));
  return def;
}

arena::LayoutDef read_layout(const Source& source, const Limits& limits) {
  const JsonDocument document(source, limits);
  return read_layout(document.root());
}

}  // namespace tamis::io
