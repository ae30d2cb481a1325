#pragma once

#include "soft/model.hpp"
#include "soft/repulsion.hpp"
#include "tamis/core/aabb.hpp"

namespace tamis::soft {

/// A ball, segment or triangle: what has a box in the pair finder. It stands for its share of vertices and edges too.
struct alignas(32) Element {
  std::array<std::uint32_t, 3> rows;  ///< the last is repeated to fill the three
  Kind kind;
  Sheet::Share share;
  double radius, stiffness;
};

/// In the order of their rows, which fixes the order of all sums.
void append_elements(const ObjectEntry& entry, std::vector<Element>& elements);

inline Aabb3 bounds_of(const Element& element, std::span<const Vec3> positions, double margin) {
  const Vec3 &a = positions[element.rows[0]], &b = positions[element.rows[1]], &c = positions[element.rows[2]];
  return inflated(Aabb3{min(min(a, b), c), max(max(a, b), c)}, element.radius + margin);
}

/// Appends the pairs of parts by which two elements meet, but for those that share a vertex. `a` is the earlier.
void append_part_pairs(const Element& a, const Element& b, PairLists& pairs);

}  // namespace tamis::soft
