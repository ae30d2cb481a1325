#include "spatial/order.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "core/sort.hpp"
#include "spatial/hilbert.hpp"
#include "tamis/core/math.hpp"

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
    sides[i] = std::min(boxes.side(low_half(records[i * records.size() / sides.size()]), axis), far_side);
  }
  std::ranges::nth_element(sides, sides.begin() + 2);
  return sides[2];
}

struct Spread {
  std::array<double, 3> low{far_side, far_side, far_side}, high{-far_side, -far_side, -far_side};
  double widest = 0;
};

/// The bounds of the centres of every `stride`-th box.
Spread spread_of(Records records, Boxes boxes, std::size_t stride) {
  Spread spread;
  for (std::size_t i = 0; i < records.size(); i += stride) {
    for (int axis = 0; axis < boxes.dimensions; ++axis) {
      const std::uint32_t id = low_half(records[i]);
      const double center = 0.5 * (std::max(boxes.low(id, axis), -far_side) + std::min(boxes.high(id, axis), far_side));
      spread.low[axis] = std::min(spread.low[axis], center);
      spread.high[axis] = std::max(spread.high[axis], center);
    }
  }
  for (int axis = 0; axis < boxes.dimensions; ++axis) {
    spread.widest = std::max(spread.widest, spread.high[axis] - spread.low[axis]);
  }
  return spread;
}

/// Enough that few boxes share a cell. `span` is the grid's length on each axis, in any one unit.
int levels_for(double count, std::array<double, 3> span, int dimensions) {
  constexpr double cells_for_a_box = 16;
  std::ranges::sort(span, std::greater());
  int levels = 1;
  for (; levels < most_hilbert_levels(dimensions); ++levels) {
    double cells = 1;
    for (int axis = 0; axis < dimensions; ++axis) cells *= std::max(1.0, (1U << levels) * span[axis] / span[0]);
    if (cells >= cells_for_a_box * count) break;
  }
  return levels;
}

/// All scales are zero where the centres coincide.
HilbertGrid grid_over(Records records, Boxes boxes, std::size_t stride) {
  const auto [low, high, widest] = spread_of(records, boxes, stride);
  HilbertGrid grid{.dimensions = boxes.dimensions, .origin = low};
  if (widest < 1e-250) return grid;

  // A leaf is tightest when it has the proportions of its boxes, so cells take those. Points get square cells.
  const auto count = static_cast<double>(records.size());
  std::array<double, 3> proportion{}, span{};
  for (int axis = 0; axis < boxes.dimensions; ++axis) {
    proportion[axis] = typical_side(records, boxes, axis) + widest / count;
    span[axis] = (high[axis] - low[axis]) / proportion[axis];
  }
  // A curve through space leaves a thin slab and comes back elsewhere. Where one leaf spans the slab, a flat one
  // serves.
  const auto thinnest = static_cast<int>(std::ranges::min_element(span) - span.begin());
  const std::array<int, 3> others_first{(thinnest + 1) % 3, (thinnest + 2) % 3, thinnest};
  if (span[thinnest] * span[thinnest] * count < span[others_first[0]] * span[others_first[1]] * fan_out) {
    grid.dimensions = 2;
    grid.axes = others_first;
  }
  grid.levels = levels_for(count, span, grid.dimensions);
  for (int axis = 0; axis < boxes.dimensions; ++axis) {
    grid.scale[axis] = (1U << grid.levels) / (std::ranges::max(span) * proportion[axis]);
  }
  return grid;
}

/// Boxes that share a cell, as a cluster does when an outlier stretches the grid, are sorted on a grid of their own.
void sort_on_grid(Records records, const Ordering& ordering, int depth) {
  constexpr int deepest = 8;
  constexpr std::size_t samples = 512;
  // The first grid comes from a sample: that is cheaper, and leaves most outliers out.
  const HilbertGrid grid = grid_over(records, ordering.boxes, depth == 0 ? records.size() / samples + 1 : 1);
  if (depth > 0 && grid.scale[0] == 0) return;
  ordering.executor.parallel_for(records.size(), 4096, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    set_hilbert_keys(records.subspan(begin, end - begin), ordering.boxes, grid);
  });
  ordering.sorter.sort(records, ordering.executor);
  if (depth == deepest) return;
  for_each_long_run(records, fan_out, [&](Records run) { sort_on_grid(run, ordering, depth + 1); });
}

/// One bit for each axis along which the box is far shorter than along its longest.
std::uint32_t thin_axes(Boxes boxes, std::uint32_t id) {
  constexpr double thin = 1.0 / 32;
  std::array<double, 3> sides{};
  for (int axis = 0; axis < boxes.dimensions; ++axis) sides[axis] = boxes.side(id, axis);
  const double longest = std::ranges::max(sides);
  std::uint32_t bits = 0;
  for (int axis = 0; axis < boxes.dimensions; ++axis) bits |= (sides[axis] < thin * longest ? 1U : 0U) << axis;
  return bits;
}

/// Whether many boxes are thin, and so long that one passes by many others.
bool has_needles(Records records, Boxes boxes) {
  constexpr std::size_t samples = 32;
  if (records.size() < 16 * samples) return false;
  std::array<std::uint64_t, samples> sample{};
  for (std::size_t i = 0; i < samples; ++i) sample[i] = records[i * records.size() / samples];
  const Spread spread = spread_of(sample, boxes, 1);
  const double spacing = spread.widest / math::exp(math::log(static_cast<double>(records.size())) / boxes.dimensions);
  const auto is_needle = [&](std::uint64_t record) {
    double extent = 0;
    for (int axis = 0; axis < boxes.dimensions; ++axis) extent += boxes.side(low_half(record), axis);
    return extent > 2 * spacing && thin_axes(boxes, low_half(record)) != 0;
  };
  return std::ranges::count_if(sample, is_needle) > 4;
}

/// Sorts by a key, and then each long run of equal keys by `sort_within`.
template <class Key, class Sort>
void split_by(Records records, const Ordering& ordering, const Key& key_of, std::size_t longest_skipped,
              const Sort& sort_within) {
  for (std::uint64_t& record : records) record = pack(key_of(low_half(record)), low_half(record));
  if (!std::ranges::is_sorted(records, {}, high_half)) ordering.sorter.sort(records, ordering.executor);
  for_each_long_run(records, longest_skipped, sort_within);
}

}  // namespace

void sort_by_place(Records records, const Ordering& ordering) {
  const auto on_grid = [&](Records run) { sort_on_grid(run, ordering, 0); };
  if (has_needles(records, ordering.boxes)) {
    // A leaf with needles of several directions would be a large, empty cube.
    split_by(records, ordering, [&](std::uint32_t id) { return thin_axes(ordering.boxes, id); }, fan_out, on_grid);
  } else if (records.size() > fan_out) {
    on_grid(records);
  }
}

bool sort_by_zone_and_place(Records records, FunctionRef<Tag(std::uint32_t id)> tag_of, const Ordering& ordering) {
  // Up to here, testing each two leaves of a zone costs less than keeping them in order.
  constexpr std::size_t largest_small_zone = 6 * fan_out;
  const auto zone = [&](std::size_t which) { return [&, which](std::uint32_t id) { return tag_of(id).zones[which]; }; };
  std::size_t placed = 0;
  split_by(records, ordering, zone(0), fan_out, [&](Records outer) {
    split_by(outer, ordering, zone(1), largest_small_zone, [&](Records inner) {
      sort_by_place(inner, ordering);
      placed += inner.size();
    });
  });
  return placed * 2 > records.size();
}

}  // namespace tamis::spatial
