#include "spatial/order.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/sort.hpp"
#include "spatial/hilbert.hpp"

namespace tamis::spatial {
namespace {

using Records = std::span<std::uint64_t>;

/// Calls `visit` on each run of equal keys that is longer than `longest_skipped`.
template <class Visit>
void for_each_long_run(Records records, std::size_t longest_skipped, const Visit& visit) {
  for (std::size_t begin = 0; begin + longest_skipped < records.size();) {
    const std::uint32_t key = high_half(records[begin]);
    std::size_t end = begin + longest_skipped;
    if (high_half(records[end]) != key) {
      ++begin;
      continue;
    }
    while (end < records.size() && high_half(records[end]) == key) ++end;
    visit(records.subspan(begin, end - begin));
    begin = end;
  }
}

/// The median side of the boxes along an axis, from a few of them.
double typical_side(Records records, Boxes boxes, int axis) {
  std::array<double, 5> sides{};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const double* box = boxes[low_half(records[i * records.size() / sides.size()])];
    sides[i] = std::min(box[boxes.dimensions + axis] - box[axis], far_side);
  }
  std::ranges::nth_element(sides, sides.begin() + 2);
  return sides[2];
}

/// A grid over the centres of every `stride`-th box, with all scales zero where those coincide.
HilbertGrid grid_over(Records records, Boxes boxes, std::size_t stride) {
  const int dimensions = boxes.dimensions;
  HilbertGrid grid{.origin = {far_side, far_side, far_side}};
  std::array<double, 3> high{-far_side, -far_side, -far_side};
  for (std::size_t i = 0; i < records.size(); i += stride) {
    for (int axis = 0; axis < dimensions; ++axis) {
      const double center = center_on(boxes[low_half(records[i])], dimensions, axis);
      grid.origin[axis] = std::min(grid.origin[axis], center);
      high[axis] = std::max(high[axis], center);
    }
  }
  double widest = 0;
  for (int axis = 0; axis < dimensions; ++axis) widest = std::max(widest, high[axis] - grid.origin[axis]);
  if (widest < 1e-250) return grid;

  // A leaf is tightest when it has the proportions of its boxes, so cells take those. Points get square cells.
  std::array<double, 3> proportion{};
  double span_in_proportions = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    proportion[axis] = typical_side(records, boxes, axis) + widest / static_cast<double>(records.size());
    span_in_proportions = std::max(span_in_proportions, (high[axis] - grid.origin[axis]) / proportion[axis]);
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    grid.scale[axis] = hilbert_cells(dimensions) / (span_in_proportions * proportion[axis]);
  }
  return grid;
}

/// Boxes that share a cell, as a cluster does when an outlier stretches the grid, are sorted on a grid of their own.
void sort_on_grid(Records records, Boxes boxes, const Executor& executor, int depth) {
  constexpr int deepest = 8;
  constexpr std::size_t samples = 512;
  // The first grid comes from a sample: that is cheaper, and leaves most outliers out.
  const HilbertGrid grid = grid_over(records, boxes, depth == 0 ? records.size() / samples + 1 : 1);
  if (depth > 0 && grid.scale[0] == 0) return;
  executor.parallel_for(records.size(), 4096, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    set_hilbert_keys(records.subspan(begin, end - begin), boxes, grid);
  });
  sort_packed(records);
  if (depth == deepest) return;
  for_each_long_run(records, fan_out, [&](Records run) { sort_on_grid(run, boxes, executor, depth + 1); });
}

}  // namespace

void sort_by_place(Records records, Boxes boxes, const Executor& executor) {
  if (records.size() > fan_out) sort_on_grid(records, boxes, executor, 0);
}

void sort_by_zone_and_place(Records records, Boxes boxes, FunctionRef<Tag(std::uint32_t id)> tag_of,
                            const Executor& executor) {
  const auto split_by_zone = [&](Records run, std::size_t which, const auto& sort_within) {
    for (std::uint64_t& record : run) record = pack(tag_of(low_half(record)).zones[which], low_half(record));
    if (!std::ranges::is_sorted(run, {}, high_half)) sort_packed(run);
    for_each_long_run(run, fan_out, sort_within);
  };
  split_by_zone(records, 0, [&](Records outer) {
    split_by_zone(outer, 1, [&](Records inner) { sort_by_place(inner, boxes, executor); });
  });
}

}  // namespace tamis::spatial
