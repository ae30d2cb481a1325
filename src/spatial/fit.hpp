#pragma once

// Fits a packed tree's nodes to the boxes, in the order that its `ids` have.

#include <cstdint>
#include <span>

#include "spatial/packed_tree.hpp"

namespace tamis::spatial {

/// Fills the nodes [begin, end) of level 0 and their entries in level 1.
/// `extents[i]` becomes the sum of the sides of node `begin + i`.
/// Returns how many of them are cramped: too small for floats to tell their boxes apart, that far from the origin.
std::uint32_t fit_leaves(PackedTree& tree, Boxes boxes, std::uint32_t begin, std::uint32_t end, float* extents);

inline constexpr std::size_t slots_at_once = 32;

/// Fills up to `slots_at_once` entries of level 0, and fits all that is above them. `extents[i]` becomes the sum of the
/// sides of the node that has `slots[i]`.
void fit_slots(PackedTree& tree, Boxes boxes, std::span<const std::uint32_t> slots, float* extents);

/// Fits the entries [begin, end) of a level above 1 to their children.
void fit_entries(PackedTree& tree, std::uint32_t level, std::uint32_t begin, std::uint32_t end);

}  // namespace tamis::spatial
