#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "spatial/boxes.hpp"

namespace tamis::spatial {

/// A key takes at most 30 bits, and a float must hold a cell's number.
constexpr int most_hilbert_levels(int dimensions) { return dimensions == 1 ? 24 : 30 / dimensions; }

/// A point's cell is `(point - origin) * scale`, held within the grid.
struct HilbertGrid {
  int dimensions = 3;                ///< of the curve, which may be fewer than the boxes have
  int levels = 1;                    ///< each doubles the cells along an axis
  std::array<int, 3> axes{0, 1, 2};  ///< along which it runs
  std::array<double, 3> origin{}, scale{};
};

/// Each record has an id in its low half. Sets the high half to the place of that box's centre on the Hilbert curve.
void set_hilbert_keys(std::span<std::uint64_t> records, Boxes boxes, const HilbertGrid& grid);

}  // namespace tamis::spatial
