#include "tamis/arena/arena.hpp"

#include <fmt/core.h>

#include "arena/agent_body.hpp"
#include "arena/area.hpp"
#include "arena/checks.hpp"
#include "tamis/core/interrupt.hpp"
#include "tamis/core/text.hpp"

namespace tamis::arena {
namespace {

/// What a program does between two steps belongs to the later one.
ArenaState& between_steps(ArenaState& state) {
  state.now = state.step + 1;
  state.scratch.agent_tree.built.reset();
  return state;
}

void begin_run(ArenaState& state, std::uint64_t seed, std::size_t agent, const Start& start) {
  const ArenaDef& def = state.def();
  state.seed = seed;
  state.step = state.now = state.causes = 0;
  state.scratch.agent_tree.built.reset();
  restore_first_layout(state);
  state.timeline_done = 0;
  state.fired.assign(def.triggers.size(), false);
  state.holding = state.fired;
  state.pending.clear();
  state.counters.clear();
  for (const CounterDef& counter : def.counters) state.counters.push_back(counter.start);
  state.events.clear();
  state.end_reason.reset();
  state.progress.clear();
  for (std::size_t i = 0; i < def.agents.size(); ++i) state.progress.push_back({Random(seed, i)});
  start_agents(state, agent, start);
  run_timeline(state);
  update_regions(state, *state.layout);
  run_triggers(state);
}

/// For a start that may be refused, which must leave the running state as it is.
Owned<ArenaState> new_run(const ArenaState& running, std::optional<std::uint64_t> seed, std::size_t agent,
                          const Start& start) {
  Owned<ArenaState> state(std::in_place, running.script);
  begin_run(*state, seed.value_or(running.seed), agent, start);
  return state;
}

}  // namespace

Arena::Arena(ArenaDef def) : state_(std::in_place, std::make_shared<const Script>(std::move(def))) {
  check_placements(state_->script);
  begin_run(*state_, state_->def().seed, 0, {});
}

Problem Arena::check(const ArenaDef& def) {
  try {
    const Arena trial(def);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::interrupted) throw;
    return error.what();
  }
  return std::nullopt;
}

void Arena::reset(std::optional<std::uint64_t> seed) {
  if (state_->script->has_random_starts) {
    state_ = new_run(*state_, seed, 0, {});
  } else {
    const InterruptScope whole(nullptr);
    begin_run(*state_, seed.value_or(state_->seed), 0, {});
  }
}

void Arena::reset(std::optional<std::uint64_t> seed, std::size_t agent, const Start& start) {
  require_index("agent", agent, state_->agents.size());
  const AgentDef values{.position = start.position.value_or(Vec2{}), .heading = start.heading.value_or(0)};
  refuse_fault(find_fault(values), "agent", def().agents[agent].id);
  state_ = new_run(*state_, seed, agent, start);
}

void Arena::step() {
  const InterruptScope whole(nullptr);  // half a step is no state to go on from
  ArenaState& state = between_steps(*state_);
  std::erase_if(state.events, [&](const Event& event) { return event.step < state.now; });
  run_timeline(state);
  const bool follows_paths = def().region_test == RegionTest::path, may_push = !state.busy_doors.empty();
  advance_doors(state);
  if (follows_paths && may_push) update_regions(state, *state.layout);
  move_agents(state);
  if (!follows_paths) update_regions(state, *state.layout);
  run_triggers(state);
  state.step = state.now;
}

const ArenaDef& Arena::def() const { return state_->def(); }
std::uint64_t Arena::step_count() const { return state_->step; }
std::uint64_t Arena::steps() const { return state_->script->steps; }
double Arena::time() const { return time_of(state_->step, def().dt); }
std::uint64_t Arena::seed() const { return state_->seed; }
bool Arena::finished() const { return state_->step >= steps() || state_->end_reason; }
const std::optional<std::string>& Arena::end_reason() const { return state_->end_reason; }
std::span<const Event> Arena::events() const { return state_->events; }
void Arena::end(std::string reason) { end_run(between_steps(*state_), std::move(reason)); }

