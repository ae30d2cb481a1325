#pragma once

// The facets of a mesh or heightfield that are in small boxes, in its own frame.

#include <optional>
#include <span>

#include "composite/facets.hpp"
#include "convex/inline_vector.hpp"
#include "spatial/static_overlaps.hpp"

namespace tamis::composite {

struct Facet {
  Corners<3> corners;
  std::uint32_t index;
};
using FacetList = convex::InlineVector<Facet, 48>;
/// The facets in a box, where they are known: at most `most_listed`.
using Listed = std::optional<std::span<const Facet>>;
inline constexpr std::size_t most_listed = Overlaps::most;

/// Where in a list the facets of one box are.
struct FacetRange {
  std::size_t begin = 0, end = 0;
  bool is_whole = false;

  Listed in(const FacetList& list) const {
    return is_whole ? Listed({list.begin() + begin, list.begin() + end}) : std::nullopt;
  }
};

/// Appends at least the facets that meet each of up to `boxes_at_once` boxes, and sets a range for each. The boxes then
/// wait for memory together. A range is not whole where there are more than about a hundred facets, or a heightfield's
/// wall is among them. A whole one is the same on every CPU, and the same as for its box alone.
void list_facets(const ShapeData<3>& shape, std::span<const Aabb3> boxes, FacetList& found, FacetRange* ranges);

}  // namespace tamis::composite
