#pragma once

// What the public functions call where either shape is a mesh, chain or compound; the other may be any shape.
// Arguments have been checked, and rotations are unit.

#include <memory>
#include <optional>

#include "geometry/convex.hpp"
#include "tamis/core/function_ref.hpp"

namespace tamis {

/// For a def whose type is `mesh` or `compound`.
template <int D>
Problem check_composite(const ShapeDef<D>& def);

/// Takes a def that passed the check. The result is a CompositeData, with its type, core and ball set.
template <int D>
std::shared_ptr<const ShapeData<D>> make_composite(ShapeDef<D> def);

template <int D>
Aabb<D> composite_bounds(const ShapeData<D>& shape, const Pose<D>& pose);

/// Of the deepest pair of parts. With an infinite margin it always answers.
template <int D>
std::optional<Separation<D>> composite_contact(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b,
                                               const Pose<D>& pose_b, double margin);

template <int D>
bool composite_overlaps(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b);

template <int D>
std::optional<SweepHit<D>> composite_sweep(const ShapeData<D>& shape, const Pose<D>& pose, const Vec<D>& direction,
                                           double max_t, const ShapeData<D>& target, const Pose<D>& target_pose);

template <int D>
std::optional<Impact<D>> composite_impact(const ShapeData<D>& a, const Movement<D>& movement_a, const ShapeData<D>& b,
                                          const Movement<D>& movement_b);

/// A convex piece of a shape, posed in the world. It lasts only for the call that it is passed to.
template <int D>
struct ConvexPart {
  const ShapeData<D>& shape;
  Pose<D> pose;
  std::uint32_t part = 0;
};

/// Visits, in a fixed order, at least every pair of convex pieces that are within `margin` of each other.
template <int D>
void for_each_part_pair(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b,
                        double margin, FunctionRef<void(const ConvexPart<D>&, const ConvexPart<D>&)> visit);

}  // namespace tamis
