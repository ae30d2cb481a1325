#pragma once

/// @file
/// Many copies of an arena that step together, as for reinforcement learning.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tamis/arena/arena.hpp"
#include "tamis/core/executor.hpp"

namespace tamis::arena {

/// What the steered agent of one arena does in a step.
struct Control {
  double speed = 0;  ///< along its new heading, in the plan's lengths per unit of time
  double turn = 0;   ///< added to its heading first, in degrees
};

/// Many copies of one arena, each with one steered agent, stepped in one call. Each list that a call takes has an entry
/// for each copy, or one for all. A refused call changes no copy. After an interrupt (`InterruptScope`), each copy
/// has had the whole call or none of it. A copy of the batch is independent.
class Batch {
 public:
  /// Makes `count` copies of `first` as it stands. Refuses an agent that it lacks.
  Batch(const Arena& first, std::size_t count, std::size_t agent, Executor executor = {});

  /// The copies, which may be edited one by one. They stay in place as long as the batch lives.
  std::span<Arena> arenas() { return arenas_; }
  /// The same, to be read.
  std::span<const Arena> arenas() const { return arenas_; }
  /// The number of the steered agent.
  std::size_t agent() const { return agent_; }
  /// How many sensor rays that agent has.
  std::size_t ray_count() const { return ray_count_; }
  /// The ids of the regions that `first` had, which `observe` reports whatever the layouts become.
  const std::vector<std::string>& regions() const { return regions_; }

  /// Puts each copy that has a seed back to step 0.
  /// `starts`, unless it is empty, says where the steered agent starts in each. Refuses what `Arena::reset` does.
  void reset(std::span<const std::optional<std::uint64_t>> seeds, std::span<const Start> starts = {});
  /// Steers and steps each copy that has a control. Refuses one that is not finite.
  void step(std::span<const std::optional<Control>> controls);
  /// Acts on a door in each copy where `chosen` is true. Refuses a door that one of them lacks.
  void act(std::string_view door, DoorAction action, std::span<const bool> chosen);
  /// Fills `ray_count()` distances for each copy, and for each copy and region a 1 where the agent is in it, or else 0.
  /// Refuses spans of other sizes.
  void observe(std::span<double> ranges, std::span<std::uint8_t> inside) const;
  /// Fills in the steered agent's heading and position for each copy. Refuses a span of another size.
  void observe_poses(std::span<PoseObservation> poses) const;

 private:
  void for_each(FunctionRef<void(std::size_t)> work) const;

  std::vector<Arena> arenas_;
  std::size_t agent_, ray_count_;
  std::vector<std::string> regions_;
  std::map<std::string, std::size_t> region_by_id_;
  Executor executor_;
};

}  // namespace tamis::arena
