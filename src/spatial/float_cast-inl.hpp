// A cast in a static tree's floats. Highway includes this file once for each target.

#if defined(TAMIS_SPATIAL_FLOAT_CAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAMIS_SPATIAL_FLOAT_CAST_INL
#undef TAMIS_SPATIAL_FLOAT_CAST_INL
#else
#define TAMIS_SPATIAL_FLOAT_CAST_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "spatial/static_tree.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A number for each axis, and in 3D one more that fills a vector and means nothing.
template <int D, class T>
using PerAxis = std::array<T, 2 * D - 2>;

/// Where a tree is.
template <int D>
struct TreeFrame {
  PerAxis<D, double> lo{}, hi{}, origin{};
  double scale;

  explicit TreeFrame(const StaticTree<D>& tree) : scale(tree.scale()) {
    for (int axis = 0; axis < D; ++axis) {
      lo[axis] = tree.bounds().lo[axis];
      hi[axis] = tree.bounds().hi[axis];
      origin[axis] = tree.origin()[axis];
    }
  }
};

/// A `BoxCast` in a tree's floats. Its clock starts where it reaches the tree, so that a distant start costs no
/// precision, and runs so that its fastest axis has unit speed.
template <int D>
struct FloatCast {
  /// The cast enters the side s of an axis at `s * slowness + enter`, and leaves one at `s * slowness + leave`.
  PerAxis<D, float> slowness, enter, leave;
  float limit;
  std::array<std::uint8_t, D> enter_side, leave_side;  ///< where those sides begin among a node's numbers
  std::uint8_t signs;
  double start_t, clock_rate;

  HWY_INLINE void aim(const TreeFrame<D>& tree, const BoxCast<D>& cast) {
    const hn::CappedTag<double, 2 * D - 2> d;
    const hn::Rebind<float, decltype(d)> narrow;
    const auto all = [&](double value) HWY_ATTR { return hn::Set(d, value); };
    // The spare lane reads the next field of the cast.
    const auto* low = reinterpret_cast<const double*>(&cast);
    const double *high = low + D, *direction = high + D;
    static_assert(sizeof cast == (3 * D + 1) * sizeof(double));

    const double speed = std::max(max_component(abs(cast.direction)), 1e-200);
    const double slack = max_component(max(-cast.start.lo, cast.start.hi)) * static_tree_double_slack;
    const double rate = speed * tree.scale;

    // Each axis is mirrored so that the box moves up it.
    PerAxis<D, double> places, halves, steps, slows, arrivals;
    for (std::size_t axis = 0; axis < D; axis += hn::Lanes(d)) {
      const auto load = [&](const double* numbers) HWY_ATTR { return hn::LoadU(d, numbers + axis); };
      const auto mirror = [&](auto value) HWY_ATTR { return hn::Xor(value, hn::And(load(direction), hn::SignBit(d))); };
      const auto center = hn::Mul(hn::Add(load(low), load(high)), all(0.5));
      const auto half = hn::Mul(hn::Sub(load(high), load(low)), all(0.5));
      const auto step = hn::Max(hn::Abs(load(direction)), all(speed * 0x1p-100));
      const auto slow = hn::Div(all(1), step);
      const auto gap =
          hn::Min(mirror(hn::Sub(load(tree.lo.data()), center)), mirror(hn::Sub(load(tree.hi.data()), center)));
      hn::StoreU(mirror(hn::Sub(center, load(tree.origin.data()))), d, &places[axis]);
      hn::StoreU(half, d, &halves[axis]);
      hn::StoreU(step, d, &steps[axis]);
      hn::StoreU(slow, d, &slows[axis]);
      hn::StoreU(hn::Mul(hn::Sub(hn::Sub(gap, half), all(slack)), slow), d, &arrivals[axis]);
      hn::StoreU(hn::DemoteTo(narrow, mirror(hn::Mul(slow, all(speed)))), narrow, &slowness[axis]);
    }
    double arrival = 0;
    for (int axis = 0; axis < D; ++axis) arrival = std::max(arrival, arrivals[axis]);
    for (std::size_t axis = 0; axis < D; axis += hn::Lanes(d)) {
      const auto load = [&](const PerAxis<D, double>& numbers) HWY_ATTR { return hn::LoadU(d, &numbers[axis]); };
      const auto store_time = [&](auto distance, PerAxis<D, float>& times) HWY_ATTR {
        const auto time = hn::Mul(distance, hn::Mul(load(slows), all(rate)));
        hn::StoreU(hn::DemoteTo(narrow, hn::Max(hn::Min(time, all(longest)), all(-longest))), narrow, &times[axis]);
      };
      const auto at = hn::Add(load(places), hn::Mul(all(arrival), load(steps)));
      const auto rounding = hn::Mul(hn::Add(hn::Abs(at), load(halves)), all(static_tree_float_slack));
      const auto reach = hn::Add(hn::Add(load(halves), all(slack)), rounding);
      store_time(hn::Neg(hn::Add(at, reach)), enter);
      store_time(hn::Sub(reach, at), leave);
    }

    unsigned sign_bits = 0;
    for (int axis = 0; axis < D; ++axis) {
      const auto down = static_cast<unsigned>(std::signbit(direction[axis]));
      sign_bits |= down << axis;
      enter_side[axis] = static_cast<std::uint8_t>((2 * axis + down) * StaticNode<D>::width);
      leave_side[axis] = enter_side[axis] ^ StaticNode<D>::width;
    }
    signs = static_cast<std::uint8_t>(sign_bits);
    start_t = arrival;
    clock_rate = rate;
    set_limit(cast.max_t);
  }

  HWY_INLINE void set_limit(double max_t) {
    const double time = (max_t - start_t) * clock_rate * (1 + static_tree_float_slack);
    limit = static_cast<float>(std::abs(time) < longest ? time : std::copysign(longest, time));
  }

 private:
  static constexpr double longest = 0x1p120;
};

/// When the cast enters and leaves the boxes from slot `first` on. Fused rounding differs among CPUs, within the slack.
template <int D, class V>
HWY_INLINE void slab_times(const StaticNode<D>& node, const FloatCast<D>& cast, std::size_t first, V& enter, V& leave) {
  const hn::CappedTag<float, StaticNode<D>::width> d;
  const float* sides = reinterpret_cast<const float*>(&node.rows) + first;
  enter = hn::Zero(d);
  leave = hn::Set(d, cast.limit);
  for (int axis = 0; axis < D; ++axis) {
    const V slowness = hn::Set(d, cast.slowness[axis]);
    enter =
        hn::Max(enter, hn::MulAdd(hn::Load(d, sides + cast.enter_side[axis]), slowness, hn::Set(d, cast.enter[axis])));
    leave =
        hn::Min(leave, hn::MulAdd(hn::Load(d, sides + cast.leave_side[axis]), slowness, hn::Set(d, cast.leave[axis])));
  }
}

}  // namespace tamis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
