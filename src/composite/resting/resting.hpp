#pragma once

// The usual case of a surface: a sphere, capsule, box or hull that is near a mesh or heightfield, or a little way into
// it. What is deep, tied or otherwise doubtful is left to `surface::ContactSet`, whose rules and feature ids these
// share.

#include <vector>

#include "composite/facet_list.hpp"
#include "composite/surface/scene.hpp"
#include "tamis/geometry/manifold.hpp"

namespace tamis::resting {

struct Answer {
  bool is_sure = false;
  std::optional<Separation<3>> contact{};  // if it is within the margin
};

/// False where the kinds of the two shapes rule out a sure answer.
inline bool may_rest(const surface::Scene<3>& scene) {
  return scene.a[0].shape->type != ShapeType::compound && scene.b.shape->core <= Core::polytope;
}

/// The margin decides neither the bits of a contact nor whether it is found here, so that all queries agree.
Answer find_contact(const surface::Scene<3>& scene, double margin, composite::Listed listed);

/// Appends manifolds only if it is sure of them and of the contact, which is then that of `find_contact`.
Answer find_manifolds(const surface::Scene<3>& scene, double margin, composite::Listed listed,
                      std::vector<Manifold<3>>& found);

}  // namespace tamis::resting
