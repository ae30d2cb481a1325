#pragma once

// Random shapes, poses and rays. Those on the lattice are aligned, touching, flat or of no size.

#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "tamis/core/random.hpp"
#include "tamis/geometry/ray.hpp"

namespace tamis::test {

template <int D>
struct Draw {
  Random random;
  bool lattice = false;
  double scale = 1;

  Vec<D> point(int reach = 1);
  Rotation<D> rotation();
  Pose<D> pose(int reach = 1);
  Ray<D> ray(int reach);
  Shape<D> convex(bool may_be_halfspace = false);
  Shape<D> surface();
  Shape<D> compound(int depth = 2);
  /// Convex half the time.
  Shape<D> any_shape();
};

/// A mesh's triangles or a chain's segments, each as a shape of its own type.
template <int D>
std::vector<Shape<D>> facets_of(const Shape<D>& surface);

/// A closed, bumpy ball of radius about 1 around the origin, with slivers and degenerate triangles at its poles.
Shape3 bumpy_ball(Random& random, std::uint32_t rings, double scale = 1);

template <class Hit>
testing::AssertionResult same_hit(const std::optional<Hit>& a, const std::optional<Hit>& b) {
  if (a.has_value() != b.has_value()) return testing::AssertionFailure() << "only " << (a ? "the first" : "the second");
  if (!a || (a->t == b->t && a->point == b->point && a->normal == b->normal && a->part == b->part)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "t " << a->t << " and " << b->t << ", parts " << a->part << " and " << b->part;
}

}  // namespace tamis::test
