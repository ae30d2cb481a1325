#include "tamis/core/random.hpp"

#include "tamis/core/math.hpp"

namespace tamis {

double Random::normal() {
  // Marsaglia's polar method.
  for (;;) {
    const Vec2 at = point<2>(-1, 1);
    const double squared = length_squared(at);
    if (squared > 0 && squared < 1) return at.x * std::sqrt(-2 * math::log(squared) / squared);
  }
}

template <int D>
Vec<D> Random::direction() {
  for (;;) {
    const Vec<D> at = point<D>(-1, 1);
    const double squared = length_squared(at);
    if (squared > 1e-6 && squared <= 1) return at / std::sqrt(squared);
  }
}

template <int D>
Rotation<D> Random::rotation() {
  if constexpr (D == 2) {
    const Vec2 along = direction<2>();
    return {along.x, along.y};
  } else {
    return normalized(Rotation3{normal(), normal(), normal(), normal()});  // braces fix the order of the draws
  }
}

template Vec2 Random::direction<2>();
template Vec3 Random::direction<3>();
template Rotation2 Random::rotation<2>();
template Rotation3 Random::rotation<3>();

}  // namespace tamis
