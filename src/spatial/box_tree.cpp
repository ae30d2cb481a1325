#include "spatial/box_tree.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <limits>

#include "core/sort.hpp"
#include "spatial/fit.hpp"
#include "spatial/order.hpp"

namespace tamis::spatial {
namespace {

/// What a sort costs for each leaf, in the unit of strain.
constexpr double sort_cost = 0.7;

/// Empties the last node of each level, whose spare lanes nothing else writes.
template <class Numbers>
void size_nodes(Numbers& numbers, const PackedTree& tree) {
  using T = typename Numbers::value_type;
  const std::size_t half_node = std::size_t{fan_out} * tree.layout.dimensions;
  numbers.resize((tree.levels.back().first_node + 1) * 2 * half_node);
  for (const PackedTree::Level& level : tree.levels) {
    T* last = numbers.data() + (level.first_node + level.nodes() - 1) * 2 * half_node;
    std::fill_n(last, half_node, std::numeric_limits<T>::infinity());
    std::fill_n(last + half_node, half_node, -std::numeric_limits<T>::infinity());
  }
}

template <int D, class T>
void empty_entry(PackedTree& tree, std::uint32_t slot) {
  T* sides = tree.nodes<T>(0) + entry_offset<D>(slot);
  for (std::size_t axis = 0; axis < D; ++axis) {
    sides[axis * fan_out] = std::numeric_limits<T>::infinity();
    sides[(D + axis) * fan_out] = -std::numeric_limits<T>::infinity();
  }
}

template <int D, class T>
void measure_levels(PackedTree& tree) {
  for (std::uint32_t level = 0; level <= tree.top(); ++level) {
    std::array<T, 9> extents{};
    for (std::size_t i = 0; i < extents.size(); ++i) {
      const auto entry = static_cast<std::uint32_t>(i * tree.levels[level].entries / extents.size());
      const T* sides = tree.nodes<T>(level) + entry_offset<D>(entry);
      for (std::size_t axis = 0; axis < D; ++axis) extents[i] += sides[(D + axis) * fan_out] - sides[axis * fan_out];
    }
    std::ranges::nth_element(extents, extents.begin() + 4);
    tree.levels[level].typical_extent = static_cast<float>(extents[4]);
  }
}

/// The invariant of a fitted tree: each entry's box holds those of its children.
template <int D, class T>
bool parents_hold_children(const PackedTree& tree) {
  for (std::uint32_t level = 0; level < tree.top(); ++level) {
    for (std::uint32_t entry = 0; entry < tree.levels[level].entries; ++entry) {
      const T* child = tree.nodes<T>(level) + entry_offset<D>(entry);
      const T* parent = tree.nodes<T>(level + 1) + entry_offset<D>(entry / fan_out);
      for (std::size_t low = 0, high = std::size_t{D} * fan_out; low < std::size_t{D} * fan_out;
           low += fan_out, high += fan_out) {
        if (child[low] < parent[low] || child[high] > parent[high]) return false;
      }
    }
  }
  return true;
}

[[maybe_unused]] bool is_fitted(const PackedTree& tree) {
  return tree.empty() || tree.layout.pick(parents_hold_children<2, float>, parents_hold_children<2, double>,
                                          parents_hold_children<3, float>, parents_hold_children<3, double>)(tree);
}

}  // namespace

std::uint32_t BoxTree::append(std::uint32_t id) {
  assert(id != no_id);
  packed_.ids.push_back(id);
  unsorted_ = true;
  return static_cast<std::uint32_t>(packed_.ids.size() - 1);
}

void BoxTree::assign(std::span<const std::uint32_t> ids) {
  packed_.ids.assign(ids.begin(), ids.end());
  erased_ = static_cast<std::uint32_t>(std::ranges::count(ids, no_id));
  unsorted_ = true;
}

void BoxTree::erase(std::uint32_t slot) {
  assert(slot < packed_.ids.size() && packed_.ids[slot] != no_id);
  packed_.ids[slot] = no_id;
  // The nodes above stay as they are until the next refit.
  if (!unsorted_) {
    packed_.layout.pick(empty_entry<2, float>, empty_entry<2, double>, empty_entry<3, float>, empty_entry<3, double>)(
        packed_, slot);
  }
  unsorted_ |= ++erased_ > size();
}

void BoxTree::absorb(BoxTree& other) {
  if (packed_.ids.empty()) {
    packed_.ids.swap(other.packed_.ids);
  } else {
    packed_.ids.insert(packed_.ids.end(), other.packed_.ids.begin(), other.packed_.ids.end());
  }
  erased_ += other.erased_;
  unsorted_ = true;
  other.clear();
}

void BoxTree::clear() {
  packed_.ids.clear();
  packed_.levels.clear();
  packed_.sheaves.clear();
  packed_.rest_of_zone.clear();
  moved_slots_.clear();
  erased_ = cramped_leaves_ = 0;
  all_moved_ = unsorted_ = false;
}

bool BoxTree::needs_sort(const TreeSource& source) const {
  return unsorted_ || packed_.layout.doubles != source.layout.doubles || source.tagged == packed_.tags.empty();
}

bool BoxTree::needs_update(const TreeSource& source) const {
  return !packed_.ids.empty() && (needs_sort(source) || all_moved_ || !moved_slots_.empty());
}

bool BoxTree::update(const TreeSource& source) {
  if (packed_.ids.empty()) {
    clear();
    return false;
  }
  bool must_sort = needs_sort(source);
  if (!must_sort && (all_moved_ || !moved_slots_.empty())) {
    // Sorting does nothing for one leaf, or for small zones.
    const double allowed =
        wear_.size() > 1 && packed_.rest_of_zone.empty() ? sort_cost * static_cast<double>(wear_.size()) : far_side;
    // The first test spares a refit when the order decays steadily; the second catches a sudden jump.
    must_sort = debt_ + strain_ > allowed;
    if (!must_sort) {
      all_moved_ ? refit_all(source, false) : refit_moved(source);
      // Only the boxes that moved are looked up next, so only they pay for the strain.
      const double walked =
          all_moved_ ? 1 : static_cast<double>(moved_slots_.size()) / static_cast<double>(wear_.size());
      debt_ += walked * std::max(strain_, 0.0);
      must_sort = strain_ > allowed;
    }
  }
  if (must_sort) sort(source);
  assert(is_fitted(packed_));
  moved_slots_.clear();
  all_moved_ = unsorted_ = false;
  return must_sort;
}

void BoxTree::sort(const TreeSource& source) {
  std::vector<std::uint32_t>& ids = packed_.ids;
  if (erased_ > 0) std::erase(ids, no_id);
  erased_ = 0;
  if (ids.empty()) {
    clear();
    return;
  }

  std::vector<std::uint64_t>& records = source.memory.records;
  records.reserve(ids.capacity());
  records.assign(ids.begin(), ids.end());
  Ordering ordering{source.boxes, source.memory.sorter, source.executor, source.partner_sides};
  if (source.layout.doubles) ordering.boxes.rounded = nullptr;
  packed_.sheaves.clear();
  packed_.rest_of_zone.clear();
  if (source.zoned[0] || source.zoned[1]) {
    sort_by_zone_and_place(records, source.zoned, source.tag_of, ordering, packed_.sheaves, packed_.rest_of_zone);
  } else {
    sort_by_place(records, ordering, packed_.sheaves);
  }
  std::ranges::transform(records, ids.begin(), low_half);

  lay_out(source.layout);
  fill_tags(source);
  refit_all(source, true);
  packed_.layout.pick(measure_levels<2, float>, measure_levels<2, double>, measure_levels<3, float>,
                      measure_levels<3, double>)(packed_);
  strain_ = debt_ = 0;
}

void BoxTree::lay_out(Layout layout) {
  std::vector<PackedTree::Level>& levels = packed_.levels;
  levels.assign(1, {.entries = static_cast<std::uint32_t>(packed_.ids.size())});
  do {
    levels.push_back(
        {.first_node = levels.back().first_node + levels.back().nodes(), .entries = levels.back().nodes()});
  } while (levels.back().entries > 1);
  assert(levels.size() <= max_levels);
  wear_.resize(levels[0].nodes());

  packed_.layout = layout;
  if (layout.doubles) {
    packed_.floats = decltype(packed_.floats)();
    size_nodes(packed_.doubles, packed_);
  } else {
    packed_.doubles = decltype(packed_.doubles)();
    size_nodes(packed_.floats, packed_);
  }
}

void BoxTree::fill_tags(const TreeSource& source) {
  LargeVector<TagNode>& tags = packed_.tags;
  tags.resize(source.tagged ? packed_.levels.back().first_node + 1 : 0);
  if (!source.tagged) return;
  source.executor.parallel_for(packed_.ids.size(), 4096, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      tags[slot / fan_out].set(slot % fan_out, source.tag_of(packed_.ids[slot]));
    }
  });
  for (std::uint32_t level = 1; level <= packed_.top(); ++level) {
    const PackedTree::Level& below = packed_.levels[level - 1];
    for (std::uint32_t entry = 0; entry < packed_.levels[level].entries; ++entry) {
      const std::uint32_t children = std::min(fan_out, below.entries - entry * fan_out);
      tags[packed_.levels[level].first_node + entry / fan_out].summarise(
          entry % fan_out, tags[below.first_node + entry], children, source.bit_test);
    }
  }
}

