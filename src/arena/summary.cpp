#include "tamis/arena/summary.hpp"

#include "arena/state.hpp"

namespace tamis::arena {

std::size_t Summary::column(const std::string& region) {
  const auto [place, is_new] = columns_.emplace(region, columns_.size());
  for (std::size_t agent = 0; is_new && agent < agents.size(); ++agent) {
    agents[agent].regions.push_back({region});
    steps_spent_[agent].push_back(0);
  }
  return place->second;
}

void Summary::count(const Arena& arena, const Event& event) {
  ++events;
  if (event.type != EventType::enter) return;
  const std::size_t region = column(event.object);
  RegionVisits& visits = agents[arena.agent_index(event.subject)].regions[region];
  if (visits.entries++ == 0) visits.first_entry = arena.time();
}

void Summary::add(const Arena& arena) {
  const bool first = !layout_;
  if (first) {
    for (const AgentDef& agent : arena.def().agents) agents.push_back({agent.id});
    steps_spent_.resize(agents.size());
    for (std::size_t piece = 0; piece < arena.layout().pieces.size(); ++piece) {
      if (!arena.look(piece).solid) not_solid.push_back(arena.layout().pieces[piece].id);
    }
  }
  if (arena.agents().size() != agents.size()) fail("a summary cannot go on with another arena");
  end_reason = arena.end_reason();
  if (!first && arena.step_count() == steps) return;
  if (layout_ != arena.shared_layout()) {
    layout_ = arena.shared_layout();
    column_of_.clear();
    for (const RegionDef& region : layout_->def.regions) column_of_.push_back(column(region.id));
  }
  steps = arena.step_count();
  seed = arena.seed();
  time = arena.time();
  for (const Event& event : arena.events()) {
    if (event.step == steps) count(arena, event);
  }
  for (std::size_t index = 0; index < agents.size(); ++index) {
    const Agent& agent = arena.agents()[index];
    AgentSummary& summary = agents[index];
    summary.position = agent.position;
    summary.distance = agent.distance;
    if (first) continue;
    if (!agent.hit.empty()) ++summary.hits;
    for (const std::uint32_t region : agent.regions) {
      const std::size_t place = column_of_[region];
      summary.regions[place].time = time_of(++steps_spent_[index][place], arena.def().dt);
    }
  }
}

}  // namespace tamis::arena
