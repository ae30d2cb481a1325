#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "core/buffer.hpp"
#include "spatial/fit.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/fit_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "spatial/gather-inl.hpp"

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

template <int D, class T>
HWY_INLINE void store_node(const Gathered<D, T>& gathered, std::size_t first, T* HWY_RESTRICT node) {
  const RowTag<T> row;
  for (std::size_t lane = 0; lane < fan_out; lane += hn::Lanes(row)) {
    gathered.for_each_axis(first + lane, [&](std::size_t axis, auto lows, auto highs) HWY_ATTR {
      hn::Store(lows, row, node + axis * fan_out + lane);
      hn::Store(highs, row, node + (D + axis) * fan_out + lane);
    });
  }
}

/// The sum of its sides, which is negative for an empty one.
template <int D, class T>
HWY_INLINE T extent_of(const T* entry) {
  T extent = 0;
  for (std::size_t axis = 0; axis < D; ++axis) extent += entry[(D + axis) * fan_out] - entry[axis * fan_out];
  return extent;
}

template <int D, class T>
std::uint32_t fit_leaves_as(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents) {
  constexpr std::size_t node_size = 2 * D * fan_out;
  constexpr std::uint32_t batch = Gathered<D, T>::capacity / fan_out;
  Gathered<D, T> gathered;
  T* nodes = tree.nodes<T>(0);
  T* parents = tree.nodes<T>(1);
  std::uint32_t cramped = 0;
  for (std::uint32_t first = begin; first < end; first += batch) {
    const std::uint32_t last = std::min(first + batch, end);
    const auto ids = std::span<const std::uint32_t>(tree.ids).subspan(std::size_t{first} * fan_out);
    gathered.fetch(boxes, ids, std::min(ids.size(), std::size_t{last - first} * fan_out));
    for (std::uint32_t leaf = first; leaf < last; ++leaf) {
      T* node = nodes + leaf * node_size;
      T* entry = parents + entry_offset<D>(leaf);
      store_node(gathered, std::size_t{leaf - first} * fan_out, node);
      bound_node<D>(node, entry);
      const T extent = extent_of<D>(entry);
      bool is_cramped = false;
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

/// Each pass asks for the memory of the next, and none reads what has only just been written.
template <int D, class T>
void fit_slots_as(PackedTree& tree, Boxes boxes, std::span<const std::uint32_t> slots, float* extents) {
  constexpr std::size_t node_size = 2 * D * fan_out;
  T* leaves = tree.nodes<T>(0);
  std::array<std::uint32_t, slots_at_once> ids;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    ids[i] = tree.ids[slots[i]];
    prefetch_rows(leaves + slots[i] / fan_out * node_size, node_size);
    prefetch_rows(tree.nodes<T>(1) + slots[i] / fan_out / fan_out * node_size, node_size);
  }
  Gathered<D, T> gathered;
  gathered.fetch(boxes, std::span<const std::uint32_t>(ids.data(), slots.size()), slots.size());
  for (std::size_t first = 0; first < slots.size(); first += fan_out) {
    HWY_ALIGN std::array<T, node_size> node;
    store_node(gathered, first, node.data());
    for (std::size_t lane = 0; lane < std::min<std::size_t>(fan_out, slots.size() - first); ++lane) {
      T* entry = leaves + entry_offset<D>(slots[first + lane]);
      for (std::size_t row = 0; row < node_size; row += fan_out) entry[row] = node[row + lane];
    }
  }
  for (std::uint32_t level = 1; level <= tree.top(); ++level) {
    for (const std::uint32_t slot : slots) {
      const auto entry = static_cast<std::uint32_t>(std::uint64_t{slot} >> std::countr_zero(fan_out) * level);
      fit_entries_as<D, T>(tree, level, entry, entry + 1);
    }
  }
  for (const std::uint32_t slot : slots) {
    *extents++ = static_cast<float>(std::max(extent_of<D>(tree.nodes<T>(1) + entry_offset<D>(slot / fan_out)), T{0}));
  }
}

std::uint32_t fit_leaves_kernel(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents) {
  return tree.layout.pick(fit_leaves_as<2, float>, fit_leaves_as<2, double>, fit_leaves_as<3, float>,
                          fit_leaves_as<3, double>)(tree, boxes, begin, end, extents);
}

void fit_slots_kernel(PackedTree& tree, Boxes boxes, std::span<const std::uint32_t> slots, float* extents) {
  tree.layout.pick(fit_slots_as<2, float>, fit_slots_as<2, double>, fit_slots_as<3, float>, fit_slots_as<3, double>)(
      tree, boxes, slots, extents);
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
HWY_EXPORT(fit_slots_kernel);
HWY_EXPORT(fit_entries_kernel);

std::uint32_t fit_leaves(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents) {
  return HWY_DYNAMIC_DISPATCH(fit_leaves_kernel)(tree, boxes, begin, end, extents);
}

void fit_slots(PackedTree& tree, Boxes boxes, std::span<const std::uint32_t> slots, float* extents) {
  HWY_DYNAMIC_DISPATCH(fit_slots_kernel)(tree, boxes, slots, extents);
}

void fit_entries(PackedTree& tree, std::uint32_t level, std::uint32_t begin, std::uint32_t end) {
  HWY_DYNAMIC_DISPATCH(fit_entries_kernel)(tree, level, begin, end);
}

}  // namespace tamis::spatial
#endif
