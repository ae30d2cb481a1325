#pragma once

#include <optional>
#include <tuple>

#include "composite/composite.hpp"
#include "composite/composite_data.hpp"
#include "composite/surface/scene.hpp"

namespace tamis::surface {

/// A pair as a scene in the frame of one of its composites. That is the same one in either order, so that swapping the
/// shapes mirrors the answer.
template <int D>
class PairFrame {
 public:
  [[gnu::flatten]] explicit PairFrame(const ShapePair<D>& pair)
      : is_swapped_(pair.a->core != Core::composite ||
                    (pair.b->core == Core::composite && key(*pair.a, *pair.pose_a) < key(*pair.b, *pair.pose_b))),
        pose_(is_swapped_ ? *pair.pose_b : *pair.pose_a),
        surface_{is_swapped_ ? pair.b : pair.a, {}},
        scene_({&surface_, 1},
               {is_swapped_ ? pair.a : pair.b, to_local(pose_, is_swapped_ ? *pair.pose_a : *pair.pose_b)},
               noise(*pair.pose_a, *pair.pose_b)) {}

  const Scene<D>& scene() const { return scene_; }

  std::optional<Separation<D>> in_world(std::optional<Separation<D>> contact) const {
    if (!contact) return {};
    if (pose_ != Pose<D>{}) {
      contact->normal = pose_.rotation * contact->normal;
      contact->point_a = pose_ * contact->point_a;
      contact->point_b = pose_ * contact->point_b;
    }
    contact->normal += Vec<D>{};  // adding zero turns -0 into 0
    return is_swapped_ ? mirrored(*contact) : contact;
  }

  void put_in_world(Manifold<D>& manifold) const {
    if (pose_ != Pose<D>{}) {
      manifold.normal = pose_.rotation * manifold.normal;
      for (ManifoldPoint<D>& point : std::span(manifold.points).first(manifold.count)) {
        point.point_a = pose_ * point.point_a;
        point.point_b = point.point_a + manifold.normal * point.distance;
      }
    }
    manifold.normal += Vec<D>{};
    if (is_swapped_) mirror(manifold);
  }

 private:
  static auto key(const ShapeData<D>& shape, const Pose<D>& pose) {
    const std::uint64_t pieces = as<CompositeData>(shape).pieces;
    const Vec<D>& at = pose.position;
    const Vec<D> turned = pose.rotation * Vec<D>::all(1);
    return std::tuple(shape.type == ShapeType::heightfield, pieces, shape.size, at.x, at.y, at[D - 1], turned.x,
                      turned.y);
  }

  static double noise(const Pose<D>& a, const Pose<D>& b) {
    return epsilon * (0.5 * (max_component(abs(a.position)) + max_component(abs(b.position))) +
                      2 * max_component(abs(b.position - a.position)));
  }

  bool is_swapped_;
  const Pose<D>& pose_;
  Member<D> surface_;
  Scene<D> scene_;
};

}  // namespace tamis::surface
