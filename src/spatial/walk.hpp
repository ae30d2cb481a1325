#pragma once

// Finds the overlapping boxes of two packed trees, or of one.

#include <cstdint>
#include <span>
#include <vector>

#include "spatial/packed_tree.hpp"
#include "tamis/core/function_ref.hpp"

namespace tamis::spatial {

/// A share of a walk, which can run beside the others.
struct WalkTask {
  const PackedTree* a;
  const PackedTree* b;  ///< the same as `a` for the pairs within one tree
  TagTests tests;
  BitTest bit_test;
  std::uint32_t level, begin, end;  ///< the entries of `a` that it starts from
};

/// Whether the walk tests each two boxes of each small zone, and no node above them.
inline bool scans_zones(const PackedTree& a, const PackedTree& b) { return &a == &b && !a.rest_of_zone.empty(); }

/// Appends tasks that together find each pair once.
void plan_walk(const PackedTree& a, const PackedTree& b, TagTests tests, BitTest bit_test,
               std::vector<WalkTask>& tasks);

/// Takes pairs of ids, each packed with the lower in its high half. It may overwrite them.
/// Returning false ends the walk.
using PairSink = FunctionRef<bool(std::span<std::uint64_t> pairs)>;

/// Reports exactly the pairs whose `boxes` overlap and whose tags pass the tests.
void walk(const WalkTask& task, Boxes boxes, std::vector<std::uint32_t>& scratch, PairSink sink);

}  // namespace tamis::spatial
