#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "spatial/search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/search_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "spatial/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::spatial::HWY_NAMESPACE {
namespace {

/// Covers the rounding of the stored boxes and of the few operations on them, relative to the numbers involved.
template <class T>
constexpr double slack = 8 * std::numeric_limits<T>::epsilon();

template <class T>
HWY_INLINE T stored(double value) {
  return static_cast<T>(std::clamp(value, -far_side, far_side));
}

/// The query's box, grown to cover rounding.
template <int D, class T>
HWY_INLINE std::array<T, 2 * D> padded_box(const Search& query) {
  std::array<T, 2 * D> box;
  for (std::size_t axis = 0; axis < D; ++axis) {
    box[axis] = stored<T>(query.lo[axis] - std::abs(query.lo[axis]) * slack<T> - std::numeric_limits<T>::min());
    box[D + axis] = stored<T>(query.hi[axis] + std::abs(query.hi[axis]) * slack<T> + std::numeric_limits<T>::min());
  }
  return box;
}

// A probe tests a node's children. It returns one bit for each that may matter, and sets `keys` to lower bounds on
// their time or distance, in the unit of its `bound`.

template <int D, class T>
struct OverlapProbe {
  static constexpr bool ordered = false;
  std::array<T, 2 * D> box;

  explicit OverlapProbe(const Search& query) : box(padded_box<D, T>(query)) {}
  T bound(double /*limit*/) const { return 0; }
  HWY_INLINE unsigned test(const T* node, T /*bound*/, T* /*keys*/) const {
    return overlapping_lanes<D>(node, box.data(), 1);
  }
};

template <int D, class T>
struct SweepProbe {
  static constexpr bool ordered = true;
  double speed = 0;  ///< times are multiplied by this, which keeps them within the range of floats
  std::array<T, D> leading, trailing, inverse;
  std::array<std::size_t, D> entry_row, exit_row;

  explicit SweepProbe(const Search& query) {
    for (std::size_t axis = 0; axis < D; ++axis) speed = std::max(speed, std::abs(query.direction[axis]));
    if (speed == 0) speed = 1;
    const std::array<T, 2 * D> box = padded_box<D, T>(query);
    for (std::size_t axis = 0; axis < D; ++axis) {
      const bool backward = std::signbit(query.direction[axis]);
      const std::size_t low = axis;
      const std::size_t high = D + axis;
      leading[axis] = box[backward ? low : high];
      trailing[axis] = box[backward ? high : low];
      entry_row[axis] = (backward ? high : low) * fan_out;
      exit_row[axis] = (backward ? low : high) * fan_out;
      inverse[axis] = 1 / static_cast<T>(query.direction[axis] / speed);
    }
  }

  T bound(double limit) const { return static_cast<T>(std::min(limit * speed * (1 + 2 * slack<T>), 8 * far_side)); }

  HWY_INLINE unsigned test(const T* node, T limit, T* keys) const {
    const RowTag<T> row;
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
      auto enter = hn::Zero(row);
      auto leave = hn::Set(row, limit);
      for (std::size_t axis = 0; axis < D; ++axis) {
        const auto per_unit = hn::Set(row, inverse[axis]);
        const auto in =
            hn::Mul(hn::Sub(hn::Load(row, node + entry_row[axis] + lane), hn::Set(row, leading[axis])), per_unit);
        const auto out =
            hn::Mul(hn::Sub(hn::Load(row, node + exit_row[axis] + lane), hn::Set(row, trailing[axis])), per_unit);
        // Not Min and Max: a NaN, from moving exactly along a side, must lose on every target.
        enter = hn::IfThenElse(hn::Gt(in, enter), in, enter);
        leave = hn::IfThenElse(hn::Lt(out, leave), out, leave);
      }
      enter = hn::Mul(enter, hn::Set(row, static_cast<T>(1 - 2 * slack<T>)));
      hn::Store(enter, row, keys + lane);
      bits |= mask_bits(row, hn::Le(enter, leave)) << lane;
    }
    return bits;
  }
};

