#include <fmt/core.h>

#include "arena/agent_body.hpp"
#include "arena/edges.hpp"
#include "arena/protocol_checks.hpp"

namespace tamis::arena {
namespace {

/// The others whose plans overlap the agent's at a point, which alone can be in its way there.
std::vector<std::uint32_t> agents_around(const ArenaState& state, std::size_t agent, const Vec2& point) {
  const std::vector<AgentDef>& defs = state.def().agents;
  std::vector<std::uint32_t> others;
  for (std::uint32_t other = 0; other < defs.size(); ++other) {
    const double apart = max_component(abs(on_plan(state.agents[other].position) - point));
    if (apart <= defs[agent].radius + defs[other].radius) others.push_back(other);
  }
  return others;
}

/// Where a place is, such as "off the floor", if it is no part of the arena for this agent.
Problem out_of_bounds(const ArenaState& state, std::size_t agent, const Vec3& feet) {
  const AgentDef& def = state.def().agents[agent];
  const LayoutDef& layout = state.layout->def;
  const Vec2 point = on_plan(feet);
  if (def.at_edge == AtEdge::ignore) return std::nullopt;
  if (meets_walls(def) && is_enclosed(layout) && !contains(enclosure(layout), point)) return "outside the outer walls";
  const Edges edges(state, agent);
  if (feet.y > 0 ? edges.have_ground(feet) : edges.is_on_floor(point)) return std::nullopt;
  const RegionDef* hole = hole_at(*state.layout, point);
  return hole ? fmt::format("in the hole '{}'", hole->id) : "off the floor";
}

std::optional<Vec3> try_place(ArenaState& state, std::size_t agent, const Vec3& feet,
                              std::span<const std::uint32_t> others) {
  const std::optional<Vec3> place = AgentBody(state, agent, others).stand(feet);
  return place && !out_of_bounds(state, agent, *place) ? place : std::nullopt;
}

/// Uniform over the places in a region at which the agent fits and has ground under its centre. Nothing where the
/// layout lacks the region, or it has no room.
std::optional<Vec3> random_place(ArenaState& state, std::size_t agent, const std::string& id) {
  constexpr int most_tries = 20'000;
  const auto region = std::ranges::find(state.layout->def.regions, id, &RegionDef::id);
  if (region == state.layout->def.regions.end()) return std::nullopt;
  const Aabb2 bounds = bounds_of(region->area);
  for (int tries = 0; tries < most_tries; ++tries) {
    const Vec2 shares = state.progress[agent].random.point<2>(0, 1);
    const Vec2 point = bounds.lo + Vec2{shares.x * bounds.size().x, shares.y * bounds.size().y};
    if (!contains(region->area, point)) continue;
    const Vec3 feet = in_world(point, state.def().agents[agent].elevation);
    const std::optional<Vec3> place = try_place(state, agent, feet, agents_around(state, agent, point));
    if (place && contains(region->area, on_plan(*place)) && !Edges(state, agent).is_overhanging(*place)) return place;
  }
  return std::nullopt;
}

Vec3 required_random_place(ArenaState& state, std::size_t agent, const std::string& region) {
  if (const std::optional<Vec3> place = random_place(state, agent, region)) return *place;
  fail(fmt::format("agent '{}': no free place for it was found in region '{}'", state.def().agents[agent].id, region));
}

double random_heading(ArenaState& state, std::size_t agent) {
  return wrapped_degrees(state.progress[agent].random.uniform(-180, 180));
}

/// By agent: whether its plan overlaps another's.
std::vector<bool> find_crowded(const ArenaState& state) {
  std::vector<bool> crowded(state.agents.size(), false);
  if (crowded.size() < 2) return crowded;
  std::vector<Aabb2> boxes;
  std::vector<Filter> filters;
  std::vector<std::size_t> agents;
  for (std::size_t agent = 0; agent < crowded.size(); ++agent) {
    if (state.agents[agent].fallen) continue;
    const AgentDef& def = state.def().agents[agent];
    boxes.push_back(Aabb2::around(on_plan(state.agents[agent].position), Vec2::all(def.radius)));
    filters.push_back(def.filter);
    agents.push_back(agent);
  }
  for (const auto [a, b] : find_pairs(boxes, filters, scheme())) crowded[agents[a]] = crowded[agents[b]] = true;
  return crowded;
}

}  // namespace

Vec3 free_place(ArenaState& state, std::size_t agent, const Vec3& feet, std::string_view verb) {
  AgentBody body(state, agent, agents_around(state, agent, on_plan(feet)));
  const std::optional<Vec3> place = body.stand(feet);
  const Problem problem = place ? out_of_bounds(state, agent, *place)
                                : fmt::format("inside '{}'", body.id_of(body.overlap(feet)->obstacle.user_data));
  if (!problem) return *place;
  fail(fmt::format("agent '{}': at ({}, {}) it {} {}", state.def().agents[agent].id, feet.x, feet.z, verb, *problem));
}

void start_agents(ArenaState& state, std::size_t agent, const Start& start) {
  const std::vector<AgentDef>& defs = state.def().agents;
  state.agents.clear();
  state.scratch.others.resize(defs.size());
  for (std::size_t i = 0; i < defs.size(); ++i) {
    const AgentDef& def = defs[i];
    const Start given = i == agent ? start : Start{};
    const double heading = def.random_heading ? random_heading(state, i) : def.heading;
    // One that has yet to draw its place is in nobody's way, like one that has fallen.
    state.agents.push_back({.position = in_world(given.position.value_or(def.position), def.elevation),
                            .heading = wrapped_degrees(given.heading.value_or(heading)),
                            .fallen = !given.position && !def.start_region.empty()});
  }
  const std::vector<bool> crowded = find_crowded(state);
  for (std::size_t i = 0; i < defs.size(); ++i) {
    if (state.agents[i].fallen) continue;
    Vec3& feet = state.agents[i].position;
    const auto place = crowded[i] ? std::nullopt : try_place(state, i, feet, {});
    feet = place ? *place : free_place(state, i, feet, "starts");
  }
  for (std::size_t i = 0; i < defs.size(); ++i) {
    if (!state.agents[i].fallen) continue;
    state.agents[i].position = required_random_place(state, i, defs[i].start_region);
    state.agents[i].fallen = false;
  }
}

void check_placements(const std::shared_ptr<const Script>& script) {
  bool has_placements = false, has_snapshots = false;
  for_each_action(script->def, [&](const Action& action, const std::string& /*place*/, const TriggerDef* /*trigger*/) {
    has_placements = has_placements || std::holds_alternative<PlaceAgent>(action);
    has_snapshots = has_snapshots || std::holds_alternative<LayoutDef>(action);
  });
  if (!has_placements || has_snapshots || script->def.agents.empty()) return;

  // Doors and other agents may be out of the way by then.
  ArenaState empty(script);
  restore_first_layout(empty);
  for (std::size_t door = 0; door < empty.doors.size(); ++door) show_door(empty, door, DoorState::open);
  empty.agents.resize(script->def.agents.size(), {.fallen = true});
  empty.progress.resize(empty.agents.size());
  for_each_action(script->def, [&](const Action& action, const std::string& place, const TriggerDef* trigger) {
    const auto* placement = std::get_if<PlaceAgent>(&action);
    if (placement == nullptr) return;
    const std::string& id = placement->agent.empty() && trigger != nullptr ? trigger->agent : placement->agent;
    const std::size_t agent = id.empty() ? 0 : find_id(script->agent_by_id, "agent", id);
    const double elevation = script->def.agents[agent].elevation;
    try {
      if (placement->position) free_place(empty, agent, in_world(*placement->position, elevation), "would be");
      if (!placement->region.empty()) required_random_place(empty, agent, placement->region);
    } catch (const Error& error) {
      throw error.within(place);
    }
  });
}

void place_agent(ArenaState& state, std::size_t agent, const PlaceAgent& action) {
  const AgentDef& def = state.def().agents[agent];
  const bool to_start = !action.position && action.region.empty();
  const std::string& region = to_start ? def.start_region : action.region;
  const Vec3 wanted = in_world(action.position.value_or(def.position), def.elevation);
  const std::optional<Vec3> place = region.empty()
                                        ? try_place(state, agent, wanted, agents_around(state, agent, on_plan(wanted)))
                                        : random_place(state, agent, region);
  if (!place && !region.empty()) {
    state.log(EventType::place_refused, def.id, region);
    return;
  }

  Agent& placed = state.agents[agent];
  placed.fallen = true;  // lifted out of its regions
  update_regions(state, agent, *state.layout, true);
  placed.fallen = false;
  placed.position = place.value_or(wanted);
  const char* const where = to_start ? "start" : "position";
  state.log(EventType::placed, def.id, action.region.empty() ? where : action.region);
  if (!place) relocate(state, agent, *state.layout);

  if (action.random_heading || (to_start && !action.heading && def.random_heading)) {
    placed.heading = random_heading(state, agent);
  } else if (action.heading || to_start) {
    placed.heading = wrapped_degrees(action.heading.value_or(def.heading));
  }
  Progress& progress = state.progress[agent];
  progress.dodge = progress.rat.sway = 0;
  if (to_start) progress.waypoint = 0;
  update_regions(state, agent, *state.layout, true);
}

}  // namespace tamis::arena
