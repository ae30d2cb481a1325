#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "spatial/packed_tree.hpp"

namespace tamis::spatial {

/// Cells along an axis. A key takes at most 30 bits.
constexpr std::uint32_t hilbert_cells(int dimensions) { return dimensions == 2 ? 1U << 15 : 1U << 10; }

/// A point's cell is `(point - origin) * scale`, held within the grid.
struct HilbertGrid {
  int dimensions = 3;                ///< of the curve, which may be fewer than the boxes have
  std::array<int, 3> axes{0, 1, 2};  ///< along which it runs
  std::array<double, 3> origin{}, scale{};
};

/// A box's centre on one axis; finite for an infinite box too.
inline double center_on(const double* box, int dimensions, int axis) {
  const double low = box[axis] > -far_side ? box[axis] : -far_side;
  const double high = box[dimensions + axis] < far_side ? box[dimensions + axis] : far_side;
  return 0.5 * (low + high);
}

/// Each record has an id in its low half. Sets the high half to the place of that box's centre on the Hilbert curve.
void set_hilbert_keys(std::span<std::uint64_t> records, Boxes boxes, const HilbertGrid& grid);

}  // namespace tamis::spatial
