#pragma once

#include "tamis/core/vec.hpp"

namespace tamis::soft {

/// To `point`, from the closest point of the segment that runs from `start` by `along`.
inline Vec3 offset_from_segment(const Vec3& point, const Vec3& start, const Vec3& along) {
  const Vec3 offset = point - start;
  const double projected = dot(offset, along), squared = length_squared(along);
  if (projected <= 0) return offset;
  return offset - (projected >= squared ? along : along * (projected / squared));
}

}  // namespace tamis::soft
