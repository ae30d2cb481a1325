#include <fmt/core.h>

#include <algorithm>

#include "page/parts.hpp"
#include "page/views.hpp"
#include "tamis/io/scene_query.hpp"

namespace tamis::io::page {
namespace {

constexpr std::size_t most_contacts = 100'000, most_manifold_points = 50'000;

double median(std::vector<double> values, double fallback) {
  if (values.empty()) return fallback;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Where a scene is, and how large its colliders are. Medians keep one outlier from spoiling the rest.
template <int D>
struct Tally {
  explicit Tally(const Scene<D>& scene) {
    std::array<std::vector<double>, D> centers;
    std::vector<double> sizes;
    for (std::uint32_t i = 0; i < scene.colliders.size(); ++i) {
      const SceneCollider<D>& collider = scene.colliders[i];
      if (!collider.shape) continue;
      const Aabb<D> box = drawn_bounds(*collider.shape, {collider.position, normalized(collider.rotation)});
      if (!in_range(box.lo) || !in_range(box.hi)) {
        halfspaces.push_back(i);
        continue;
      }
      extent.add(in_space(box.lo), in_space(box.hi));
      for (int axis = 0; axis < D; ++axis) centers[axis].push_back((box.lo[axis] + box.hi[axis]) / 2);
      sizes.push_back(length(box.hi - box.lo));
    }
    for (const std::uint32_t i : halfspaces) reach_to(scene.colliders[i], sizes.empty());
    for (int axis = 0; axis < D; ++axis) origin[axis] = median(std::move(centers[axis]), extent.center()[axis]);
    std::erase_if(sizes, [&](double size) { return size < 1e-12 * extent.diagonal(); });
    grain = median(std::move(sizes), extent.diagonal() / 4);
  }

  /// Widens the extent to the nearest point of a halfspace's surface.
  void reach_to(const SceneCollider<D>& collider, bool is_alone) {
    Vec3 point = in_space(collider.position);
    const Vec3 normal = normalized(in_space(normalized(collider.rotation) * collider.shape->normal()));
    if (!is_alone) point = extent.center() - normal * dot(extent.center() - point, normal);
    extent.add(point, point);
  }

  Extent extent;
  Vec<D> origin;
  double grain = 0;
  Words halfspaces;
};

/// Seven numbers: the point on a, the normal and the distance.
template <int D>
void append_touch(Floats& numbers, const Vec<D>& point, const Vec<D>& normal, double distance) {
  append(numbers, in_space(point));
  append(numbers, in_space(normal));
  numbers.push_back(static_cast<float>(distance));
}

/// Of as many contacts, from the first, as there is room for.
template <int D>
void write_manifolds(JsonWriter& json, World<D>& world, const Vec<D>& origin) {
  if (!world.options().manifolds && world.contacts().size() <= most_contacts) {
    WorldOptions options = world.options();
    options.manifolds = true;
    world.set_options(std::move(options));
    world.update();
  }
  Words ends;
  Floats numbers;
  if (world.options().manifolds) {
    const ContactManifolds<D> all = world.manifolds();
    auto patch = all.manifolds.begin();
    for (const Contact<D>& contact : world.contacts()) {
      if (numbers.size() / 7 >= most_manifold_points || ends.size() == most_contacts) break;
      for (; patch != all.manifolds.end() && patch->a == contact.a && patch->b == contact.b; ++patch) {
        for (const ManifoldPoint<D>& point : all.points_of(*patch)) {
          append_touch(numbers, point.point_a - origin, patch->normal, point.distance);
        }
      }
      ends.push_back(static_cast<std::uint32_t>(numbers.size() / 7));
    }
  }
  json.field("manifoldEnds", packed(ends)).field("manifoldPoints", packed(numbers));
}

/// For each one-sided collider, the point of its bounds that faces the side from which it blocks, and that direction.
template <int D>
void write_one_sided(JsonWriter& json, const Scene<D>& scene, const Vec<D>& origin) {
  Words owners;
  Floats numbers;
  for (std::uint32_t i = 0; i < scene.colliders.size(); ++i) {
    const SceneCollider<D>& collider = scene.colliders[i];
    if (!collider.shape || !collider.one_sided) continue;
    const Vec<D> side = normalized(*collider.one_sided);
    const Aabb<D> box = drawn_bounds(*collider.shape, Pose<D>{});
    Vec<D> point;
    if (in_range(box.lo) && in_range(box.hi)) {
      double reach = infinity;
      for (int axis = 0; axis < D; ++axis) {
        if (side[axis] != 0) reach = std::min(reach, box.size()[axis] / (2 * std::abs(side[axis])));
      }
      point = box.center() + side * reach;
    }
    const Pose<D> pose{collider.position - origin, normalized(collider.rotation)};
    owners.push_back(i);
    append(numbers, in_space(pose * point));
    append(numbers, in_space(pose.rotation * side));
  }
  json.field("oneSidedOwners", packed(owners)).field("oneSided", packed(numbers));
}

template <int D>
void write_contacts(Document& document, const Scene<D>& scene, const Vec<D>& origin, const PageOptions& options) {
  World<D> world = updated_world(scene, options.margin, options.limits, options.executor).world;
  const std::span<const Contact<D>> contacts = world.contacts();
  if (contacts.size() > most_contacts) {
    document.note(fmt::format("This page holds the first {} of {} contacts.", with_commas(most_contacts),
                              with_commas(contacts.size())));
  }

  Words pairs;
  Floats numbers;
  for (const Contact<D>& contact : contacts.first(std::min(contacts.size(), most_contacts))) {
    pairs.push_back(static_cast<std::uint32_t>(contact.user_data_a));
    pairs.push_back(static_cast<std::uint32_t>(contact.user_data_b));
    pairs.push_back(static_cast<std::uint32_t>(contact.response()));
    append_touch(numbers, contact.point_a - origin, contact.normal, contact.distance);
  }
  document.json().field("margin", world.options().margin).field("contactCount", contacts.size());
  document.json().field("contactPairs", packed(pairs)).field("contacts", packed(numbers));
  document.json().field("asksManifolds", scene.manifolds);
  write_manifolds(document.json(), world, origin);
}

}  // namespace

template <int D>
void write_scene_view(Document& document, const Scene<D>& scene, const PageOptions& options) {
  const Tally<D> tally(scene);
  JsonWriter& json = document.json();
  json.key("scene").begin_object().field("dimensions", D).field("origin", tally.origin);
  write_contacts(document, scene, tally.origin, options);
  write_one_sided(json, scene, tally.origin);

  Parts parts(tally.extent, in_space(tally.origin));
  for (std::uint32_t i = 0; i < scene.colliders.size(); ++i) {
    const SceneCollider<D>& collider = scene.colliders[i];
    if (collider.shape) parts.add(*collider.shape, {collider.position, normalized(collider.rotation)}, i);
  }
  parts.write(json, "parts");
  if (parts.thinned()) {
    document.note(
        fmt::format("A heightfield is drawn from at most {} of its samples.", with_commas(Parts::most_samples)));
  }
  tally.extent.write(json, in_space(tally.origin));
  json.field("grain", tally.grain).field("halfspaces", tally.halfspaces).end();
}

template void write_scene_view(Document&, const Scene2&, const PageOptions&);
template void write_scene_view(Document&, const Scene3&, const PageOptions&);

}  // namespace tamis::io::page
