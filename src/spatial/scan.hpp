#pragma once

// Passes over whole arrays of boxes, at the speed of memory.

#include <cstdint>
#include <span>
#include <vector>

#include "spatial/boxes.hpp"

namespace tamis::spatial {

/// Whether each box in [begin, end) has no NaN, has lo <= hi, and reaches within `range` of the origin on each axis.
bool all_valid(Boxes boxes, std::size_t begin, std::size_t end, double range);

struct BoxCopies {
  double* exact;
  float* rounded;
  bool past_cache;  ///< the exact copy should not push other things out of the cache
};

/// Copies the boxes [begin, end) to the same places of both copies. Returns what `all_valid` would.
bool copy_and_validate(Boxes boxes, std::size_t begin, std::size_t end, double range, BoxCopies copies);

/// Appends each id in [begin, end) whose rounded box in `inner` is not within that in `outer`.
void find_escapes(Boxes inner, Boxes outer, std::uint32_t begin, std::uint32_t end, std::vector<std::uint32_t>& found);

/// Copies to `kept` the packed pairs whose boxes overlap, and returns their number. `kept` needs room for all.
/// The boxes must be given both ways.
std::size_t keep_overlapping(Boxes boxes, std::span<const std::uint64_t> pairs, std::uint64_t* kept);

}  // namespace tamis::spatial
