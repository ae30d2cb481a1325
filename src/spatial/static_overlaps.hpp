#pragma once

#include "spatial/static_tree.hpp"

namespace tamis {

/// The items of a tree that overlap a box.
struct Overlaps {
  static constexpr std::size_t most = 128;

  std::array<std::uint32_t, most + StaticNode<3>::width> items;  ///< with room for a whole node past the last
  std::size_t count;                                             ///< above `most` where they are not all there

  bool is_whole() const { return count <= most; }
  /// None, unless it is whole.
  std::span<const std::uint32_t> listed() const { return {items.data(), is_whole() ? count : 0}; }
};

inline constexpr std::size_t boxes_at_once = 16;

/// Sets `found[i]` to at least the bounded items that overlap the finite box i, the same on every CPU. It goes level by
/// level and without a branch, so that all the boxes wait for memory once a level. It gives up on all where their items
/// lie under very many nodes.
void list_overlaps(const StaticTree<3>& tree, std::span<const Aabb3> boxes, Overlaps* found);

}  // namespace tamis
