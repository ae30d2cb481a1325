#include <fmt/core.h>

#include <set>

#include "arena/area.hpp"
#include "arena/state.hpp"
#include "tamis/core/text.hpp"

namespace tamis::arena {
namespace {

using IdSet = std::set<std::string_view>;

void require_known(const IdSet& known, std::string_view id, std::string_view what, const std::string& place) {
  if (known.contains(id)) return;
  fail(place + ": " + unknown_word_message(what, id, std::vector<std::string_view>(known.begin(), known.end())));
}

template <class Item>
IdSet ids_of(const std::vector<Item>& items) {
  IdSet ids;
  for (const Item& item : items) ids.insert(item.id);
  return ids;
}

void require_valid_track(const Track& track, const std::string& owner, double duration) {
  if (track.samples.empty()) fail(owner + ": its track has no samples");
  require_finite(owner, "start_time", {track.start_time, 0});
  double before = -infinity;
  for (const Track::Sample& sample : track.samples) {
    require_finite(owner, "every position in its track", sample.position);
    require_finite(owner, "every time in its track", {sample.time, 0});
    if (sample.time < before)
      fail(fmt::format("{}: its track goes back from time {} to {}", owner, before, sample.time));
    before = sample.time;
  }
  const double first = track.samples.front().time;
  if (duration > 0 && first > track.start_time + duration) {
    fail(
        fmt::format("{0}: its track starts at time {1}, after the run has ended; to play it from there, give its moves "
                    "\"start_time\": {1}",
                    owner, first));
  }
}

void require_valid_moves(const Moves& moves, const std::string& owner, const ArenaDef& def) {
  if (const auto* forage = std::get_if<Forage>(&moves)) {
    require_non_negative(owner, "speed", forage->speed);
    require_positive(owner, "persistence", forage->persistence.value_or(1));
  } else if (const auto* velocity = std::get_if<Velocity>(&moves)) {
    require_finite(owner, "velocity", velocity->velocity);
  } else if (const auto* waypoints = std::get_if<Waypoints>(&moves)) {
    require_non_negative(owner, "speed", waypoints->speed);
    if (waypoints->points.empty()) fail(owner + ": it has no waypoints");
    for (const Vec2& point : waypoints->points) require_finite(owner, "every waypoint", point);
  } else if (const auto* track = std::get_if<Track>(&moves)) {
    require_valid_track(*track, owner, static_cast<double>(def.steps) * def.dt);
  }
}

Mover3 checked_mover(const AgentDef& agent, const ArenaDef& def) {
  const std::string owner = fmt::format("agent '{}'", agent.id);
  // There is no gravity: an agent that leaves an edge is on the ground again within the step.
  const MoverDef<3> mover{.radius = agent.radius,
                          .height = agent.height.value_or(0),
                          .step_height = agent.step_height.value_or(agent.radius / 4),
                          .max_slope = agent.max_slope,
                          .max_drop = std::min(1000 * agent.radius, max_coordinate)};
  refuse(check(mover), owner);
  if (agent.height && *agent.height < 2 * agent.radius) {
    fail(fmt::format("{}: height must be at least twice the radius, {}, but is {}", owner, 2 * agent.radius,
                     *agent.height));
  }
  require_finite(owner, "position", agent.position);
  require_finite(owner, "heading", {agent.heading, 0});
  require_non_negative(owner, "elevation", agent.elevation);
  require_positive(owner, "the sensors' range", agent.sensors.range.value_or(1));
  if (std::isnan(agent.sensors.fov) || agent.sensors.fov < 0 || agent.sensors.fov > 360) {
    fail(fmt::format("{}: the sensors' fov must be from 0 to 360 degrees, but is {}", owner, agent.sensors.fov));
  }
  require_valid_moves(agent.moves, owner, def);
  return Mover3(mover);
}

/// Builds every snapshot once, so that a bad one is refused before the run and not in the middle of it.
void require_valid_actions(const Script& script) {
  const ArenaDef& def = script.def;
  IdSet all_doors = ids_of(def.layout.doors), all_regions = ids_of(def.layout.regions), trigger_doors;
  const auto add_snapshot = [&](const LayoutDef& snapshot, const std::string& place) {
    try {
      refuse_shared_ids(script, build(snapshot));
    } catch (const Error& error) {
      fail(place + ": " + error.what());
    }
    all_doors.merge(ids_of(snapshot.doors));
    all_regions.merge(ids_of(snapshot.regions));
  };
  const auto place_of_trigger = [](std::size_t index) { return fmt::format("triggers[{}]", index); };

  for (std::size_t i = 0; i < def.triggers.size(); ++i) {
    for (const Action& action : def.triggers[i].actions) {
      if (const auto* snapshot = std::get_if<LayoutDef>(&action)) {
        add_snapshot(*snapshot, place_of_trigger(i));
        trigger_doors.merge(ids_of(snapshot->doors));
      }
    }
  }
  IdSet standing_doors = ids_of(def.layout.doors);
  for (const std::size_t i : script.timeline_order) {
    const TimelineEntry& entry = def.timeline[i];
    const std::string place = fmt::format("timeline[{}], at step {}", i, entry.step);
    if (const auto* snapshot = std::get_if<LayoutDef>(&entry.action)) {
      add_snapshot(*snapshot, place);
      standing_doors = ids_of(snapshot->doors);
    } else if (const auto* command = std::get_if<DoorCommand>(&entry.action)) {
      if (!trigger_doors.contains(command->door)) require_known(standing_doors, command->door, "door", place);
    }
  }
  for (std::size_t i = 0; i < def.triggers.size(); ++i) {
    const TriggerDef& trigger = def.triggers[i];
    const std::string place = place_of_trigger(i);
    require_known(all_regions, trigger.region, "region", place);
    if (!trigger.agent.empty()) find_agent(script, trigger.agent, place);
    for (const Action& action : trigger.actions) {
      if (const auto* command = std::get_if<DoorCommand>(&action))
        require_known(all_doors, command->door, "door", place);
    }
  }
}

}  // namespace

Script::Script(ArenaDef definition)
    : def(std::move(definition)), layout(std::make_shared<const Layout>(build(def.layout))) {
  require_positive("arena", "dt", def.dt);
  for (const AgentDef& agent : def.agents) {
    if (agent.id.empty()) fail("an agent has no id");
    if (!agent_by_id.emplace(agent.id, movers.size()).second)
      fail(fmt::format("two agents have the id '{}'", agent.id));
    movers.push_back(checked_mover(agent, def));
  }
  refuse_shared_ids(*this, *layout);
  if (def.camera) {
    followed = find_agent(*this, def.camera->follow, "camera");
    if (!in_range(def.camera->offset)) fail("camera: offset must be finite");
    boom.emplace(def.camera->radius, def.camera->margin);
  }
  for (std::size_t i = 0; i < def.timeline.size(); ++i) timeline_order.push_back(i);
  std::ranges::stable_sort(timeline_order, {}, [&](std::size_t i) { return def.timeline[i].step; });
  require_valid_actions(*this);
  solids.replace(*layout);
}

void refuse_shared_ids(const Script& script, const Layout& layout) {
  for (const Piece& piece : layout.pieces) {
    if (script.agent_by_id.contains(piece.id)) {
      fail(fmt::format("an agent and a {} both have the id '{}'", name(piece.kind), piece.id));
    }
  }
}

std::size_t find_agent(const Script& script, std::string_view id, std::string_view place) {
  const auto found = script.agent_by_id.find(id);
  if (found == script.agent_by_id.end()) {
    const IdSet known = ids_of(script.def.agents);
    refuse(unknown_word_message("agent", id, std::vector<std::string_view>(known.begin(), known.end())), place);
  }
  return found->second;
}

}  // namespace tamis::arena
