#include "filters.hpp"
#include "results.hpp"
#include "tamis/core/math.hpp"

namespace tamis::python {
namespace {

using Handles = Column<std::int64_t>;

/// `sides` has a one-sided direction for each collider, one for all, or none.
template <int D>
ColliderDef<D> def_of(const Shape<D>& shape, const Pose<D>& pose, const TraitsBatch& batch, std::size_t i,
                      std::uint64_t user_data, std::span<const Vec<D>> sides) {
  Traits traits = batch.at(i);
  return {shape,
          pose.position,
          pose.rotation,
          std::move(traits.filter),
          traits.is_static,
          traits.sensor,
          traits.enabled,
          to_handle<Body>(batch.body_at(i)),
          traits.env,
          user_data,
          sides.empty() ? std::nullopt : std::optional(sides[sides.size() == 1 ? 0 : i])};
}

/// With no shapes, each collider is a ball of its own radius. An id is for a single collider.
template <int D>
std::vector<Collider> add_colliders(io::NamedWorld<D>& world, std::vector<Shape<D>> shapes, const Column<double>& radii,
                                    const Numbers& rows, const TraitsBatch& batch,
                                    const Column<std::uint64_t>& user_data, const Numbers& one_sided,
                                    const std::optional<std::string>& id) {
  const auto poses = rows_of<Pose<D>>(rows);
  for (std::size_t i = 0; i < radii.shape(0); ++i) {
    poll_interrupt();
    shapes.emplace_back(ShapeDef<D>{.radius = radii(i)});
  }
  const Spread<Shape<D>> shape(shapes, poses.size());
  const Spread data(user_data, poses.size());
  const auto sides = rows_of<Vec<D>>(one_sided);
  if (sides.size() > 1 && sides.size() != poses.size()) fail("one_sided differs in length from the positions");
  batch.require_size(poses.size());
  std::vector<ColliderDef<D>> defs;
  defs.reserve(poses.size());
  for (std::size_t i = 0; i < poses.size(); ++i) {
    poll_interrupt(i);
    defs.push_back(def_of(shape[i], poses[i], batch, i, data[i], sides));
  }
  return id ? std::vector{world.add(defs.at(0), *id)} : world.add(defs);
}

/// A 2D rotation comes back from Python through degrees, which may round. Where that is all, it keeps its bits.
template <int D>
Pose<D> unrounded(Pose<D> given, const Pose<D>& now) {
  if constexpr (D == 2) {
    const double shown = math::atan2_degrees(now.rotation.sin, now.rotation.cos);
    if (given.rotation == Rotation2::degrees(shown)) given.rotation = now.rotation;
  }
  return given;
}

/// Like `set_poses`, for poses that may have been read from the world. A bad one is refused before any is set.
template <int D>
void place_colliders(io::NamedWorld<D>& world, const Handles& handles, const Numbers& rows, bool in_world) {
  const std::vector<Collider> colliders = to_handles<Collider>(handles);
  const Spread given(rows_of<Pose<D>>(rows), colliders.size());
  std::vector<Pose<D>> poses;
  poses.reserve(colliders.size());
  for (const Collider collider : colliders) {
    poll_interrupt(poses.size());
    const Pose<D> now = in_world ? Pose<D>(world.pose(collider)) : world.local_pose(collider);
    poses.push_back(unrounded(given[poses.size()], now));
    if (!is_valid(poses.back())) refuse(check(poses.back()), "collider " + std::to_string(collider.index));
  }
  if (!in_world) return world.set_poses(colliders, poses);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    poll_interrupt(i);
    world.set_pose(colliders[i], WorldPose<D>(poses[i]));
  }
}

template <int D>
void enable_colliders(io::NamedWorld<D>& world, const Handles& handles, const Column<bool>& flags) {
  const std::vector<Collider> colliders = to_handles<Collider>(handles);
  const Spread enabled(flags, colliders.size());
  for (const Collider collider : colliders) world.local_pose(collider);  // a stale one is refused before any is set
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    poll_interrupt(i);
    world.set_enabled(colliders[i], enabled[i]);
  }
}

template <int D>
std::vector<Pose<D>> poses_of(const io::NamedWorld<D>& world, const Handles& handles) {
  std::vector<Pose<D>> poses;
  poses.reserve(handles.shape(0));
  for (const Collider collider : to_handles<Collider>(handles)) {
    poll_interrupt(poses.size());
    poses.push_back(world.pose(collider));
  }
  return poses;
}

