#pragma once

// The slow method. The signed distance of two convex shapes is the greatest gap between them along any direction, so an
// answer is right if its own normal shows that gap and no other direction shows more.

#include "geometry/specimens.hpp"

namespace tamis::test {

/// How far b lies beyond a along a unit direction.
template <int D>
double gap_along(const Specimen<D>& a, const Specimen<D>& b, const Vec<D>& direction);

/// Tries every direction that two corners, edges or faces define, which is exact but for cylinders and cones. For those
/// it samples the sphere and climbs from the best sample.
template <int D>
double greatest_gap(const Specimen<D>& a, const Specimen<D>& b);

/// Above zero for a point that is outside.
template <int D>
double height_above(const Specimen<D>& specimen, const Vec<D>& point);

}  // namespace tamis::test
