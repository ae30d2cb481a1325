#pragma once

// Pairs of convex shapes for property tests. --gtest_random_seed=N draws others.

#include <string>

#include "tamis/core/random.hpp"
#include "tamis/geometry/shape.hpp"

namespace tamis::test {

/// A shape, what it was made from, and where it is.
template <int D>
struct Specimen {
  ShapeDef<D> def;
  Shape<D> shape;
  Pose<D> pose;

  explicit Specimen(const ShapeDef<D>& made_from, const Pose<D>& at = {})
      : def(made_from), shape(made_from), pose(at) {}
  Specimen moved(const Vec<D>& by) const {
    Specimen copy = *this;
    copy.pose.position += by;
    return copy;
  }
  bool is_curved() const { return def.type == ShapeType::cylinder || def.type == ShapeType::cone; }
};

enum class Layout {
  random,
  lattice,   // aligned, touching, parallel, coincident and zero-size
  nudged,    // the lattice, off by 1e-15 to 1e-3
  lopsided,  // the lattice, with b smaller by 1e-2 to 1e-12
  carried,   // the lattice, under a common rigid motion, at sizes from 1e-6 to 1e6 and up to 1e9 sizes from the origin
};

template <int D>
struct Couple {
  Specimen<D> a, b;
  double size = 1;

  /// The error that the manual allows.
  double tolerance() const;
  std::string describe() const;
};

Random seeded(std::uint64_t stream);

/// Any two types, but not two halfspaces.
template <int D>
Couple<D> draw_couple(Random& random, Layout layout);

/// Calls `test(couple, random)` on `count` couples of each layout. It returns what is wrong, or nothing.
template <int D>
void for_couples(int count, std::string (*test)(const Couple<D>&, Random&));

}  // namespace tamis::test
