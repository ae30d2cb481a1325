#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tamis/core/function_ref.hpp"
#include "tamis/motion/mover.hpp"

namespace tamis {

/// A mover sweeps a shape that is thinner than itself by this many radii, and then backs off to true contact. So what
/// it only grazes (the next piece of a wall, the far side of a tight corridor) is never hit.
inline constexpr double skin_in_radii = 1e-7;

template <int D>
struct Obstacle {
  const Shape<D>* shape = nullptr;
  Pose<D> pose{};
  Aabb<D> bounds{};
  Collider collider{};
  std::uint64_t user_data = 0;
  bool climbable = true;
};

/// The obstacles in one box. It may be kept from move to move while they stay as they are: no result depends on it.
template <int D>
struct Neighbourhood {
  Aabb<D> box{};
  std::vector<Obstacle<D>> obstacles{};

  void forget() { box = {}; }
};

template <int D>
struct ObstacleHit : SweepHit<D> {
  Obstacle<D> obstacle{};
};

template <int D>
bool is_convex(const Shape<D>& shape) {
  return shape.type() != ShapeType::mesh && shape.type() != ShapeType::compound;
}

template <int D>
Shape<D> ball(double radius) {
  if constexpr (D == 2) {
    return Shape2::circle(radius);
  } else {
    return Shape3::sphere(radius);
  }
}

/// What one mover can run into. Positions are those of its centre.
template <int D>
class Surroundings {
 public:
  /// Appends the obstacles whose bounds overlap the box, always in one order.
  using Gather = FunctionRef<void(const Aabb<D>& box, std::vector<Obstacle<D>>& found)>;

  /// `gather` is asked for `padding` more than is needed. `extra` obstacles count wherever the mover goes.
  Surroundings(const Mover<D>& mover, Neighbourhood<D>& nearby, Gather gather, double padding,
               std::span<const Obstacle<D>> extra = {});

  const MoverDef<D>& def() const { return mover_.def_; }
  double skin() const { return skin_; }
  /// The cosine and tangent of the steepest slope that it walks on.
  double slope_cos() const { return mover_.slope_cos_; }
  double slope_tan() const { return mover_.slope_tan_; }
  /// How far the mover reaches from its centre along a unit vector.
  double reach(const Vec<D>& direction) const { return def().radius + std::abs(dot(direction, half_spine_)); }

  /// The first thing that the thinned shape meets; t runs from 0 to 1.
  std::optional<ObstacleHit<D>> sweep(const Vec<D>& from, const Vec<D>& travel);
  /// The obstacle that the mover is deepest inside, if by more than half its skin.
  std::optional<ObstacleHit<D>> deepest_overlap(const Vec<D>& position);

 private:
  template <class Visit>
  void for_each_in_the_way(const Vec<D>& from, const Vec<D>& travel, const Visit& visit);
  bool stays_clear(const Obstacle<D>& obstacle, const Vec<D>& from, const Vec<D>& travel) const;

  const Mover<D>& mover_;
  Neighbourhood<D>& nearby_;
  Gather gather_;
  std::span<const Obstacle<D>> extra_;
  double padding_, skin_;
  Vec<D> half_spine_, half_extents_;
};

}  // namespace tamis
