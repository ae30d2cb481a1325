#pragma once

// Checks on the arguments of the public queries, cheap enough for their fastest paths.

#include "tamis/core/pose.hpp"

namespace tamis {

/// Whether a pose is in range and its rotation unit, so that it can be used as it is.
template <int D>
bool is_ready(const Pose<D>& pose) {
  return std::abs(length_squared(pose.rotation) - 1) < 2e-15 && in_range(pose.position);
}

/// Refuses a bad pose, and scales a good one's rotation to unit length.
template <int D>
Pose<D> accepted(const Pose<D>& pose) {
  if (is_ready(pose)) return pose;
  refuse(check(pose));
  return {pose.position, normalized(pose.rotation)};
}

inline void require_margin(double margin) {
  if (std::isnan(margin)) fail("margin must be a number, but is NaN");
}

}  // namespace tamis
