#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "spatial/static_tree.hpp"

namespace tamis {

/// A `BoxCast` in a tree's floats. Its clock starts where it reaches the tree, so that a distant start costs no
/// precision, and runs so that its fastest axis has unit speed.
template <int D>
struct FloatCast {
  /// The cast enters the side s of an axis at `s * slowness + enter`, and leaves one at `s * slowness + leave`.
  std::array<float, D> slowness, enter, leave;
  float limit;
  std::array<std::uint8_t, D> enter_row;
  std::uint8_t signs;
  double start_t, clock_rate;

  /// Returns false where the cast misses the whole tree.
  bool aim(const StaticTree<D>& tree, const BoxCast<D>& cast) {
    const double speed = std::max(max_component(abs(cast.direction)), 1e-200);
    const double reach = max_component(max(abs(cast.start.lo), abs(cast.start.hi)));
    const double slack = reach * static_tree_double_slack;
    clock_rate = speed * tree.scale();
    signs = 0;

    // Each axis is mirrored so that the box moves up it, with `front` as its leading side.
    std::array<double, D> front, back, step, slow, sign;
    double arrival = 0, departure = infinity;
    for (int axis = 0; axis < D; ++axis) {
      const bool down = std::signbit(cast.direction[axis]);
      sign[axis] = std::copysign(1.0, cast.direction[axis]);
      signs |= static_cast<std::uint8_t>(static_cast<int>(down) << axis);
      enter_row[axis] = static_cast<std::uint8_t>(2 * axis + static_cast<int>(down));
      const auto mirrored = [&](double coordinate) { return (coordinate - tree.origin()[axis]) * sign[axis]; };
      const double lo = mirrored(cast.start.lo[axis]), hi = mirrored(cast.start.hi[axis]);
      const double tree_lo = mirrored(tree.bounds().lo[axis]), tree_hi = mirrored(tree.bounds().hi[axis]);
      front[axis] = std::max(lo, hi) + slack;
      back[axis] = std::min(lo, hi) - slack;
      step[axis] = std::max(std::abs(cast.direction[axis]), speed * 0x1p-100);
      slow[axis] = 1 / step[axis];
      arrival = std::max(arrival, (std::min(tree_lo, tree_hi) - front[axis]) * slow[axis]);
      departure = std::min(departure, (std::max(tree_lo, tree_hi) - back[axis]) * slow[axis]);
    }
    start_t = arrival;
    for (int axis = 0; axis < D; ++axis) {
      const double ahead = front[axis] + arrival * step[axis], behind = back[axis] + arrival * step[axis];
      const double rate = slow[axis] * clock_rate;
      slowness[axis] = static_cast<float>(slow[axis] * speed * sign[axis]);
      enter[axis] = bounded_float(-(ahead + std::abs(ahead) * static_tree_float_slack) * rate);
      leave[axis] = bounded_float(-(behind - std::abs(behind) * static_tree_float_slack) * rate);
    }
    set_limit(cast.max_t);
    return arrival <= std::min(departure, cast.max_t);
  }

  void set_limit(double max_t) {
    limit = bounded_float((max_t - start_t) * clock_rate * (1 + static_tree_float_slack));
  }

 private:
  static float bounded_float(double value) { return static_cast<float>(std::max(-0x1p120, std::min(0x1p120, value))); }
};

/// The walks as compiled for one instruction set.
template <int D>
struct StaticWalksIn {
  void (*cast)(const StaticTree<D>&, const BoxCast<D>&, typename StaticTree<D>::Visitor);
  void (*cast_batch)(const StaticTree<D>&, std::span<const BoxCast<D>>, FunctionRef<void(std::span<const CastVisit>)>);
  void (*within)(const StaticTree<D>&, const Aabb<D>&, double, typename StaticTree<D>::Visitor);
};
using StaticWalks = std::pair<StaticWalksIn<2>, StaticWalksIn<3>>;

}  // namespace tamis
