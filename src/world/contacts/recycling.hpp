#pragma once

// Carries a manifold along while its pair hardly moves. The normal stays fixed in the larger shape, and each point in
// the smaller. While no point of the smaller has moved more than d as seen from the larger, neither a carried distance
// nor the true one has changed by more than d.

#include <algorithm>
#include <utility>

#include "convex/basis.hpp"
#include "convex/shape_data.hpp"
#include "world/state.hpp"

namespace tamis {

/// An anchor from which nothing is ever recycled.
template <int D>
constexpr ManifoldAnchor<D> no_anchor{.mover = {Vec<D>::all(infinity)}};

/// A pair of colliders as it stands now.
template <int D>
class Recycler {
 public:
  Recycler(const Placed<D>& a, const Placed<D>& b)
      : a_moves_(a.shape.data().reach < b.shape.data().reach),
        mover_(a_moves_ ? a : b),
        frame_(a_moves_ ? b : a),
        relative_(to_local(frame_.pose, mover_.pose)) {}

  /// A pair that stands just as it did is tested anew. So testing an unedited pair again never changes its bits.
  bool is_near(const ManifoldAnchor<D>& anchor, double distance) const {
    const Rotation<D> turn = inverse(anchor.mover.rotation) * relative_.rotation;
    double chord_squared = 0;  // that a point at a distance of 1 from the mover's origin has travelled, at most
    if constexpr (D == 2) {
      chord_squared = (turn.cos - 1) * (turn.cos - 1) + turn.sin * turn.sin;
    } else {
      chord_squared = 4 * (turn.x * turn.x + turn.y * turn.y + turn.z * turn.z);
    }
    // Whether the shift and the swing add up to at most `distance`, from their squares.
    const double reach = mover_.shape.data().reach;
    const double shift = length_squared(relative_.position - anchor.mover.position),
                 swing = reach * reach * chord_squared;
    const double spare = distance * distance - shift - swing;
    return spare >= 0 && 4 * shift * swing <= spare * spare && relative_ != anchor.mover;
  }

  void set_anchor(const Manifold<D>& manifold, ManifoldAnchor<D>& anchor) const {
    const convex::Basis<D> of_mover(mover_.pose.rotation);
    const Vec<D> normal = manifold.normal * sign();
    anchor = {relative_, inverse(frame_.pose.rotation) * normal};
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      const ManifoldPoint<D>& point = manifold.points[i];
      const Vec<D> arm = (a_moves_ ? point.point_a : point.point_b) - mover_.pose.position;
      anchor.points[i] = of_mover.to_local(arm);
      anchor.levels[i] = dot(normal, mover_.pose.position - frame_.pose.position + arm) - point.distance;
    }
  }

  /// Appends a manifold of the old table to the new one, as it is where the pair stands now.
  void carry(const ContactTable<D>& old, std::size_t row, ContactTable<D>& table) const {
    const ContactManifold<D>& before = old.manifolds[row];
    const ManifoldAnchor<D>& anchor = old.anchors[row];
    old.prefetch_points_after(before);
    table.prefetch_room();
    table.anchors.prefetch(table.anchors.size() + rows_ahead);
    const convex::Basis<D> of_mover(mover_.pose.rotation);
    const Vec<D> normal = frame_.pose.rotation * anchor.normal, position = mover_.pose.position;
    const double level = dot(normal, position - frame_.pose.position);
    ContactManifold<D>& manifold = *table.manifolds.extend(1) = before;
    manifold.normal = normal * sign();
    manifold.first_point = static_cast<std::uint32_t>(table.points.size());
    ManifoldPoint<D>* points = table.points.extend(before.point_count);
    std::uint32_t* previous = table.previous.extend(before.point_count);
    std::size_t deepest = 0;
    double least = infinity;
    for (std::uint32_t i = 0; i < before.point_count; ++i) {
      const Vec<D> arm = of_mover * anchor.points[i];
      const double distance = level + dot(normal, arm) - anchor.levels[i];
      const Vec<D> on_mover = position + arm, on_frame = on_mover - normal * distance;
      const ManifoldPoint<D>& was = old.points[previous[i] = before.first_point + i];
      points[i] = {distance, a_moves_ ? on_mover : on_frame, a_moves_ ? on_frame : on_mover, was.feature_a,
                   was.feature_b};
      deepest = distance < least ? i : deepest;
      least = std::min(least, distance);
    }
    ManifoldAnchor<D>& kept = *table.anchors.extend(1) = anchor;
    if (deepest == 0) return;
    std::swap(points[0], points[deepest]);
    std::swap(previous[0], previous[deepest]);
    std::swap(kept.points[0], kept.points[deepest]);
    std::swap(kept.levels[0], kept.levels[deepest]);
  }

 private:
  double sign() const { return a_moves_ ? -1 : 1; }

  bool a_moves_;
  const Placed<D>&mover_, &frame_;
  Pose<D> relative_;
};

}  // namespace tamis
