#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/sort.hpp"
#include "spatial/packed_tree.hpp"
#include "tamis/core/executor.hpp"

namespace tamis::spatial {

/// Many trees may share one.
struct SortMemory {
  std::vector<std::uint64_t> records;
  PackedSorter sorter;
};

/// What a tree needs in order to bring itself up to date.
struct TreeSource {
  Boxes boxes;
  Layout layout;
  bool tagged = false;
  std::array<bool, 2> zoned{};  ///< in which places a tag may have a zone
  BitTest bit_test = BitTest::both;
  FunctionRef<Tag(std::uint32_t id)> tag_of;
  const Executor& executor;
  SortMemory& memory;
  /// Set for a tree that serves one walk, against boxes with these sides.
  std::optional<std::array<double, 3>> partner_sides{};
};

/// A packed tree that follows its boxes: it is refitted as they move, and sorted again once its order has decayed.
/// An erased box is gone at once; other edits leave the nodes as they are until `update`.
class BoxTree {
 public:
  /// Returns the box's slot, which holds until the next sort.
  std::uint32_t append(std::uint32_t id);
  /// Replaces all boxes. `no_id` is passed over.
  void assign(std::span<const std::uint32_t> ids);
  void erase(std::uint32_t slot);
  void mark_moved(std::uint32_t slot) {
    if (all_moved_) return;
    moved_slots_.push_back(slot);
    // Refitting a box alone, with its ancestors, costs many times its share of a whole refit.
    if (moved_slots_.size() * 12 > packed_.ids.size()) mark_all_moved();
  }
  void mark_all_moved() { all_moved_ = true; }
  /// Moves the other tree's boxes into this one.
  void absorb(BoxTree& other);
  void clear();

  bool needs_update(const TreeSource& source) const;
  /// Returns whether it sorted, which gives every box a new slot: its place in `packed().ids`.
  bool update(const TreeSource& source);

  const PackedTree& packed() const { return packed_; }
  std::size_t size() const { return packed_.ids.size() - erased_; }
  bool unsorted() const { return unsorted_; }
  bool all_moved() const { return all_moved_; }
  /// See `fit_leaves`. It is counted when the whole tree is refitted.
  std::uint32_t cramped_leaves() const { return cramped_leaves_; }

 private:
  struct LeafWear {
    float sorted_extent;
    float strain;
  };

  bool needs_sort(const TreeSource& source) const;
  void sort(const TreeSource& source);
  void lay_out(Layout layout);
  void fill_tags(const TreeSource& source);
  void refit_all(const TreeSource& source, bool just_sorted);
  void refit_moved(const TreeSource& source);
  /// Returns by how much the leaf's strain grew.
  float note_extent(std::uint32_t leaf, float extent);

  PackedTree packed_;
  std::vector<LeafWear> wear_;
  std::vector<std::uint32_t> moved_slots_;
  bool all_moved_ = false, unsorted_ = false;
  std::uint32_t erased_ = 0, cramped_leaves_ = 0;
  /// How much more a walk costs than after sorting, summed over the leaves, each of which counted 1 then.
  double strain_ = 0;
  /// The strain summed over the updates since. Sorting when that matches a sort's cost keeps the total near its least.
  double debt_ = 0;
};

}  // namespace tamis::spatial
