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

  void aim(const StaticTree<D>& tree, const BoxCast<D>& cast) {
    const double speed = std::max(max_component(abs(cast.direction)), 1e-200);
    const Vec<D> center = cast.start.center(), half = cast.start.size() * 0.5;
    const double slack = max_component(abs(center) + half) * static_tree_double_slack;
    clock_rate = speed * tree.scale();

    // Each axis is mirrored so that the box moves up it.
    Vec<D> sign, step, slow, arrivals;
    unsigned sign_bits = 0;
    for (int axis = 0; axis < D; ++axis) {
      const auto down = static_cast<unsigned>(std::signbit(cast.direction[axis]));
      sign_bits |= down << axis;
      enter_row[axis] = static_cast<std::uint8_t>(2 * axis + down);
      sign[axis] = std::copysign(1.0, cast.direction[axis]);
      step[axis] = std::max(std::abs(cast.direction[axis]), speed * 0x1p-100);
      slow[axis] = 1 / step[axis];
      const double gap = std::min((tree.bounds().lo[axis] - center[axis]) * sign[axis],
                                  (tree.bounds().hi[axis] - center[axis]) * sign[axis]);
      arrivals[axis] = (gap - half[axis] - slack) * slow[axis];
    }
    signs = static_cast<std::uint8_t>(sign_bits);
    start_t = std::max(max_component(arrivals), 0.0);
    for (int axis = 0; axis < D; ++axis) {
      const double at = (center[axis] - tree.origin()[axis]) * sign[axis] + start_t * step[axis];
      const double reach = half[axis] + slack + (std::abs(at) + half[axis]) * static_tree_float_slack;
      const double rate = slow[axis] * clock_rate;
      slowness[axis] = static_cast<float>(slow[axis] * speed * sign[axis]);
      enter[axis] = bounded_float((-at - reach) * rate);
      leave[axis] = bounded_float((reach - at) * rate);
    }
    set_limit(cast.max_t);
  }

  void set_limit(double max_t) {
    limit = bounded_float((max_t - start_t) * clock_rate * (1 + static_tree_float_slack));
  }

 private:
  static float bounded_float(double value) {
    return static_cast<float>(std::abs(value) < 0x1p120 ? value : std::copysign(0x1p120, value));
  }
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
