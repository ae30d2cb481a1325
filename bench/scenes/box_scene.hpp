#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tamis/core/aabb.hpp"
#include "tamis/core/random.hpp"

namespace tamis::bench {

/// A box's filter, with Box2D's rules for the bits and for a negative group.
struct Tag {
  std::uint64_t layers = 1, mask = UINT64_MAX;
  std::int32_t group = 0;
  bool is_static = false;
  std::optional<std::uint32_t> body{}, env{};
};

inline bool bits_match(const Tag& a, const Tag& b) { return (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0; }

/// Layer `team` of 32, which meets only its two neighbours.
Tag team_tag(std::uint32_t team);

enum class Motion { straight, wandering, teleporting };

/// Boxes that move inside rooms and reflect at the walls. Centres and half-extents are multiples of 2^-14, so that
/// within 1,024 of the origin a peer that works in float sees exactly the same boxes.
class BoxScene {
 public:
  double speed = 0.05;  ///< a step, of the boxes added from now on
  Motion motion = Motion::straight;
  double churn = 0;  ///< the share of boxes that is replaced in each step; as many again change team

  /// Puts the centre anywhere in `room`. Static boxes are added last.
  void add(const Aabb3& room, const Vec3& half_extents, const Tag& tag = {});
  void advance();

  std::uint32_t size() const { return static_cast<std::uint32_t>(boxes_.size()); }
  std::span<const Aabb3> boxes() const { return boxes_; }
  std::span<const Aabb3> moving_boxes() const { return boxes().first(movers_.size()); }
  std::span<const Tag> tags() const { return tags_; }
  /// The ids that the last step removed and gave to new boxes, and those whose team it changed.
  std::span<const std::uint32_t> replaced() const { return replaced_; }
  std::span<const std::uint32_t> retagged() const { return retagged_; }

 private:
  struct Mover {
    Vec3 center, velocity, half_extents;
    Aabb3 room;
  };

  Vec3 point_in(const Aabb3& room);
  void move(Mover& mover);
  void change_members();

  Random random_{1};
  std::vector<Mover> movers_;
  std::vector<Aabb3> boxes_;
  std::vector<Tag> tags_;
  std::vector<std::uint32_t> replaced_, retagged_;
};

inline Aabb3 cube(double side) { return {Vec3{}, Vec3::all(side)}; }

/// `count` unit boxes of one class, as dense as 100,000 in a cube of side 81.
BoxScene uniform_scene(std::uint32_t count, double speed = 0.05, Motion motion = Motion::straight);

}  // namespace tamis::bench
