#pragma once

#include <cstdint>
#include <vector>

#include "scenes/box_scene.hpp"
#include "tamis/pairs/pair_finder.hpp"

namespace tamis::bench {

/// How a peer's user would divide a scene by hand, to keep a tree for each group.
enum class Split { none, by_layer, by_env };

struct Grouping {
  std::uint32_t count = 0;
  std::vector<std::uint32_t> group_of;  ///< for each box; static boxes are the last group
  std::vector<Pair> meetings;           ///< the groups to collide, with a <= b
  bool test_bits = false;               ///< whether the pairs that they give still have to pass their filters
};

Grouping make_grouping(std::span<const Tag> tags, Split split);

/// The group of a box that is not static.
std::uint32_t group_of(const Tag& tag, Split split);

}  // namespace tamis::bench
