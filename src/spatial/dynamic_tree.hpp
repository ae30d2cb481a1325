#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "spatial/box_tree.hpp"

namespace tamis::spatial {

/// Boxes that come, go and move. New ones wait in a small tree of their own, so that adding one does not sort the rest.
/// `slots` belongs to the caller, has a place for every id, and may serve many trees.
class DynamicTree {
 public:
  using Slots = std::vector<std::uint32_t>;

  void insert(std::uint32_t id, Slots& slots) { slots[id] = in_recent | recent_.append(id); }
  void erase(std::uint32_t id, const Slots& slots) { tree_of(slots[id]).erase(slots[id] & ~in_recent); }
  void mark_moved(std::uint32_t id, const Slots& slots) { tree_of(slots[id]).mark_moved(slots[id] & ~in_recent); }
  void mark_all_moved();
  /// Returns whether there is any recent box.
  bool mark_recent_moved() {
    recent_.mark_all_moved();
    return recent_.size() > 0;
  }
  /// With `may_settle`, the recent boxes join the settled ones once that is the cheaper way to go on.
  void update(const TreeSource& source, Slots& slots, bool may_settle);

  /// The settled tree, then the recent one. Either may be empty.
  std::array<const PackedTree*, 2> trees() const { return {&settled_.packed(), &recent_.packed()}; }
  std::size_t size() const { return settled_.size() + recent_.size(); }
  std::size_t cramped_leaves() const { return settled_.cramped_leaves() + recent_.cramped_leaves(); }

 private:
  static constexpr std::uint32_t in_recent = 1U << 31;

  BoxTree& tree_of(std::uint32_t slot) { return (slot & in_recent) != 0 ? recent_ : settled_; }

  BoxTree settled_, recent_;
  /// The size of `recent_`, summed over the updates since it was last absorbed.
  std::size_t recent_cost_ = 0;
};

}  // namespace tamis::spatial
