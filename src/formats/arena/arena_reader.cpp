#include "formats/arena/arena_json.hpp"
#include "formats/arena/rodent/rodent.hpp"
#include "formats/scene/filter_json.hpp"
#include "tamis/io/arena_file.hpp"

namespace tamis::io {
namespace {

constexpr std::int64_t max_sensor_rays = 100'000;

arena::Track read_track_moves(const Json& moves) {
  moves.allow({"type", "file", "samples", "start_time"});
  arena::Track track;
  if (moves["samples"]) {
    if (moves["file"]) moves["file"].fail("cannot be given together with \"samples\"");
    for (const Json sample : moves["samples"].items()) {
      const Vec3 values = sample.vec<3>();
      track.samples.push_back({values.x, {values.y, values.z}});
    }
  } else {
    const std::string path = moves.source().resolve(moves["file"].text());
    track = moves["file"].blame([&] { return read_track(Source::from_file(path, moves.limits())); });
    track.file = path;
  }
  track.start_time = moves["start_time"].number(0);
  return track;
}

arena::Moves read_moves(const Json& moves) {
  moves.allow(
      {"type", "speed", "persistence", "velocity", "points", "loop", "file", "samples", "start_time", "wall_hugging"});
  // Other keys without a type are a slip, not a wish to stand still.
  if (moves.size() == 0) return arena::Still{};
  switch (moves["type"].choice({"still", "forage", "velocity", "waypoints", "rat", "track"})) {
    case 0:
      return arena::Still{};
    case 1:
      moves.allow({"type", "speed", "persistence"});
      return arena::Forage{moves["speed"].number(), moves["persistence"].maybe(&Json::number)};
    case 2:
      return arena::Velocity{moves.allow({"type", "velocity"})["velocity"].vec<2>()};
    case 3:
      moves.allow({"type", "points", "speed", "loop"});
      return arena::Waypoints{moves["points"].points<2>(), moves["speed"].number(), moves["loop"].boolean(false)};
    case 4:
      moves.allow({"type", "speed", "wall_hugging"});
      return arena::Rat{moves["speed"].number(), moves["wall_hugging"].number(0)};
    default:
      return read_track_moves(moves);
  }
}

arena::SensorDef read_sensors(const Json& object) {
  arena::SensorDef sensors;
  if (!object.allow({"rays", "fov", "range", "edges"})) return sensors;
  sensors.rays = static_cast<std::uint32_t>(object["rays"].integer(0, max_sensor_rays));
  sensors.fov = object["fov"].number(sensors.fov);
  if (object["range"]) sensors.range = object["range"].number();
  sensors.edges = object["edges"].boolean(true);
  return sensors;
}

/// What it leaves out is as for any agent, not as the dialect has it.
Godot4Filter read_agent_filter(const Json& object, Godot4Filter filter) {
  const Filter given = read_filter(object, arena::scheme());
  if (object["layers"] || object["collision_layer"])
    filter.collision_layer = static_cast<std::uint32_t>(given.layers());
  if (object["mask"] || object["collision_mask"]) filter.collision_mask = static_cast<std::uint32_t>(given.mask());
  return filter;
}

arena::AgentDef read_agent(const Json& object) {
  object.allow({"id", "position", "radius", "height", "heading", "moves", "sensors", "filter", "elevation",
                "step_height", "max_slope", "at_edge"});
  arena::AgentDef agent{.id = object["id"].name(), .moves = read_moves(object["moves"])};
  const auto* track = std::get_if<arena::Track>(&agent.moves);
  const bool starts_on_track = track && !track->samples.empty() && !object["position"];
  if (object["position"].is_object()) {
    agent.start_region = object["position"].allow({"region"})["region"].name();
  } else {
    agent.position = starts_on_track ? track->position_at(0) : object["position"].vec<2>();
  }
  agent.radius = object["radius"].number(agent.radius);
  if (object["height"]) agent.height = object["height"].number();
  const std::optional<double> heading = read_heading(object["heading"]);
  agent.heading = heading.value_or(0);
  agent.random_heading = !heading;
  agent.sensors = read_sensors(object["sensors"]);
  agent.filter = read_agent_filter(object["filter"], agent.filter);
  agent.elevation = object["elevation"].number(0);
  if (object["step_height"]) agent.step_height = object["step_height"].number();
  agent.max_slope = object["max_slope"].number(agent.max_slope);
  if (object["at_edge"])
    agent.at_edge = static_cast<arena::AtEdge>(object["at_edge"].choice({"stop", "fall", "ignore"}));
  return agent;
}

arena::CameraDef read_camera(const Json& object, const std::vector<arena::AgentDef>& agents) {
  object.allow({"follow", "offset", "radius", "margin"});
  arena::CameraDef camera{.follow = agents.size() == 1 && !object["follow"] ? agents[0].id : object["follow"].name()};
  camera.offset = object["offset"].vec<3>(camera.offset);
  camera.radius = object["radius"].number(0);
  if (object["margin"]) camera.margin = object["margin"].number();
  return camera;
}

}  // namespace

arena::ArenaDef read_run(const Json& root, arena::ArenaDef def, int version) {
  root["agents"].refuse(root.limits().check(&Limits::colliders, root["agents"].size()));
  for (const Json item : root["agents"].items()) def.agents.push_back(checked(item, read_agent(item)));
  if (root["camera"]) def.camera = checked(root["camera"], read_camera(root["camera"], def.agents));
  read_protocol(root, def);
  def.region_test = root["region_test"].choice({"path", "step_end"}, def.region_test);
  def.label = std::string(root["label"].text(def.label));
  if (root["steps"]) def.steps = root["steps"].whole();
  def.dt = root["dt"].number(def.dt);
  def.seed = root["seed"].whole(def.seed);
  if (version == 1) migrate_arena_v1(root, def);
  refuse_fault(root, arena::find_fault(def));
  root["steps"].refuse(root.limits().check(&Limits::steps, arena::run_length(def)));
  return def;
}

arena::ArenaDef read_arena(const Json& root) {
  if (rodent::is_experiment(root)) return rodent::read_experiment(root);
  root.file(arena_keys);
  return read_run(root, {.layout = read_layout(root["arena"])}, root.version());
}

arena::ArenaDef read_arena(const Source& source, const Limits& limits) {
  const JsonDocument document(source, limits);
  return read_arena(document.root());
}

}  // namespace tamis::io
