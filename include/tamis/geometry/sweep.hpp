#pragma once

#include <cstdint>
#include <optional>

#include "tamis/geometry/shape.hpp"

namespace tamis {

template <int D>
struct SweepHit {
  double t = 0;
  Vec<D> point{};
  Vec<D> normal{};         ///< unit, out of the target toward the moving shape
  double depth = 0;        ///< above zero where the two overlap from the start; t is then 0
  std::uint32_t part = 0;  ///< of the target
  bool converged = true;   ///< false where an iteration cap left only a time before the true one
};

/// Moves `shape` by up to `max_t` times `direction`. One that only touches the target, and moves along it or away,
/// does not hit.
template <int D>
std::optional<SweepHit<D>> sweep(const Shape<D>& shape, const Pose<D>& pose, const Vec<D>& direction, double max_t,
                                 const Shape<D>& target, const Pose<D>& target_pose);

}  // namespace tamis
