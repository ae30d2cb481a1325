#include "composite/resting/resting.hpp"

#include "composite/resting/planes.hpp"

namespace tamis::resting {
namespace {

/// As a share of the body's size. Further out, faces and their patches say little about distances.
constexpr double widest_margin = 0.5;
/// As a share of its size, the radius below which a capsule is all but a needle, whose side of a facet is in doubt.
constexpr double least_radius = 1e-2;

/// Returns `use(neighbourhood)`, for a scene of the right kind.
template <class Use>
Answer with_neighbourhood(const surface::Scene<3>& scene, double margin, const Use& use) {
  const ShapeData<3>& shape = *scene.b.shape;
  if (!may_rest(scene)) return {};
  const polytope::CoreTables tables(shape);
  const bool is_round = shape.core <= Core::segment;
  if (is_round ? shape.radius < least_radius * shape.size : tables.view().edges.empty()) return {};
  surface::Element<3> element;
  element.set_shape(shape, scene.b.pose);
  const Body body{element, tables.view(), convex::Basis<3>(scene.b.pose.rotation)};
  Neighbourhood around(scene, body, std::max(margin, 0.0));
  return use(around);
}

Answer within(double margin, Answer answer) {
  if (answer.contact && answer.contact->distance > margin) answer.contact.reset();
  return answer;
}

}  // namespace

Answer find_contact(const surface::Scene<3>& scene, double margin, composite::Listed listed) {
  const double range = Neighbourhood::contact_range(scene);
  return with_neighbourhood(scene, std::min(margin, range), [&](Neighbourhood& around) {
    const Answer answer = around.find_contact(listed);
    return answer.contact || margin <= range ? within(margin, answer) : Answer{};
  });
}

Answer find_manifolds(const surface::Scene<3>& scene, double margin, composite::Listed listed,
                      std::vector<Manifold<3>>& found) {
  if (margin > widest_margin * scene.b.shape->size) return {};
  return with_neighbourhood(scene, margin, [&](Neighbourhood& around) {
    const Answer answer = within(margin, around.find_contact(listed));
    if (!answer.contact) return answer;
    ContactPlanes sorted;
    return sorted.find(around) && add_manifolds(around, sorted, answer.contact->distance, margin, found) ? answer
                                                                                                         : Answer{};
  });
}

}  // namespace tamis::resting
