#pragma once

#include "tamis/world/world.hpp"

namespace tamis {

template <int D>
struct CameraPlace {
  Vec<D> position{};
  Collider blocked_by{};  ///< names nothing where the camera is where it was wanted
  std::uint64_t user_data = 0;
};

/// Keeps a camera out of things, on the line from what it looks at to where it is wanted.
template <int D>
class Boom {
 public:
  /// A `radius` of 0 casts a ray; more sweeps a ball, which keeps the near plane clear too.
  explicit Boom(double radius = 0, double margin = 0);

  /// A blocked camera stops `radius + margin` clear of the surface that it met, and never behind `target`.
  CameraPlace<D> place(const World<D>& world, const Vec<D>& target, const Vec<D>& wanted,
                       const QueryFilter& filter = {}) const;

 private:
  Shape<D> ball_;
  double margin_;
};

using Boom2 = Boom<2>;
using Boom3 = Boom<3>;

}  // namespace tamis
