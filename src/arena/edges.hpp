#pragma once

// An agent stands on its centre: the ground holds it as long as that is above it, however narrow the ground is.

#include <optional>
#include <string>

#include "arena/area.hpp"
#include "arena/state.hpp"

namespace tamis::arena {

/// Where a straight way comes to an edge with a drop beyond it that is more than the agent's step height.
struct Drop {
  double t = 0;             ///< the share of the way up to the edge
  double clear_t = 0;       ///< the same up to just short of it
  Vec2 inward{};            ///< the edge's unit normal, toward the ground
  double lacking = 0;       ///< by how much the way's start is nearer to the edge than that
  Vec2 beyond{};            ///< a point just past the edge
  std::uint32_t piece = 0;  ///< whose edge it is
  bool crossed = true;      ///< false where the way only touches the edge
  bool bottomless = true;   ///< whether there is no ground at all beyond it
};

/// The edges as one agent meets them. It holds until the layout or a door changes. Positions are those of the feet.
class Edges {
 public:
  Edges(const ArenaState& state, std::size_t agent);

  /// Whether the floor ends for this agent.
  bool bound_the_floor() const { return bound_the_floor_; }
  bool matter_at(const Vec3& feet) const {
    return bound_the_floor_ || (climbs_ && (index_.has_structures || feet.y > 0));
  }

  std::optional<Drop> first_drop(const Vec3& from, const Vec3& to, FunctionRef<bool(const Drop&)> counts) const;
  /// A round foot can also ride along the side of a ramp, or off the top of a wall, with no edge under its centre. This
  /// is the drop at `from` where such a way ends with the centre over nothing.
  std::optional<Drop> overhang(const Vec3& from, const Vec3& to) const;
  /// Whether the ground under its centre is more than a step below, as where only the side of its foot is held.
  bool is_overhanging(const Vec3& feet) const;
  /// The id of the deck or ramp, or of the hole, or "floor".
  const std::string& id_of(const Drop& drop) const;

  bool is_on_floor(const Vec2& point) const;
  /// False where the floor ends for this agent, and neither it nor any piece is under its centre.
  bool have_ground(const Vec3& feet) const;
  Vec2 nearest_on_rim(const Vec2& point) const;

 private:
  std::optional<Drop> drop_at(const Edge& edge, const Vec3& from, const Vec3& to) const;
  /// The height of the first ground below `top`; minus infinity where there is none.
  double ground_below(const Vec2& point, double top) const;

  const ArenaState& state_;
  const LayoutIndex& index_;
  const MoverDef<3>& body_;
  bool bound_the_floor_, climbs_;
  double margin_;  // how far short of an edge it stops
};

/// The hole that holds a point, if any.
const RegionDef* hole_at(const Layout& layout, const Vec2& point);

}  // namespace tamis::arena