template <int D, class T>
struct NearestProbe {
  static constexpr bool ordered = true;
  std::array<T, 2 * D> box;

  explicit NearestProbe(const Search& query) : box(padded_box<D, T>(query)) {}
  T bound(double limit) const { return static_cast<T>(std::min(limit * (1 + 2 * slack<T>), 8 * far_side)); }

  unsigned test(const T* node, T limit, T* keys) const {
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < fan_out; ++lane) {
      double squared = 0;
      for (std::size_t axis = 0; axis < D; ++axis) {
        const double gap = std::max(
            {T{0}, node[axis * fan_out + lane] - box[D + axis], box[axis] - node[(D + axis) * fan_out + lane]});
        squared += gap * gap;
      }
      keys[lane] = static_cast<T>(std::sqrt(squared));
      bits |= (keys[lane] <= limit ? 1U : 0U) << lane;
    }
    return bits;
  }
};

HWY_INLINE unsigned lanes_in_zone(const TagNode& tags, std::uint32_t zone) {
  const RowTag<std::int32_t> row;
  const auto wanted = hn::Set(row, TagNode::signed_zone(zone));
  unsigned outside = 0;
  for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
    outside |= mask_bits(row, hn::Or(hn::Gt(hn::Load(row, tags.rows[TagNode::zone_1_first] + lane), wanted),
                                     hn::Lt(hn::Load(row, tags.rows[TagNode::zone_1_last] + lane), wanted)))
               << lane;
  }
  return ~outside;
}

template <int D, class T, class Probe>
double traverse(const PackedTree& tree, const Search& query, SearchVisitor visit) {
  struct Pending {
    T key;
    std::uint32_t level, entry;
  };
  const Probe probe(query);
  const bool zoned = query.zone != 0 && !tree.tags.empty();
  double limit = query.limit;
  T bound = probe.bound(limit);
  std::array<Pending, max_levels * fan_out> stack;
  std::size_t height = 0;
  stack[height++] = {0, tree.top(), 0};
  while (height > 0) {
    const Pending next = stack[--height];
    if (next.key > bound) continue;
    if (next.level == 0) {
      limit = visit(tree.ids[next.entry]);
      if (limit < 0) break;
      bound = probe.bound(limit);
      continue;
    }
    HWY_ALIGN T keys[fan_out] = {};
    unsigned hits = probe.test(tree.nodes<T>(next.level - 1) + std::size_t{next.entry} * 2 * D * fan_out, bound, keys);
    if (zoned) hits &= lanes_in_zone(tree.tag_nodes(next.level - 1)[next.entry], query.zone);
    for (const std::size_t base = height; hits != 0; hits &= hits - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(hits));
      std::size_t at = height++;
      for (; Probe::ordered && at > base && stack[at - 1].key < keys[lane]; --at) stack[at] = stack[at - 1];
      stack[at] = {keys[lane], next.level - 1, next.entry * fan_out + lane};
    }
  }
  return limit;
}

template <int D, class T>
double search_as(const PackedTree& tree, const Search& query, SearchVisitor visit) {
  if (query.kind == Search::Kind::overlap) return traverse<D, T, OverlapProbe<D, T>>(tree, query, visit);
  if (query.kind == Search::Kind::sweep) return traverse<D, T, SweepProbe<D, T>>(tree, query, visit);
  return traverse<D, T, NearestProbe<D, T>>(tree, query, visit);
}

double search_kernel(const PackedTree& tree, const Search& query, SearchVisitor visit) {
  return tree.layout.pick(search_as<2, float>, search_as<2, double>, search_as<3, float>, search_as<3, double>)(
      tree, query, visit);
}

}  // namespace
}  // namespace tamis::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::spatial {

HWY_EXPORT(search_kernel);

double search(const PackedTree& tree, const Search& query, SearchVisitor visit) {
  if (tree.empty() || query.limit < 0) return query.limit;
  return HWY_DYNAMIC_DISPATCH(search_kernel)(tree, query, visit);
}

}  // namespace tamis::spatial
#endif