template <int D>
void bind_bodies(WorldClass<D>& world) {
  using W = io::NamedWorld<D>;
  world
      .def(
          "add_body",
          [](W& self, const Numbers& row, const std::optional<std::string>& name) {
            const auto pose = one_row<Pose<D>>(row);
            return to_number(name ? self.add_body(pose, *name) : self.add_body(pose));
          },
          nb::arg(), nb::arg().none())
      .def("remove_body", [](W& self, std::int64_t body) { self.remove(to_handle<Body>(body)); })
      .def("body_pose",
           [](const W& self, std::int64_t body) {
             return to_array<double>(std::vector{self.pose(to_handle<Body>(body))});
           })
      .def("set_body_pose", [](W& self, std::int64_t number, const Numbers& pose) {
        const auto body = to_handle<Body>(number);
        self.set_pose(body, unrounded(one_row<Pose<D>>(pose), self.pose(body)));
      });
}

}  // namespace

template <int D>
void bind_world_colliders(WorldClass<D>& world) {
  using W = io::NamedWorld<D>;
  world
      .def(
          "add",
          [](W& self, std::vector<Shape<D>> shapes, const Column<double>& radii, const Numbers& poses,
             const TraitsBatch& batch, const Column<std::uint64_t>& user_data, const Numbers& one_sided,
             const std::optional<std::string>& id) {
            return to_numbers(without_gil(
                [&] { return add_colliders(self, std::move(shapes), radii, poses, batch, user_data, one_sided, id); }));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("set",
           [](W& self, std::int64_t collider, const Shape<D>& shape, const Numbers& pose, const TraitsBatch& batch,
              std::uint64_t user_data, const Numbers& one_sided) {
             batch.require_size(1);
             self.set(to_handle<Collider>(collider),
                      def_of(shape, one_row<Pose<D>>(pose), batch, 0, user_data, rows_of<Vec<D>>(one_sided)));
           })
      .def("get",
           [](const W& self, std::int64_t collider) {
             const ColliderDef<D> def = self.get(to_handle<Collider>(collider));
             std::vector<Vec<D>> side;
             if (def.one_sided) side.push_back(*def.one_sided);
             return nb::make_tuple(def.shape, to_array<double>(std::vector{Pose<D>{def.position, def.rotation}}),
                                   def.filter, def.is_static, def.sensor, def.enabled, to_number(def.body), def.env,
                                   def.user_data, to_array<double>(std::move(side)));
           })
      .def(
          "remove", [](W& self, const Handles& colliders) { self.remove(to_handles<Collider>(colliders)); },
          ReleaseGil())
      .def(
          "set_poses",
          [](W& self, const Handles& colliders, const Numbers& poses) {
            self.set_poses(to_handles<Collider>(colliders), rows_of<Pose<D>>(poses));
          },
          ReleaseGil())
      .def(
          "set_positions",
          [](W& self, const Handles& colliders, const Numbers& positions) {
            self.set_positions(to_handles<Collider>(colliders), rows_of<Vec<D>>(positions));
          },
          ReleaseGil())
      .def("place", &place_colliders<D>, ReleaseGil())
      .def(
          "set_filters",
          [](W& self, const Handles& colliders, const TraitsBatch& batch) {
            self.set_filters(to_handles<Collider>(colliders), batch.filters);
          },
          ReleaseGil())
      .def("set_enabled", &enable_colliders<D>, ReleaseGil())
      .def("poses",
           [](const W& self, const Handles& colliders) {
             return to_array<double>(without_gil([&] { return poses_of(self, colliders); }));
           })
      .def("local_pose",
           [](const W& self, std::int64_t collider) {
             return to_array<double>(std::vector{self.local_pose(to_handle<Collider>(collider))});
           })
      .def("contains",
           [](const W& self, std::int64_t collider) { return self.contains(to_handle<Collider>(collider)); })
      .def("size", [](const W& self) { return self.size(); })
      .def("colliders", [](const W& self) { return to_numbers(self.colliders()); });
  bind_bodies<D>(world);
}

template void bind_world_colliders<2>(WorldClass<2>&);
template void bind_world_colliders<3>(WorldClass<3>&);

}  // namespace tamis::python
