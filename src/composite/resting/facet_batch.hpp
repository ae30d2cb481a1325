#pragma once

#include "composite/facet_list.hpp"
#include "convex/batch.hpp"

namespace tamis::resting {

/// The facets near several bodies, listed together. One query by itself waits for each level of a tree in turn.
class FacetBatch {
 public:
  static constexpr std::size_t size = boxes_at_once;

  /// Takes up to `size` pairs that each have a composite shape.
  void list(std::span<const ShapePair<3>> pairs);
  /// For `composite_contact` or `composite_manifolds` of one of those pairs.
  composite::Listed of(std::size_t pair) const { return ranges_[pair].in(facets_); }

 private:
  composite::FacetList facets_;
  std::array<composite::FacetRange, size> ranges_;
};

}  // namespace tamis::resting
