#pragma once

#include <optional>

#include "motion/surroundings.hpp"

namespace tamis {

/// How one straight stretch of a move ended.
enum class Leg : std::uint8_t {
  whole,
  part,      ///< it went some of the way, and nothing blocks the rest
  too_long,  ///< it stayed where it was: the ground changes along the way, so it needs a shorter leg
  blocked,
  stopped,  ///< the move is over: it has landed, or is stuck inside something
};

/// A mover during one move. It goes in straight, swept legs, and keeps to the ground where it has an `up`.
template <int D>
class Walker {
 public:
  using Hit = ObstacleHit<D>;

  Walker(Surroundings<D>& surroundings, const Vec<D>& start);

  /// Pushes it out of whatever it starts inside.
  void escape();
  /// Finds the ground that it already touches.
  void feel_for_ground();

  /// A leg in any direction.
  Leg fly(const Vec<D>& travel);
  /// The same, but ground stops it.
  Leg fall(const Vec<D>& travel);
  /// A level leg, which follows the ground up and down.
  Leg walk(const Vec<D>& travel);

  Vec<D> level(const Vec<D>& v) const { return v - up_ * dot(v, up_); }
  /// The way in which level motion, carried along the ground, leaves a surface with this normal. Not of unit length.
  Vec<D> level_normal(const Vec<D>& normal) const;

  Vec<D> position;
  std::optional<Hit> blocker, ground;
  bool stuck = false;

 private:
  std::optional<Hit> go(const Vec<D>& travel);
  Leg outcome(const std::optional<Hit>& hit, Leg otherwise);
  void settle(double reach);
  double follow_reach(double moved) const;
  Leg climb(const Hit& first, const Vec<D>& travel);

  bool is_walkable(const Vec<D>& normal) const { return dot(normal, up_) >= around_.slope_cos(); }
  bool is_on_flat() const;
  bool supports(const Hit& hit) const;
  std::optional<double> ledge_height(const Hit& hit, double highest) const;
  double feet_height() const { return dot(position, up_) - around_.def().height / 2; }

  Surroundings<D>& around_;
  Vec<D> up_;
  double short_leg_, slack_;
  bool following_ = false;  // whether it touches something below, be that too steep to stand on
};

}  // namespace tamis
