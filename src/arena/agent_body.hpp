#pragma once

#include <optional>
#include <span>
#include <string>

#include "arena/state.hpp"

namespace tamis::arena {

inline bool meets_walls(const AgentDef& agent) { return (agent.filter.collision_mask & solid_layer) != 0; }
inline bool is_blocked_by(const AgentDef& agent, const AgentDef& other) {
  return &agent != &other && (agent.filter.collision_mask & other.filter.collision_layer) != 0;
}
Vec3 center_of(const ArenaState& state, std::size_t agent);

/// One agent among the pieces and some of the other agents. Only one may exist at a time, and no door may change.
class AgentBody {
 public:
  AgentBody(ArenaState& state, std::size_t agent, std::span<const std::uint32_t> others);
  /// Among all the other agents.
  AgentBody(ArenaState& state, std::size_t agent);
  AgentBody(const AgentBody&) = delete;
  AgentBody& operator=(const AgentBody&) = delete;
  ~AgentBody() = default;

  /// Where a walk from `feet` would end. The position is that of the feet.
  Move<3> walk(const Vec3& feet, const Vec2& displacement);
  std::optional<ObstacleHit<3>> overlap(const Vec3& feet);
  /// The feet on the first ground at or below `feet`, or on top of a ramp or deck that they are in.
  /// Nothing where that place is not free.
  std::optional<Vec3> stand(const Vec3& feet);
  /// The piece or agent that an obstacle's user data stands for.
  const std::string& id_of(std::uint64_t user_data) const;

 private:
  struct Gatherer {
    ArenaState& state;
    std::size_t agent;

    void operator()(const Aabb3& box, std::vector<Obstacle<3>>& found) const;
  };

  static std::span<const Obstacle<3>> list_extra(ArenaState& state, std::size_t agent,
                                                 std::span<const std::uint32_t> others);

  Gatherer gatherer_;
  Surroundings<3> around_;
  Vec3 feet_to_center_;
};

/// Moves every agent that a new layout left inside something, or outside its walls, to the nearest free place.
void relocate_agents(ArenaState& state, const Layout& before);

}  // namespace tamis::arena
