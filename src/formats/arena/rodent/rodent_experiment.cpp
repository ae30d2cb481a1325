#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/arena/arena_json.hpp"
#include "formats/arena/rodent/rodent.hpp"
#include "tamis/core/text.hpp"

namespace tamis::io::rodent {
namespace {

constexpr auto descriptive_keys = std::to_array<std::string_view>({"label", "name", "description"});
constexpr std::size_t most_omissions_named = 30;

bool is_among(std::string_view key, Json::Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return same_word(key, word); });
}

bool holds_something(const Json& value) {
  return value && (value.size() > 0 || !(value.is_list() || value.is_object()));
}

/// RODENT's package draws a wall without asking for its id.
arena::WallDef wall_from(const Json& object, std::size_t number, Omissions& omissions) {
  omissions.add_other_keys(object, "arena.inner_walls[].",
                           {"id", "rect", "rotation_y", "height", "material_id", "enabled"});
  return {.id = object["id"].name(fmt::format("inner-wall-{}", number)),
          .place = read_rect(object),
          .height = object["height"].maybe(&Json::number),
          .material_id = material_id_of(object),
          .enabled = object["enabled"].boolean(true),
          .label = std::string(object["label"].text(""))};
}

void add_structure(const Json& object, arena::LayoutDef& layout, Omissions& omissions) {
  if (!object["enabled"].boolean(true)) return;
  const std::string_view type = object["type"].text("");
  const bool is_ramp = same_word(type, "ramp");
  if (!(is_ramp || same_word(type, "bridge")) || !object["rect"] || !object["height"]) {
    omissions.add(
        fmt::format("structure '{}', which is no ramp or bridge with a rect and a height", object["id"].name()));
    return;
  }
  omissions.add_other_keys(object, "arena.structures[].",
                           {"id", "type", "rect", "rotation_y", "height", "collision", "material_id", "enabled"});
  const arena::StructureDef structure{.id = object["id"].name(),
                                      .type = is_ramp ? arena::StructureType::ramp : arena::StructureType::bridge,
                                      .rect = read_rect(object),
                                      .height = object["height"].number(),
                                      .collision = object["collision"].boolean(false),
                                      .material_id = material_id_of(object)};
  layout.structures.push_back(checked(object, structure));
}

/// A plan has no height: the one in `dimensions` runs along its y.
Vec2 size_from(const Json& dimensions, Omissions& omissions) {
  if (!dimensions) return {100, 100};
  omissions.add_other_keys(dimensions, "arena.dimensions.", {"width", "height"});
  return {dimensions["width"].positive(), dimensions["height"].positive()};
}

void read_plan(const Json& object, arena::LayoutDef& layout, Omissions& omissions) {
  for (const std::string_view key : {"size", "outline", "holes", "walls"}) {
    if (object[key])
      object[key].fail(R"(is Tamis's key, in a RODENT layout, which has "dimensions" and "inner_walls")");
  }
  omissions.add_other_keys(object, "arena.",
                           {"dimensions", "use_outer_walls", "wall_height", "wall_thickness", "inner_walls", "doors",
                            "structures", "regions"});
  const std::uint64_t pieces =
      object["inner_walls"].size() + 2 * object["doors"].size() + 3 * object["structures"].size();
  object.refuse(object.limits().check(&Limits::colliders, pieces));

  layout.size = size_from(object["dimensions"], omissions);
  layout.use_outer_walls = object["use_outer_walls"].boolean(false);
  layout.wall_height = object["wall_height"].number(layout.wall_height);
  layout.wall_thickness = object["wall_thickness"].number(layout.wall_thickness);
  refuse_fault(object, arena::find_fault(layout));
  for (const Json item : object["inner_walls"].items()) {
    layout.walls.push_back(checked(item, wall_from(item, layout.walls.size(), omissions)));
  }
  read_doors(object["doors"], layout, omissions);
  for (const Json item : object["structures"].items()) add_structure(item, layout, omissions);
  for (const Json item : object["regions"].items()) {
    omissions.add_other_keys(item, "arena.regions[].", {"id", "rect", "rotation_y"});
    layout.regions.push_back(
        checked(item, arena::RegionDef{item["id"].name(), read_rect(item), std::string(item["label"].text(""))}));
  }
}

}  // namespace

void Omissions::add_other_keys(const Json& object, std::string_view prefix, Json::Words read) {
  for (const Json member : object.members()) {
    if (is_among(member.key(), read) || is_among(member.key(), descriptive_keys) || !holds_something(member)) continue;
    add(fmt::format("{}{}", prefix, member.key()));
  }
}

void Omissions::add(std::string what) {
  if (list_.size() > most_omissions_named || std::ranges::find(list_, what) != list_.end()) return;
  list_.push_back(list_.size() < most_omissions_named ? std::move(what) : "and more");
}

bool is_experiment(const Json& root) {
  if (!root.is_object()) return false;
  if (root["run_metadata"]) return true;
  const Json plan = root["arena"];
  if (!plan.is_object()) return false;
  if (plan["dimensions"] || plan["inner_walls"]) return true;
  return !plan["size"] && !plan["outline"] &&
         (root["metadata"] || root["simulation"] || root["stimuli"] || root["treatment"]);
}

arena::ArenaDef read_experiment(const Json& root) {
  const Json experiment = root["run_metadata"] ? root["run_metadata"]["experiment_snapshot"].required() : root;
  Omissions omissions;
  if (!experiment["agents"]) omissions.add(R"(RODENT's own rat (add "agents" for one of Tamis's))");
  if (holds_something(root["recording"])) omissions.add("recording");
  std::vector<std::string_view> read{"metadata", "simulation", "version", "schema_version", "$schema"};
  read.insert(read.end(), arena_keys.begin(), arena_keys.end());
  omissions.add_other_keys(experiment, "", read);

  arena::ArenaDef def;
  if (experiment["metadata"].is_object()) def.label = experiment["metadata"]["name"].text("");
  const Json simulation = experiment["simulation"];
  omissions.add_other_keys(simulation, "simulation.", {"seed", "fixed_delta"});
  def.seed = simulation["seed"].whole(def.seed);
  def.dt = simulation["fixed_delta"].positive(def.dt);
  read_plan(experiment["arena"].required(), def.layout, omissions);
  def.not_simulated = omissions.list();
  return read_run(experiment, std::move(def), format_version);  // a "version" here is RODENT's
}

}  // namespace tamis::io::rodent
