#pragma once

// Single queries on a packed tree. Each may also report boxes that miss by a rounding error.

#include <array>
#include <cstdint>

#include "spatial/packed_tree.hpp"
#include "tamis/core/function_ref.hpp"

namespace tamis::spatial {

struct Search {
  enum class Kind : std::uint8_t {
    overlap,  ///< boxes that overlap this one
    sweep,    ///< boxes that this one meets as it moves by up to `limit` times `direction`, roughly the earliest first
    nearest,  ///< boxes at most `limit` from this one, roughly the nearest first
  };

  Kind kind = Kind::overlap;
  std::array<double, 3> lo{}, hi{}, direction{};
  double limit = 0;
  std::uint32_t zone = 0;  ///< where not 0, boxes whose tag has another second zone are passed over
};

/// Takes a box's id and returns the limit from then on, which must not grow. One below zero ends the search.
using SearchVisitor = FunctionRef<double(std::uint32_t id)>;

/// Returns the last limit.
double search(const PackedTree& tree, const Search& query, SearchVisitor visit);

}  // namespace tamis::spatial
