#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "core/large_vector.hpp"
#include "spatial/boxes.hpp"
#include "spatial/tag.hpp"

namespace tamis::spatial {

inline constexpr std::uint32_t no_id = UINT32_MAX;
inline constexpr std::uint32_t fan_out = 8;
/// 8^11 exceeds the number of ids, and the root has a level of its own.
inline constexpr std::size_t max_levels = 12;

/// Up to here, testing each two boxes of a zone costs less than keeping them in order.
inline constexpr std::size_t largest_small_zone = 6 * fan_out;

/// How a tree stores coordinates. Trees that are walked against each other must agree.
struct Layout {
  int dimensions = 3;
  bool doubles = false;

  template <class Function>
  Function pick(Function float_2d, Function double_2d, Function float_3d, Function double_3d) const {
    if (dimensions == 2) return doubles ? double_2d : float_2d;
    return doubles ? double_3d : float_3d;
  }
};

/// Adjacent boxes of a tree that were thin along the same axes when it was sorted.
struct Sheaf {
  std::uint32_t thin_axes, first_slot, size;
  std::array<double, 3> typical_sides;
};

/// An eight-wide tree with no pointers. Level 0 has one entry a box, and entry e of a higher level bounds the entries
/// 8e to 8e + 7 of the level below. Eight entries make a node: a row of eight numbers for each low side, then one for
/// each high side. The top level has the single root entry.
///
/// Floats are rounded to nearest, not outward. Rounding keeps order, so boxes that overlap still do, and a strict
/// overlap of the floats proves one of the doubles.
struct PackedTree {
  struct Level {
    std::uint32_t first_node = 0;
    std::uint32_t entries = 0;
    float typical_extent = 0;  ///< of an entry, when the tree was sorted

    std::uint32_t nodes() const { return (entries + fan_out - 1) / fan_out; }
  };

  Layout layout;
  /// The largest comes first, and together they hold every slot. There are none unless many boxes are long and thin.
  std::vector<Sheaf> sheaves;
  std::vector<Level> levels;       ///< none in an empty tree
  std::vector<std::uint32_t> ids;  ///< by entry of level 0; `no_id` where the box was erased
  /// By entry of level 0, how many more of its zone follow it. Only a tree of nothing but small zones has these.
  std::vector<std::uint8_t> rest_of_zone;
  LargeVector<float> floats;
  LargeVector<double> doubles;
  LargeVector<TagNode> tags;  ///< one a node, or none

  bool empty() const { return levels.empty(); }
  std::uint32_t top() const { return static_cast<std::uint32_t>(levels.size()) - 1; }

  template <class T>
  const T* nodes(std::uint32_t level) const {
    const std::size_t offset = std::size_t{levels[level].first_node} * 2 * layout.dimensions * fan_out;
    if constexpr (std::is_same_v<T, float>) {
      return floats.data() + offset;
    } else {
      return doubles.data() + offset;
    }
  }
  template <class T>
  T* nodes(std::uint32_t level) {
    return const_cast<T*>(static_cast<const PackedTree&>(*this).nodes<T>(level));
  }
  const TagNode* tag_nodes(std::uint32_t level) const {
    return tags.empty() ? nullptr : tags.data() + levels[level].first_node;
  }
};

/// Where an entry's first number is among its level's nodes. The following ones are `fan_out` apart.
template <int D>
constexpr std::size_t entry_offset(std::uint32_t entry) {
  return std::size_t{entry / fan_out} * 2 * D * fan_out + entry % fan_out;
}

}  // namespace tamis::spatial
