#pragma once

// The order in which a packed tree holds its boxes: neighbours in it should be neighbours in space.

#include <cstdint>
#include <span>

#include "core/sort.hpp"
#include "spatial/packed_tree.hpp"
#include "tamis/core/executor.hpp"

namespace tamis::spatial {

struct Ordering {
  Boxes boxes;
  PackedSorter& sorter;
  const Executor& executor;
};

/// Each record has an id in its low half; the high halves are overwritten.
void sort_by_place(std::span<std::uint64_t> records, const Ordering& ordering);

/// By zone first, so that zones which share a place do not share nodes. Small zones are left in any order.
/// Returns whether most boxes were sorted by place.
bool sort_by_zone_and_place(std::span<std::uint64_t> records, FunctionRef<Tag(std::uint32_t id)> tag_of,
                            const Ordering& ordering);

}  // namespace tamis::spatial
