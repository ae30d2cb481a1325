#include "spatial/order.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "core/sort.hpp"
#include "spatial/hilbert.hpp"
#include "tamis/core/math.hpp"

namespace tamis::spatial {
namespace {

using Records = std::span<std::uint64_t>;

void sort_records(Records records, const Ordering& ordering) {
  // A large tree is sorted too seldom for the time saved on one thread to be worth a second array.
  constexpr std::size_t large_tree = 500'000;
  if (records.size() > large_tree && ordering.executor.threads() == 1) return sort_in_place(records);
  ordering.sorter.sort(records, ordering.executor);
}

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

/// Picks the curve's axes, and cells so fine that few boxes share one. `span` is the length of the boxes' spread on
/// each axis, in sides of a box.
void choose_curve(const std::array<double, 3>& span, double count, HilbertGrid& grid) {
  constexpr double cells_for_a_box = 16;
  constexpr int most_length_bits = 24, most_key_bits = 30;
  std::ranges::sort(grid.axes, std::greater(), [&](int axis) { return std::pair(span[axis], -axis); });
  const double longest = span[grid.axes[0]];
  // The few boxes that lie abreast in a narrow rod are cheaper to test than to tell apart.
  const bool narrow = span[grid.axes[1]] < 8 && count < 32 * longest;
  const double middle = narrow ? 0 : span[grid.axes[1]], thinnest = narrow ? 0 : span[grid.axes[2]];
  // A curve through space leaves a thin slab and comes back elsewhere. A flat one serves where a leaf spans the slab.
  if (thinnest * thinnest * count < longest * middle * fan_out) grid.dimensions = 2;

  while (grid.length_bits < most_length_bits && grid.key_bits() + grid.dimensions <= most_key_bits) {
    const double cells_along = 1U << ++grid.length_bits;
    const auto cells_across = [&](double width) { return std::max(1.0, cells_along * width / longest); };
    if (cells_across(middle) > (1U << grid.cube_bits)) ++grid.cube_bits;
    const double cells = cells_along * cells_across(middle) * (grid.dimensions == 3 ? cells_across(thinnest) : 1);
    if (cells >= cells_for_a_box * count) break;
  }
}

/// All scales are zero where the centres coincide.
HilbertGrid grid_over(Records records, const Ordering& ordering, std::size_t stride) {
  const Boxes boxes = ordering.boxes;
  const auto [low, high, widest] = spread_of(records, boxes, stride);
  HilbertGrid grid{.dimensions = boxes.dimensions, .origin = low};
  if (widest < 1e-250) return grid;

  // A leaf is tightest when it has the proportions of its boxes, so cells take those. Points get square cells.
  const auto count = static_cast<double>(records.size());
  const std::array<double, 3> partner_sides = ordering.partner_sides.value_or(std::array<double, 3>{});
  std::array<double, 3> proportion{}, span{};
  for (int axis = 0; axis < boxes.dimensions; ++axis) {
    proportion[axis] = typical_side(records, boxes, axis) + partner_sides[axis] + widest / count;
    span[axis] = (high[axis] - low[axis]) / proportion[axis];
  }
  choose_curve(span, count, grid);
  for (int axis = 0; axis < boxes.dimensions; ++axis) {
    grid.scale[axis] = (1U << grid.length_bits) / (std::ranges::max(span) * proportion[axis]);
  }
  return grid;
}

/// Boxes that share a cell, as a cluster does when an outlier stretches the grid, are sorted on a grid of their own.
void sort_on_grid(Records records, const Ordering& ordering, int depth) {
  constexpr int deepest = 8;
  const std::size_t samples = std::clamp<std::size_t>(records.size() / 64, 32, 512);
  // The first grid comes from a sample: that is cheaper, and leaves most outliers out.
  const HilbertGrid grid = grid_over(records, ordering, depth == 0 ? records.size() / samples + 1 : 1);
  if (depth > 0 && grid.scale[0] == 0) return;
  ordering.executor.parallel_for(records.size(), 4096, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    set_hilbert_keys(records.subspan(begin, end - begin), ordering.boxes, grid);
  });
  sort_records(records, ordering);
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

/// The length that an eighth of the boxes reach while being thin, in multiples of the usual distance between boxes.
double needle_length(Records records, Boxes boxes) {
  constexpr std::size_t samples = 32;
  if (records.size() < 16 * samples) return 0;
  std::array<std::uint64_t, samples> sample{};
  std::array<double, samples> lengths{};
  for (std::size_t i = 0; i < samples; ++i) {
    sample[i] = records[i * records.size() / samples];
    if (thin_axes(boxes, low_half(sample[i])) == 0) continue;
    for (int axis = 0; axis < boxes.dimensions; ++axis) lengths[i] += boxes.side(low_half(sample[i]), axis);
  }
  std::ranges::nth_element(lengths, lengths.begin() + samples / 8, std::greater());
  if (lengths[samples / 8] == 0) return 0;
  const double boxes_across = math::exp(math::log(static_cast<double>(records.size())) / boxes.dimensions);
  return lengths[samples / 8] * boxes_across / spread_of(sample, boxes, 1).widest;
}

template <class Key>
void sort_by_key(Records records, const Ordering& ordering, const Key& key_of) {
  for (std::uint64_t& record : records) record = pack(key_of(low_half(record)), low_half(record));
  if (!std::ranges::is_sorted(records, {}, high_half)) sort_records(records, ordering);
}

/// For each record, how many with its key follow it. Returns false where a run is longer than a small zone.
bool count_rests(Records records, std::vector<std::uint8_t>& rests) {
  rests.assign(records.size(), 0);
  for (std::size_t i = records.size() - 1; i-- > 0;) {
    rests[i] = high_half(records[i]) == high_half(records[i + 1]) ? rests[i + 1] + 1 : 0;
    if (rests[i] == largest_small_zone) return false;
  }
  return true;
}

/// From these lengths on, trees for each two directions pay. With zones they need tags, and cost twice as much.
constexpr double shortest_needle = 3, shortest_needle_in_zones = 8;

bool needs_sheaves(Records records, const Ordering& ordering, double shortest) {
  return !ordering.partner_sides && needle_length(records, ordering.boxes) > shortest;
}

template <class Sort>
void split_into_sheaves(Records records, const Ordering& ordering, std::vector<Sheaf>& sheaves,
                        const Sort& sort_within) {
  sort_by_key(records, ordering, [&](std::uint32_t id) { return thin_axes(ordering.boxes, id); });
  for_each_long_run(records, 0, [&](Records run) {
    Sheaf sheaf{high_half(run.front()), static_cast<std::uint32_t>(run.data() - records.data()),
                static_cast<std::uint32_t>(run.size())};
    for (int axis = 0; axis < ordering.boxes.dimensions; ++axis) {
      sheaf.typical_sides[axis] = typical_side(run, ordering.boxes, axis);
    }
    sheaves.push_back(sheaf);
    sort_within(run);
  });
  std::ranges::sort(sheaves, std::greater(), &Sheaf::size);
}

}  // namespace

void sort_by_place(Records records, const Ordering& ordering, std::vector<Sheaf>& sheaves) {
  const auto on_grid = [&](Records run) {
    if (run.size() > fan_out) sort_on_grid(run, ordering, 0);
  };
  if (needs_sheaves(records, ordering, shortest_needle)) return split_into_sheaves(records, ordering, sheaves, on_grid);
  on_grid(records);
}

void sort_by_zone_and_place(Records records, std::array<bool, 2> zoned, FunctionRef<Tag(std::uint32_t id)> tag_of,
                            const Ordering& ordering, std::vector<Sheaf>& sheaves,
                            std::vector<std::uint8_t>& rest_of_zone) {
  const auto sort_by_zone = [&](Records run, std::size_t which) {
    sort_by_key(run, ordering, [&](std::uint32_t id) { return tag_of(id).zones[which]; });
  };
  std::vector<Sheaf> unused;
  const auto sort_each_zone = [&](Records run) {
    for_each_long_run(run, fan_out, [&](Records zone) { sort_by_place(zone, ordering, unused); });
  };
  const auto sort_by_last_zone = [&](Records run) {
    sort_by_zone(run, 1);
    sort_each_zone(run);
  };
  if (zoned[0]) {
    sort_by_zone(records, 0);
    return for_each_long_run(records, fan_out, sort_by_last_zone);
  }

  sort_by_zone(records, 1);
  const bool all_have_a_zone = high_half(records.front()) != 0;
  if (all_have_a_zone && count_rests(records, rest_of_zone)) return;
  rest_of_zone.clear();
  // Needles cross only within a zone, so one of those decides.
  const Records typical(std::ranges::equal_range(records, high_half(records[records.size() / 2]), {}, high_half));
  if (needs_sheaves(typical, ordering, shortest_needle_in_zones)) {
    return split_into_sheaves(records, ordering, sheaves, sort_by_last_zone);
  }
  sort_each_zone(records);
}

}  // namespace tamis::spatial
