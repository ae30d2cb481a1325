#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "tamis/geometry/shape.hpp"

namespace tamis {

/// A steady motion from t = 0 to t = 1: the frame's origin moves in a line while the frame turns about it.
template <int D>
struct Movement {
  Pose<D> start{};
  Vec<D> translation{};
  /// In radians, and may be several turns. In 2D counter-clockwise; in 3D the world axis times the angle.
  std::conditional_t<D == 2, double, Vec3> turn{};

  /// Turns the shorter way round.
  static Movement between(const Pose<D>& from, const Pose<D>& to);
  Pose<D> at(double t) const;
};

using Movement2 = Movement<2>;
using Movement3 = Movement<3>;

template <int D>
Problem check(const Movement<D>& movement);

template <int D>
struct Impact {
  double t = 0;
  Vec<D> point{};
  Vec<D> normal{};   ///< unit, from a to b
  double depth = 0;  ///< above zero where the two overlap from the start; t is then 0
  std::uint32_t part_a = 0, part_b = 0;
  bool converged = true;  ///< false where an iteration cap left only a time before the true one
};

/// When two moving shapes first run into each other, however thin or fast. Two that only touch, and slide or part, do
/// not.
template <int D>
std::optional<Impact<D>> time_of_impact(const Shape<D>& a, const Movement<D>& movement_a, const Shape<D>& b,
                                        const Movement<D>& movement_b);

}  // namespace tamis
