#include "arena/agent_body.hpp"
#include "arena/area.hpp"

namespace tamis::arena {
namespace {

void cross_border(ArenaState& state, std::size_t agent, const std::string& region, Crossing crossing) {
  const std::string& id = state.def().agents[agent].id;
  state.log(crossing == Crossing::enter ? EventType::enter : EventType::leave, id, region);
  const std::vector<TriggerDef>& triggers = state.def().triggers;
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    const TriggerDef& trigger = triggers[i];
    if (trigger.on != crossing || trigger.region != region || (trigger.once && state.fired[i])) continue;
    if (!trigger.agent.empty() && trigger.agent != id) continue;
    state.fired[i] = true;
    state.pending.push_back({state.in_steps(trigger.delay_steps), i});
  }
}

void perform(ArenaState& state, const Action& action) {
  if (const auto* snapshot = std::get_if<LayoutDef>(&action)) {
    apply_snapshot(state, std::make_shared<const Layout>(build(*snapshot)));
  } else if (const auto* end = std::get_if<EndRun>(&action)) {
    end_run(state, end->reason);
  } else {
    const auto& command = std::get<DoorCommand>(action);
    const auto found = state.solids().door_by_id.find(command.door);
    if (found == state.solids().door_by_id.end()) {
      state.log(EventType::door_refused, command.door, "missing");
    } else {
      command_door(state, found->second, command.action);
      update_regions(state, *state.layout);
    }
  }
}

}  // namespace

void update_regions(ArenaState& state, const Layout& before) {
  const std::vector<RegionDef>&old_regions = before.def.regions, &regions = state.layout->def.regions;
  if (regions.empty() && old_regions.empty()) return;
  std::vector<std::uint32_t>& inside = state.scratch.regions;
  for (std::size_t index = 0; index < state.agents.size(); ++index) {
    Agent& agent = state.agents[index];
    inside.clear();
    for (std::uint32_t region = 0; region < regions.size(); ++region) {
      if (contains(regions[region].area, on_plan(agent.position))) inside.push_back(region);
    }
    if (&regions == &old_regions && inside == agent.regions) continue;
    // By id, as a snapshot may keep a region and give it another place in the list.
    for (const std::uint32_t was : agent.regions) {
      const auto same = [&](std::uint32_t is) { return regions[is].id == old_regions[was].id; };
      if (std::ranges::none_of(inside, same)) cross_border(state, index, old_regions[was].id, Crossing::leave);
    }
    for (const std::uint32_t is : inside) {
      const auto same = [&](std::uint32_t was) { return regions[is].id == old_regions[was].id; };
      if (std::ranges::none_of(agent.regions, same)) cross_border(state, index, regions[is].id, Crossing::enter);
    }
    agent.regions = inside;
  }
}

void restore_first_layout(ArenaState& state) {
  state.layout = state.script->layout;
  state.own_solids.reset();
  state.scratch.nearby.assign(state.def().agents.size(), {});
  reset_doors(state);
}

void replace_layout(ArenaState& state, std::shared_ptr<const Layout> layout) {
  state.edit_solids().replace(*layout);
  state.layout = std::move(layout);
  reset_doors(state);
}

void apply_snapshot(ArenaState& state, std::shared_ptr<const Layout> layout) {
  const std::shared_ptr<const Layout> before = state.layout;
  replace_layout(state, std::move(layout));
  state.log(EventType::snapshot, "arena");
  relocate_agents(state, *before);
  update_regions(state, *before);
}

void end_run(ArenaState& state, std::string reason) {
  if (state.end_reason) return;
  state.log(EventType::end, reason);
  state.end_reason = std::move(reason);
}

void run_timeline(ArenaState& state) {
  const std::vector<std::size_t>& order = state.script->timeline_order;
  for (; state.timeline_done < order.size(); ++state.timeline_done) {
    const TimelineEntry& entry = state.def().timeline[order[state.timeline_done]];
    if (entry.step > state.now) return;
    perform(state, entry.action);
  }
}

void run_triggers(ArenaState& state) {
  // Triggers that these actions fire in turn wait for the next step, so that no two can fire each other for ever.
  std::size_t waiting = state.pending.size();
  for (std::size_t place = 0; waiting > 0; --waiting) {
    const PendingTrigger next = state.pending[place];
    if (next.due > state.now) {
      ++place;
      continue;
    }
    state.pending.erase(state.pending.begin() + static_cast<std::ptrdiff_t>(place));
    for (const Action& action : state.def().triggers[next.trigger].actions) perform(state, action);
  }
}

}  // namespace tamis::arena