std::span<const Agent> Arena::agents() const { return state_->agents; }
std::size_t Arena::agent_index(std::string_view id) const { return find_id(state_->script->agent_by_id, "agent", id); }

void Arena::steer(std::size_t agent, const Vec2& velocity, std::optional<double> heading) {
  require_index("agent", agent, state_->agents.size());
  if (!in_range(velocity) || !std::isfinite(heading.value_or(0))) {
    fail(fmt::format("agent '{}': velocity and heading must be finite", def().agents[agent].id));
  }
  if (heading) heading = wrapped_degrees(*heading);
  state_->progress[agent].steering = {velocity, heading};
}

void Arena::release(std::size_t agent) {
  require_index("agent", agent, state_->agents.size());
  state_->progress[agent].steering.reset();
}

void Arena::place(std::size_t agent, const Vec2& position, double elevation) {
  require_index("agent", agent, state_->agents.size());
  refuse_fault(find_fault(AgentDef{.position = position, .elevation = elevation}), "agent", def().agents[agent].id);
  state_->agents[agent].position = free_place(*state_, agent, in_world(position, elevation), "would be");
  state_->agents[agent].fallen = false;
  update_regions(between_steps(*state_), agent, layout());
}

ColliderDef<3> Arena::agent_collider(std::size_t agent) const {
  require_index("agent", agent, state_->agents.size());
  return {.shape = state_->script->movers[agent].shape(),
          .position = center_of(*state_, agent),
          .filter = def().agents[agent].filter,
          .enabled = !state_->agents[agent].fallen,
          .user_data = layout().pieces.size() + agent};
}

std::size_t Arena::door_index(std::string_view id) const {
  const auto found = state_->solids().door_by_id.find(id);
  if (found != state_->solids().door_by_id.end()) return found->second;
  std::vector<std::string_view> known;
  for (const Door& door : layout().doors) known.emplace_back(door.def.id);
  fail(unknown_word_message("door", id, known));
}

DoorState Arena::door_state(std::size_t door) const {
  require_index("door", door, state_->doors.size());
  return state_->doors[door].state;
}

void Arena::act(std::size_t door, DoorAction action) {
  require_index("door", door, state_->doors.size());
  command_door(between_steps(*state_), door, action);
  update_regions(*state_, layout());
}

void Arena::apply(const LayoutDef& snapshot) {
  auto built = std::make_shared<const Layout>(build(snapshot));
  refuse_shared_ids(*state_->script, *built);
  const InterruptScope whole(nullptr);
  apply_snapshot(between_steps(*state_), std::move(built));
}

std::span<const std::int64_t> Arena::counters() const { return state_->counters; }
std::size_t Arena::counter_index(std::string_view id) const {
  return find_id(state_->script->counter_by_id, "counter", id);
}

void Arena::set_counter(std::size_t counter, std::int64_t value) {
  require_index("counter", counter, state_->counters.size());
  refuse_fault(find_fault(Action(ChangeCounter{.value = value})), "counter", def().counters[counter].id);
  arena::set_counter(between_steps(*state_), counter, value);
}

void Arena::mark(std::string text, std::optional<std::size_t> agent) {
  if (agent) require_index("agent", *agent, state_->agents.size());
  if (text.empty()) fail("a mark needs some text");
  between_steps(*state_).log(EventType::mark, agent ? def().agents[*agent].id : "", std::move(text));
}

const Layout& Arena::layout() const { return *state_->layout; }
const std::shared_ptr<const Layout>& Arena::shared_layout() const { return state_->layout; }
const World3& Arena::world() const { return state_->solids().world; }

Look Arena::look(std::size_t piece) const {
  require_index("piece", piece, layout().pieces.size());
  const auto door = layout().pieces[piece].door;
  return arena::look(layout(), static_cast<std::uint32_t>(piece), door ? door_state(*door) : DoorState::closed);
}

Collider Arena::collider(std::size_t piece) const {
  require_index("piece", piece, layout().pieces.size());
  return state_->solids().colliders[piece];
}

}  // namespace tamis::arena
