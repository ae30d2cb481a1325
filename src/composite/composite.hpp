#pragma once

// What the public functions call where either shape is a mesh, chain or compound; the other may be any shape.
// Arguments have been checked, and rotations are unit.

#include <memory>
#include <optional>
#include <vector>

#include "composite/facet_list.hpp"
#include "convex/batch.hpp"

namespace tamis {

/// For a def whose type is `mesh` or `compound`.
template <int D>
Problem check_composite(const ShapeDef<D>& def);

/// Takes a def that passed the check. The result is a CompositeData, with its type, core and ball set.
template <int D>
std::shared_ptr<const ShapeData<D>> make_composite(ShapeDef<D> def);

template <int D>
Aabb<D> composite_bounds(const ShapeData<D>& shape, const Pose<D>& pose);

/// What `contact` gives. With an infinite margin it always answers. `listed` may come from a `resting::FacetBatch`, and
/// only saves time.
template <int D>
std::optional<Separation<D>> composite_contact(const ShapePair<D>& pair, double margin, composite::Listed listed = {});

/// Appends what `manifolds` gives, and returns what `contact` gives. There is a manifold exactly where there is a
/// contact.
template <int D>
std::optional<Separation<D>> composite_manifolds(const ShapePair<D>& pair, double margin,
                                                 std::vector<Manifold<D>>& found, composite::Listed listed = {});

/// Exchanges a and b.
template <int D>
void mirror(Manifold<D>& manifold) {
  manifold.normal = Vec<D>{} - manifold.normal;
  std::swap(manifold.part_a, manifold.part_b);
  for (ManifoldPoint<D>& point : manifold.points) {
    std::swap(point.point_a, point.point_b);
    std::swap(point.feature_a, point.feature_b);
  }
}

template <int D>
bool composite_overlaps(const ShapeData<D>& a, const Pose<D>& pose_a, const ShapeData<D>& b, const Pose<D>& pose_b);

template <int D>
std::optional<SweepHit<D>> composite_sweep(const ShapeData<D>& shape, const Pose<D>& pose, const Vec<D>& direction,
                                           double max_t, const ShapeData<D>& target, const Pose<D>& target_pose);

template <int D>
std::optional<Impact<D>> composite_impact(const ShapeData<D>& a, const Movement<D>& movement_a, const ShapeData<D>& b,
                                          const Movement<D>& movement_b);

}  // namespace tamis
