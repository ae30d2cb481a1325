#include "arena/state.hpp"
#include "formats/arena/arena_json.hpp"
#include "tamis/io/arena_file.hpp"

namespace tamis::io {
namespace {

void store_agent(JsonWriter& json, const arena::Agent& agent, const arena::Progress& progress) {
  json.begin_object(Layout::line).field("position", agent.position).field("heading", agent.heading);
  json.field("hit", agent.hit).field("distance", agent.distance).field("random", progress.random.state());
  json.field("curvature", progress.curvature).field("dodge", progress.dodge).field("waypoint", progress.waypoint);
  json.field("fallen", agent.fallen, false)
      .field("rat", Vec3{progress.rat.burst, progress.rat.drive, progress.rat.sway}, Vec3{});
  if (const auto& steering = progress.steering) {
    json.field("steered_velocity", steering->velocity).field("steered_heading", steering->heading);
  }
  json.end();
}

void restore_agent(const Json& object, arena::ArenaState& state, std::size_t index) {
  object.allow({"position", "heading", "hit", "distance", "random", "curvature", "dodge", "waypoint",
                "steered_velocity", "steered_heading", "fallen", "rat"});
  arena::Agent& agent = state.agents[index];
  agent = {.position = object["position"].vec<3>(),
           .heading = object["heading"].number(),
           .hit = std::string(object["hit"].text()),
           .distance = object["distance"].non_negative(),
           .fallen = object["fallen"].boolean(false)};
  if (agent.position.y < 0) object["position"].fail("is below the floor");
  find_regions(state, agent, agent.regions);

  arena::Progress& progress = state.progress[index];
  progress = {.curvature = object["curvature"].number(),
              .dodge = object["dodge"].number(),
              .waypoint = object["waypoint"].whole()};
  const Vec3 rat = object["rat"].vec<3>({});
  progress.rat = {rat.x, rat.y, rat.z};
  progress.random.set_state(object["random"].whole());
  if (const Json velocity = object["steered_velocity"]) {
    progress.steering = {velocity.vec<2>(), object["steered_heading"].maybe(&Json::number)};
  }
}

void restore_door(const Json& object, arena::ArenaState& state, std::size_t index) {
  object.allow({"state", "target", "due"});
  show_door(state, index, read_door_state(object["state"]));
  state.doors[index].due = object["due"].whole();
  if (!object["target"]) return;
  state.doors[index].target = static_cast<arena::DoorState>(object["target"].choice({"open", "closed", "locked"}));
  state.busy_doors.push_back(index);
}

arena::Event restore_event(const Json& item) {
  std::vector<std::string_view> types;
  for (int type = 0; type <= static_cast<int>(arena::EventType::place_refused); ++type) {
    types.push_back(name(static_cast<arena::EventType>(type)));
  }
  const std::vector<Json> parts = item.tuple(4);
  return {parts[0].whole(), static_cast<arena::EventType>(parts[1].choice(types)), std::string(parts[2].text()),
          std::string(parts[3].text())};
}

void restore_script_position(const Json& root, arena::ArenaState& state) {
  const auto below = [](const Json& value, std::size_t count) {
    return static_cast<std::size_t>(value.integer(0, static_cast<std::int64_t>(count) - 1));
  };
  const std::size_t triggers = state.def().triggers.size();
  state.timeline_done = below(root["timeline_done"], state.def().timeline.size() + 1);
  state.fired.clear();
  for (const Json& fired : root["fired"].tuple(triggers)) state.fired.push_back(fired.boolean());
  // Version 1 has no counters, and all that it has pending are plain delays.
  const bool has_counters = root.version() > 1;
  state.pending.clear();
  for (const Json item : root["pending"].items()) {
    const std::vector<Json> parts = item.tuple(has_counters ? 5 : 2);
    arena::PendingTrigger entry{parts[0].whole(), below(parts[1], triggers)};
    if (has_counters) {
      if (parts[2]) entry.agent = below(parts[2], state.agents.size());
      entry.event = parts[3].whole();
      entry.tested = parts[4].boolean();
    }
    state.pending.push_back(entry);
  }
  if (!has_counters) return;
  state.causes = root["causes"].whole();
  state.holding.clear();
  for (const Json& holding : root["holding"].tuple(triggers)) state.holding.push_back(holding.boolean());
  state.counters.clear();
  for (const Json& value : root["counters"].tuple(state.def().counters.size())) {
    state.counters.push_back(value.integer(-arena::max_count, arena::max_count));
  }
}

void store_script_position(JsonWriter& json, const arena::ArenaState& state) {
  const auto store_flags = [&](std::string_view key, const std::vector<bool>& flags) {
    json.key(key).begin_list(Layout::line);
    for (const bool flag : flags) json.value(flag);
    json.end();
  };
  json.field("timeline_done", state.timeline_done).field("counters", state.counters).field("causes", state.causes);
  store_flags("fired", state.fired);
  store_flags("holding", state.holding);
  json.key("pending").begin_list();
  for (const arena::PendingTrigger& entry : state.pending) {
    if (entry.done) continue;
    json.begin_list(Layout::line).value(entry.due).value(entry.trigger).value(entry.agent);
    json.value(entry.event).value(entry.tested).end();
  }
  json.end();
}

}  // namespace

std::string store_arena(const arena::Arena& arena) {
  const arena::ArenaState& state = arena.state();
  OutputText output;
  JsonWriter json(output);
  write_arena(json.begin_file().key("definition"), state.def());
  if (state.layout != state.script->layout) write_layout(json.key("snapshot"), state.layout->def);
  json.field("seed", state.seed).field("step", state.step).field("end_reason", state.end_reason);
  json.key("agents").begin_list();
  for (std::size_t i = 0; i < state.agents.size(); ++i) store_agent(json, state.agents[i], state.progress[i]);
  json.end().key("doors").begin_list();
  for (const arena::DoorProgress& door : state.doors) {
    json.begin_object(Layout::line).field("state", name(door.state)).field("due", door.due);
    if (door.target) json.field("target", name(*door.target));
    json.end();
  }
  store_script_position(json.end(), state);
  json.key("events").begin_list();
  for (const arena::Event& event : state.events) {
    json.begin_list(Layout::line)
        .value(event.step)
        .value(name(event.type))
        .value(event.subject)
        .value(event.object)
        .end();
  }
  json.end().end();
  return std::move(output.text);
}

arena::Arena restore_arena(const Source& source, const Limits& limits) {
  // Restoring runs no steps, and a program may have defined more of them than a file is allowed.
  Limits own_limits = limits;
  own_limits.steps = UINT64_MAX;
  const JsonDocument document(source, own_limits);
  const Json root =
      document.root().file({"definition", "snapshot", "seed", "step", "end_reason", "agents", "doors", "timeline_done",
                            "fired", "holding", "pending", "causes", "counters", "events"});
  const arena::ArenaDef def = read_arena(root["definition"].required());
  arena::Arena arena = root["definition"].blame([&] { return arena::Arena(def); });
  arena::ArenaState& state = arena.state();

  // Undo what step 0 did, which the stored state holds the outcome of.
  restore_first_layout(state);
  if (const Json snapshot = root["snapshot"]) {
    const arena::LayoutDef layout = read_layout(snapshot);
    snapshot.blame([&] { replace_layout(state, std::make_shared<const arena::Layout>(build(layout))); });
  }
  state.seed = root["seed"].whole();
  state.step = state.now = static_cast<std::uint64_t>(root["step"].integer(0));
  state.end_reason = root["end_reason"].maybe(&Json::text);
  const std::vector<Json> agents = root["agents"].tuple(state.agents.size());
  for (std::size_t i = 0; i < agents.size(); ++i) restore_agent(agents[i], state, i);
  const std::vector<Json> doors = root["doors"].tuple(state.doors.size());
  for (std::size_t i = 0; i < doors.size(); ++i) restore_door(doors[i], state, i);
  restore_script_position(root, state);
  state.events.clear();
  for (const Json item : root["events"].items()) state.events.push_back(restore_event(item));
  return arena;
}

}  // namespace tamis::io
