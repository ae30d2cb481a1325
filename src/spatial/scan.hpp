#pragma once

// Passes over whole arrays of boxes, at the speed of memory.

#include <cstdint>
#include <span>
#include <vector>

#include "spatial/packed_tree.hpp"

namespace tamis::spatial {

/// Whether each box in [begin, end) has no NaN, has lo <= hi, and reaches within `range` of the origin on each axis.
bool all_valid(Boxes boxes, std::size_t begin, std::size_t end, double range);

/// Appends each id in [begin, end) whose box in `inner` is not within that in `outer`.
void find_escapes(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end, std::vector<std::uint32_t>& found);

/// Copies to `kept` the packed pairs whose boxes overlap, and returns their number. `kept` needs room for all.
std::size_t keep_overlapping(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept);

}  // namespace tamis::spatial
