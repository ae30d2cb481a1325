#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "spatial/boxes.hpp"

namespace tamis::spatial {

/// A row of equal cubes along `axes[0]`, each filled by a Hilbert curve that ends where the next begins.
/// A point's cell is `(point - origin) * scale`, held within the grid.
struct HilbertGrid {
  int dimensions = 3;                ///< of the curve, which may be fewer than the boxes have
  int length_bits = 0;               ///< of a cell's number along the row; a float must hold it
  int cube_bits = 0;                 ///< of those, the ones within a cube
  std::array<int, 3> axes{0, 1, 2};  ///< along which the curve runs
  std::array<double, 3> origin{}, scale{};

  int key_bits() const { return length_bits + (dimensions - 1) * cube_bits; }
};

/// Each record has an id in its low half. Sets the high half to the place of that box's centre on the Hilbert curve.
void set_hilbert_keys(std::span<std::uint64_t> records, Boxes boxes, const HilbertGrid& grid);

}  // namespace tamis::spatial