float BoxTree::note_extent(std::uint32_t leaf, float extent) {
  constexpr float greatest_growth = 1e4F;
  LeafWear& wear = wear_[leaf];
  const float growth = extent == wear.sorted_extent                    ? 1
                       : extent < greatest_growth * wear.sorted_extent ? extent / wear.sorted_extent
                                                                       : greatest_growth;
  const float before = wear.strain;
  wear.strain = growth * growth - 1;
  return wear.strain - before;
}

void BoxTree::refit_all(const TreeSource& source, bool just_sorted) {
  constexpr std::size_t grain = 512;
  std::atomic<std::uint32_t> cramped = 0;
  std::atomic<std::int64_t> strain = 0;  // in 1/1024, so that the sum does not depend on the threads
  source.executor.parallel_for(wear_.size(), grain, [&](std::size_t begin, std::size_t end, unsigned /*worker*/) {
    std::array<float, grain> extents;
    const auto first = static_cast<std::uint32_t>(begin);
    cramped += fit_leaves(packed_, source.boxes, first, static_cast<std::uint32_t>(end), extents.data());
    double sum = 0;
    for (std::uint32_t leaf = first; leaf < end; ++leaf) {
      if (just_sorted) wear_[leaf].sorted_extent = extents[leaf - first];
      note_extent(leaf, extents[leaf - first]);
      sum += wear_[leaf].strain;
    }
    strain += static_cast<std::int64_t>(sum * 1024);
  });
  cramped_leaves_ = cramped;
  strain_ = static_cast<double>(strain) / 1024;
  for (std::uint32_t level = 2; level <= packed_.top(); ++level) {
    fit_entries(packed_, level, 0, packed_.levels[level].entries);
  }
}

void BoxTree::refit_moved(const TreeSource& source) {
  for (std::span<const std::uint32_t> left = moved_slots_; !left.empty();) {
    const auto slots = left.first(std::min(slots_at_once, left.size()));
    std::array<float, slots_at_once> extents;
    fit_slots(packed_, source.boxes, slots, extents.data());
    for (std::size_t i = 0; i < slots.size(); ++i) strain_ += note_extent(slots[i] / fan_out, extents[i]);
    left = left.subspan(slots.size());
  }
}

}  // namespace tamis::spatial
