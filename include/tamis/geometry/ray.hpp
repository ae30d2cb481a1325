#pragma once

#include <cstdint>
#include <optional>

#include "tamis/geometry/shape.hpp"

namespace tamis {

/// The points `origin + t * direction` for t from 0 to `max_t`.
template <int D>
struct Ray {
  Vec<D> origin{};
  Vec<D> direction{};
  double max_t = infinity;
  bool solid = true;  ///< from inside a solid: hit at t = 0, or (false) where the ray leaves it
};

using Ray2 = Ray<2>;
using Ray3 = Ray<3>;

template <int D>
struct RayHit {
  double t = 0;
  Vec<D> point{};
  Vec<D> normal{};  ///< unit, facing the ray
  std::uint32_t part = 0;
};

template <int D>
std::optional<RayHit<D>> cast_ray(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray);

}  // namespace tamis
