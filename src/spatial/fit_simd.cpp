#include <algorithm>
#include <cmath>
#include <limits>

#include "spatial/fit.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/fit_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "spatial/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tamis::spatial::HWY_NAMESPACE {
namespace {

template <int D, class T>
HWY_INLINE void bound_node(const T* HWY_RESTRICT node, T* HWY_RESTRICT entry) {
  const RowTag<T> row;
  for (std::size_t axis = 0; axis < D; ++axis) {
    const T* lows = node + axis * fan_out;
    const T* highs = node + (D + axis) * fan_out;
    auto low = hn::Load(row, lows);
    auto high = hn::Load(row, highs);
    for (std::size_t lane = hn::Lanes(row); lane < fan_out; lane += hn::Lanes(row)) {
      low = hn::Min(low, hn::Load(row, lows + lane));
      high = hn::Max(high, hn::Load(row, highs + lane));
    }
    entry[axis * fan_out] = hn::GetLane(hn::MinOfLanes(row, low));
    entry[(D + axis) * fan_out] = hn::GetLane(hn::MaxOfLanes(row, high));
  }
}

/// Copies the boxes of the entries [begin, end) into rows, as doubles.
template <int D>
HWY_INLINE void stage_boxes(const PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end,
                            double* HWY_RESTRICT staged) {
  constexpr std::uint32_t prefetch_distance = 32;
  constexpr double inf = std::numeric_limits<double>::infinity();
  static constexpr double empty_box[] = {inf, inf, inf, -inf, -inf, -inf};
  const std::uint32_t* ids = tree.ids.data();
  const std::uint32_t count = tree.levels[0].entries;
  for (std::uint32_t entry = begin; entry < end; ++entry) {
    if (entry + prefetch_distance < count && ids[entry + prefetch_distance] != no_id) {
      const double* later = boxes.coordinates + std::size_t{ids[entry + prefetch_distance]} * 2 * D;
      hwy::Prefetch(later);
      hwy::Prefetch(later + 2 * D - 1);
    }
    const bool present = entry < count && ids[entry] != no_id;
    const double* box = present ? boxes.coordinates + std::size_t{ids[entry]} * 2 * D : empty_box + 3 - D;
    double* column = staged + entry_offset<D>(entry - begin);
    for (std::size_t side = 0; side < 2 * D; ++side) column[side * fan_out] = box[side];
  }
}

template <int D, class T>
HWY_INLINE void store_node(const double* HWY_RESTRICT staged, T* HWY_RESTRICT node) {
  const RowTag<double> wide;
  const hn::Rebind<T, RowTag<double>> stored;
  for (std::size_t at = 0; at < 2 * D * fan_out; at += hn::Lanes(wide)) {
    const auto given = hn::Load(wide, staged + at);
    const auto sides =
        at < D * fan_out ? hn::Max(given, hn::Set(wide, -far_side)) : hn::Min(given, hn::Set(wide, far_side));
    if constexpr (std::is_same_v<T, double>) {
      hn::Store(sides, stored, node + at);
    } else {
      hn::Store(hn::DemoteTo(stored, sides), stored, node + at);
    }
  }
}

template <int D, class T>
std::uint32_t fit_leaves_as(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents) {
  constexpr std::size_t node_size = 2 * D * fan_out;
  // Several nodes are staged before any is read back: a wide load right after narrow stores would stall.
  constexpr std::uint32_t batch = 8;
  HWY_ALIGN double staged[batch * node_size];
  T* nodes = tree.nodes<T>(0);
  T* parents = tree.nodes<T>(1);
  std::uint32_t cramped = 0;
  for (std::uint32_t first = begin; first < end; first += batch) {
    const std::uint32_t last = std::min(first + batch, end);
    stage_boxes<D>(tree, boxes, first * fan_out, last * fan_out, staged);
    for (std::uint32_t leaf = first; leaf < last; ++leaf) {
      T* node = nodes + leaf * node_size;
      T* entry = parents + entry_offset<D>(leaf);
      store_node<D>(staged + (leaf - first) * node_size, node);
      bound_node<D>(node, entry);
      T extent = 0;
      bool is_cramped = false;
      for (std::size_t axis = 0; axis < D; ++axis) extent += entry[(D + axis) * fan_out] - entry[axis * fan_out];
      for (std::size_t axis = 0; axis < D; ++axis) is_cramped |= extent < std::abs(entry[axis * fan_out]) * T{0x1p-19};
      extents[leaf - begin] = static_cast<float>(std::max(extent, T{0}));
      cramped += is_cramped && extent >= 0 ? 1 : 0;
    }
  }
  return cramped;
}

template <int D, class T>
void fit_entries_as(PackedTree& tree, std::uint32_t level, std::uint32_t begin, std::uint32_t end) {
  const T* children = tree.nodes<T>(level - 1);
  T* entries = tree.nodes<T>(level);
  for (std::uint32_t entry = begin; entry < end; ++entry) {
    bound_node<D>(children + std::size_t{entry} * 2 * D * fan_out, entries + entry_offset<D>(entry));
  }
}

std::uint32_t fit_leaves_kernel(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents) {
  return tree.layout.pick(fit_leaves_as<2, float>, fit_leaves_as<2, double>, fit_leaves_as<3, float>,
                          fit_leaves_as<3, double>)(tree, boxes, begin, end, extents);
}

void fit_entries_kernel(PackedTree& tree, std::uint32_t level, std::uint32_t begin, std::uint32_t end) {
  tree.layout.pick(fit_entries_as<2, float>, fit_entries_as<2, double>, fit_entries_as<3, float>,
                   fit_entries_as<3, double>)(tree, level, begin, end);
}

}  // namespace
}  // namespace tamis::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::spatial {

HWY_EXPORT(fit_leaves_kernel);
HWY_EXPORT(fit_entries_kernel);

std::uint32_t fit_leaves(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents) {
  return HWY_DYNAMIC_DISPATCH(fit_leaves_kernel)(tree, boxes, begin, end, extents);
}

void fit_entries(PackedTree& tree, std::uint32_t level, std::uint32_t begin, std::uint32_t end) {
  HWY_DYNAMIC_DISPATCH(fit_entries_kernel)(tree, level, begin, end);
}

}  // namespace tamis::spatial
#endif
