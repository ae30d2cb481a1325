#pragma once

// Carries a manifold along while its pair hardly moves. The normal stays fixed in the larger shape, and each point in
// the smaller. While no point of the smaller has moved more than d as seen from the larger, neither a carried distance
// nor the true one has changed by more than d.

#include <algorithm>
#include <array>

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
      : a_moves_(a.shape.data().reach < b.shape.data().reach), mover_(a_moves_ ? a : b), frame_(a_moves_ ? b : a) {}

  /// A pair that stands just as it did is tested anew. So testing an unedited pair again never changes its bits.
  bool is_near(const ManifoldAnchor<D>& anchor, double distance) const {
    const Pose<D> now = relative();
    const Rotation<D> turn = inverse(anchor.mover.rotation) * now.rotation;
    double chord_squared = 0;  // that a point at a distance of 1 from the mover's origin has travelled, at most
    if constexpr (D == 2) {
      chord_squared = (turn.cos - 1) * (turn.cos - 1) + turn.sin * turn.sin;
    } else {
      chord_squared = 4 * (turn.x * turn.x + turn.y * turn.y + turn.z * turn.z);
    }
    // Whether the shift and the swing add up to at most `distance`, from their squares.
    const double reach = mover_.shape.data().reach;
    const double shift = length_squared(now.position - anchor.mover.position), swing = reach * reach * chord_squared;
    const double spare = distance * distance - shift - swing;
    return spare >= 0 && 4 * shift * swing <= spare * spare && now != anchor.mover;
  }

  void set_anchor(const Manifold<D>& manifold, ManifoldAnchor<D>& anchor) const {
    const convex::Basis<D> of_mover(mover_.pose.rotation);
    const Vec<D> normal = manifold.normal * sign();
    anchor = {relative(), inverse(frame_.pose.rotation) * normal};
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      const ManifoldPoint<D>& point = manifold.points[i];
      const Vec<D> arm = (a_moves_ ? point.point_a : point.point_b) - mover_.pose.position;
      anchor.points[i] = of_mover.to_local(arm);
      anchor.levels[i] = dot(normal, mover_.pose.position - frame_.pose.position + arm) - point.distance;
    }
  }

  /// Puts a manifold's normal and its points where the pair stands now, and returns which point is the deepest. It sets
  /// `max_points` of them, so that no loop depends on their number.
  [[gnu::always_inline]] std::size_t carry(const ManifoldAnchor<D>& anchor, std::size_t count, Vec<D>& from_a_to_b,
                                           ManifoldPoint<D>* points) const {
    const convex::Basis<D> of_mover(mover_.pose.rotation);
    const Vec<D> normal = frame_.pose.rotation * anchor.normal, position = mover_.pose.position;
    const double level = dot(normal, position - frame_.pose.position);
    from_a_to_b = normal * sign();
    // Indexing spares a branch that could not be predicted.
    static constexpr std::array places{&ManifoldPoint<D>::point_a, &ManifoldPoint<D>::point_b};
    const auto on_frame = places[a_moves_], on_mover = places[!a_moves_];
    std::size_t deepest = 0;
    double least = infinity;
    for (std::size_t i = 0; i < Manifold<D>::max_points; ++i) {
      const Vec<D> arm = of_mover * anchor.points[i];
      const double distance = level + dot(normal, arm) - anchor.levels[i];
      points[i].distance = distance;
      points[i].*on_mover = position + arm;
      points[i].*on_frame = position + arm - normal * distance;
      deepest = i < count && distance < least ? i : deepest;
      least = std::min(least, distance);
    }
    return deepest;
  }

 private:
  double sign() const { return a_moves_ ? -1 : 1; }
  Pose<D> relative() const { return to_local(frame_.pose, mover_.pose); }

  bool a_moves_;
  const Placed<D>&mover_, &frame_;
};

}  // namespace tamis
