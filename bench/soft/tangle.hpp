#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/harness.hpp"
#include "tamis/core/aabb.hpp"

namespace tamis::bench {

/// Filaments and balls that drift through a cube. Parts are numbered segments first, then balls, and so are their rows.
class Tangle {
 public:
  static constexpr std::uint32_t segments_each = 20;
  static constexpr double segment_length = 50, radius = 3, stiffness = 10;

  /// Each object moves `speed` a step, in its own direction.
  Tangle(std::uint32_t segments, std::uint32_t balls, double speed);

  void advance();

  std::uint32_t segments() const { return segments_; }
  std::uint32_t parts() const { return parts_; }
  std::span<const Vec3> positions() const { return positions_; }
  /// A segment's first row, or a ball's only one.
  std::uint32_t row(std::uint32_t part) const { return part + std::min(part, segments_) / segments_each; }
  Aabb3 bounds(std::uint32_t part) const {
    const Vec3 &start = positions_[row(part)], &end = positions_[row(part) + (part < segments_ ? 1 : 0)];
    return inflated(Aabb3{min(start, end), max(start, end)}, radius);
  }

  /// The laws in scalar code, for a segment `a` and a later part `b`. Returns the energy.
  double add_forces(std::uint32_t a, std::uint32_t b, std::span<Vec3> forces) const;
  /// Compares with those laws over the pairs of a plain tree.
  Problem verify(double energy, std::span<const Vec3> forces) const;

 private:
  std::uint32_t segments_, parts_;
  std::vector<Vec3> positions_, velocities_;
};

/// Builds its trees every `period` steps, and refits them in between.
std::unique_ptr<Subject> embree_forces(Tangle tangle, int period);

}  // namespace tamis::bench
