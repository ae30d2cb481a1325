#pragma once

// All that a running arena holds. The files beside this one each work on one aspect of it.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/surroundings.hpp"
#include "tamis/arena/arena.hpp"
#include "tamis/core/random.hpp"
#include "tamis/motion/boom.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::arena {

/// A layout's colliders. Their indices ascend with the pieces' numbers, so that ties never depend on past snapshots.
struct Solids {
  World3 world{scheme()};
  std::vector<Collider> colliders;
  std::vector<std::uint32_t> piece_at;  ///< by collider index
  std::map<std::string, std::size_t, std::less<>> door_by_id;
  Aabb2 roaming;  ///< the floor and the outline, which foragers keep to

  void replace(const Layout& layout);
};

/// What never changes during a run, shared by all copies.
struct Script {
  explicit Script(ArenaDef definition);

  ArenaDef def;
  std::shared_ptr<const Layout> layout;
  Solids solids;
  std::vector<Mover3> movers;
  std::map<std::string, std::size_t, std::less<>> agent_by_id;
  std::vector<std::size_t> timeline_order;  ///< by step, and within a step as written
  Shape3 plain = Shape3::halfspace({0, 1, 0});
  std::optional<Boom3> boom;
  std::size_t followed = 0;
};

struct Steering {
  Vec2 velocity;
  std::optional<double> heading;
};

/// How far an agent has got with its `moves`.
struct Progress {
  Random random = Random();
  double curvature = 0;  ///< of a forager's path, in its standard deviations
  double dodge = 0;      ///< degrees that a forager has still to turn away from a wall
  std::uint64_t waypoint = 0;
  std::optional<Steering> steering;
};

struct DoorProgress {
  DoorState state = DoorState::closed;
  std::optional<DoorState> target;  ///< of a transition; or, while it is open, what it waits to become
  std::uint64_t due = 0;            ///< the step at which the transition ends
};

struct PendingTrigger {
  std::uint64_t due = 0, trigger = 0;
};

/// What is kept only to save time.
struct Scratch {
  std::vector<Neighbourhood<3>> nearby;  ///< by agent
  std::vector<Collider> colliders;
  std::vector<Obstacle<3>> extra;
  std::vector<std::uint32_t> regions;
  std::optional<PairFinder<2>> crowd;
  std::vector<Aabb2> reach;                        ///< by agent: where it may get to in this step
  std::vector<std::vector<std::uint32_t>> others;  ///< by agent: those that it may meet in this step
};

struct ArenaState {
  explicit ArenaState(std::shared_ptr<const Script> shared) : script(std::move(shared)) {}

  std::shared_ptr<const Script> script;
  std::shared_ptr<const Layout> layout;
  std::optional<Solids> own_solids;  ///< none until they first differ from the script's

  std::uint64_t seed = 0;
  std::uint64_t step = 0;  ///< the last that was completed
  std::uint64_t now = 0;   ///< the step that new events belong to
  std::vector<Agent> agents;
  std::vector<Progress> progress;
  std::vector<DoorProgress> doors;
  std::vector<std::size_t> busy_doors;  ///< those with a target, ascending
  std::size_t timeline_done = 0;
  std::vector<bool> fired;  ///< by trigger
  std::vector<PendingTrigger> pending;
  std::vector<Event> events;
  std::optional<std::string> end_reason;
  Scratch scratch;

  const ArenaDef& def() const { return script->def; }
  const Solids& solids() const { return own_solids ? *own_solids : script->solids; }
  /// Also drops what agents remember of the obstacles around them.
  Solids& edit_solids();
  void log(EventType type, std::string subject, std::string object = {});
  /// `steps` after `now`, or never where that would overflow.
  std::uint64_t in_steps(std::uint64_t steps) const { return now + std::min(steps, UINT64_MAX - now); }
};

// state.cpp
/// `steps * dt`, but 0.3 for three steps of 0.1.
double time_of(std::uint64_t steps, double dt);
void require_index(std::string_view noun, std::size_t index, std::size_t count);

// script.cpp
void refuse_shared_ids(const Script& script, const Layout& layout);
std::size_t find_agent(const Script& script, std::string_view id, std::string_view place = {});

// doors.cpp
void reset_doors(ArenaState& state);
/// Sets a door's state, its look and its collider, without an event.
void show_door(ArenaState& state, std::size_t door, DoorState shown);
void command_door(ArenaState& state, std::size_t door, DoorAction action);
/// Ends the transitions that are due, and shuts the waiting doors that are clear.
void advance_doors(ArenaState& state);

// moves.cpp
/// Into (-180, 180].
double wrapped_degrees(double angle);
void move_agents(ArenaState& state);

// reactions.cpp
/// Logs who has entered and left regions since `before` was the layout, and queues the triggers that this fires.
void update_regions(ArenaState& state, const Layout& before);
void restore_first_layout(ArenaState& state);
/// Swaps the pieces, and nothing else.
void replace_layout(ArenaState& state, std::shared_ptr<const Layout> layout);
void apply_snapshot(ArenaState& state, std::shared_ptr<const Layout> layout);
void end_run(ArenaState& state, std::string reason);
void run_timeline(ArenaState& state);
void run_triggers(ArenaState& state);

}  // namespace tamis::arena
