#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tamis/core/aabb.hpp"

namespace tamis::spatial {

/// Infinite sides are stored in trees as this, so that they do not overlap an empty lane and extents stay finite.
inline constexpr double far_side = 1e36;

/// The caller's boxes by id, each as its low corner and then its high one: in doubles, in floats, or in both.
struct Boxes {
  const double* exact = nullptr;
  /// The nearest floats, which take half as long to fetch. One more number may be read after the last box.
  const float* rounded = nullptr;
  int dimensions = 3;

  std::size_t offset(std::uint32_t id) const { return std::size_t{id} * 2 * dimensions; }
  double low(std::uint32_t id, int axis) const {
    return exact != nullptr ? exact[offset(id) + axis] : rounded[offset(id) + axis];
  }
  double high(std::uint32_t id, int axis) const { return low(id, dimensions + axis); }
  double side(std::uint32_t id, int axis) const { return high(id, axis) - low(id, axis); }

  bool overlap(std::uint32_t a, std::uint32_t b) const {
    for (int axis = 0; axis < dimensions; ++axis) {
      if (low(a, axis) > high(b, axis) || low(b, axis) > high(a, axis)) return false;
    }
    return true;
  }
};

template <int D>
Boxes as_boxes(std::span<const Aabb<D>> boxes) {
  static_assert(sizeof(Aabb<D>) == 2 * D * sizeof(double));
  return {.exact = reinterpret_cast<const double*>(boxes.data()), .dimensions = D};
}

}  // namespace tamis::spatial
