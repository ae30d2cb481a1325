#pragma once

// The order in which a packed tree holds its boxes: neighbours in it should be neighbours in space.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/sort.hpp"
#include "spatial/packed_tree.hpp"
#include "tamis/core/executor.hpp"

namespace tamis::spatial {

struct Ordering {
  Boxes boxes;
  PackedSorter& sorter;
  const Executor& executor;
  /// Set for boxes of one direction that will be tested against boxes with these sides.
  std::optional<std::array<double, 3>> partner_sides;
};

// Each record has an id in its low half; the high halves are overwritten.

/// Where many boxes are long and thin, by direction first: a leaf with several would be a large, empty cube.
/// It then appends the sheaves.
void sort_by_place(std::span<std::uint64_t> records, const Ordering& ordering, std::vector<Sheaf>& sheaves);

/// By zone before place, so that zones which share a place do not share nodes. `zoned` says in which places the tags
/// may have a zone. Where that is the last place alone, and each zone is small, it sorts no further and fills
/// `rest_of_zone`.
void sort_by_zone_and_place(std::span<std::uint64_t> records, std::array<bool, 2> zoned,
                            FunctionRef<Tag(std::uint32_t id)> tag_of, const Ordering& ordering,
                            std::vector<Sheaf>& sheaves, std::vector<std::uint8_t>& rest_of_zone);

}  // namespace tamis::spatial
