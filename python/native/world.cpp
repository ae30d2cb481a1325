#include "filters.hpp"
#include "results.hpp"

namespace tamis::python {
namespace {

using Handles = Column<std::int64_t>;

template <int D>
ColliderDef<D> def_of(const Shape<D>& shape, const Pose<D>& pose, const TraitsBatch& batch, std::size_t i,
                      std::uint64_t user_data) {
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
          user_data};
}

/// With no shapes, each collider is a ball of its own radius.
template <int D>
std::vector<Collider> add_colliders(World<D>& world, std::vector<Shape<D>> shapes, const Column<double>& radii,
                                    const Numbers& rows, const TraitsBatch& batch,
                                    const Column<std::uint64_t>& user_data) {
  const auto poses = rows_of<Pose<D>>(rows);
  for (std::size_t i = 0; i < radii.shape(0); ++i) shapes.emplace_back(ShapeDef<D>{.radius = radii(i)});
  const Spread<Shape<D>> shape(shapes, poses.size());
  const Spread data(user_data, poses.size());
  batch.require_size(poses.size());
  std::vector<ColliderDef<D>> defs;
  defs.reserve(poses.size());
  for (std::size_t i = 0; i < poses.size(); ++i) defs.push_back(def_of(shape[i], poses[i], batch, i, data[i]));
  return world.add(defs);
}

template <int D>
typename World<D>::ColliderOrBody side_of(bool is_body, std::int64_t number) {
  if (is_body) return to_handle<Body>(number);
  return to_handle<Collider>(number);
}

template <int D>
void bind_colliders(nb::class_<World<D>>& world) {
  using W = World<D>;
  world
      .def("add",
           [](W& self, std::vector<Shape<D>> shapes, const Column<double>& radii, const Numbers& poses,
              const TraitsBatch& batch, const Column<std::uint64_t>& user_data) {
             return to_numbers(
                 without_gil([&] { return add_colliders(self, std::move(shapes), radii, poses, batch, user_data); }));
           })
      .def("set",
           [](W& self, std::int64_t collider, const Shape<D>& shape, const Numbers& pose, const TraitsBatch& batch,
              std::uint64_t user_data) {
             batch.require_size(1);
             self.set(to_handle<Collider>(collider), def_of(shape, one_row<Pose<D>>(pose), batch, 0, user_data));
           })
      .def("get",
           [](const W& self, std::int64_t collider) {
             const ColliderDef<D> def = self.get(to_handle<Collider>(collider));
             return nb::make_tuple(def.shape, to_array<double>(std::vector{Pose<D>{def.position, def.rotation}}),
                                   def.filter, def.is_static, def.sensor, def.enabled, to_number(def.body), def.env,
                                   def.user_data);
           })
      .def("remove", [](W& self, const Handles& colliders) { self.remove(to_handles<Collider>(colliders)); })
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
      .def("set_filters",
           [](W& self, const Handles& colliders, const TraitsBatch& batch) {
             self.set_filters(to_handles<Collider>(colliders), batch.filters);
           })
      .def("set_enabled", [](W& self, const Handles& colliders,
                             bool enabled) { self.set_enabled(to_handles<Collider>(colliders), enabled); })
      .def("poses",
           [](const W& self, const Handles& colliders) {
             std::vector<Pose<D>> poses;
             for (const Collider collider : to_handles<Collider>(colliders)) poses.push_back(self.pose(collider));
             return to_array<double>(std::move(poses));
           })
      .def("contains",
           [](const W& self, std::int64_t collider) { return self.contains(to_handle<Collider>(collider)); })
      .def("size", &W::size)
      .def("colliders", [](const W& self) { return to_numbers(self.colliders()); });
}

template <int D>
void bind_world(nb::module_& module) {
  using W = World<D>;
  nb::class_<W> world(module, class_name<D>("World").c_str());
  world
      .def("__init__", [](W* self, const Scheme& scheme, double margin, std::size_t max_pairs,
                          unsigned threads) { new (self) W(scheme, {margin, max_pairs, Executor(threads)}); })
      .def(
          "copy", [](const W& self) { return self; }, ReleaseGil())
      .def("scheme", [](const W& self) { return self.scheme(); })
      .def("margin", [](const W& self) { return self.options().margin; })
      .def(
          "set_margin",
          [](W& self, double margin) { self.set_options({margin, self.options().max_pairs, self.options().executor}); })
      .def("add_body", [](W& self, const Numbers& pose) { return to_number(self.add_body(one_row<Pose<D>>(pose))); })
      .def("remove_body", [](W& self, std::int64_t body) { self.remove(to_handle<Body>(body)); })
      .def("set_body_pose", [](W& self, std::int64_t body,
                               const Numbers& pose) { self.set_pose(to_handle<Body>(body), one_row<Pose<D>>(pose)); })
      .def("include", [](W& self, std::int64_t a, std::int64_t b,
                         bool listed) { self.include(to_handle<Collider>(a), to_handle<Collider>(b), listed); })
      .def("exclude", [](W& self, bool a_is_body, std::int64_t a, bool b_is_body, std::int64_t b,
                         bool listed) { self.exclude(side_of<D>(a_is_body, a), side_of<D>(b_is_body, b), listed); })
      .def("update", &W::update, ReleaseGil())
      .def("update_where",
           [](W& self, const nb::callable& keep) {
             // The test sees all contacts at once, so it takes a first pass to collect them.
             const W before = self;  // `keep` might edit the world
             W trial = before;
             without_gil([&] { trial.update(); });
             const auto verdicts = nb::cast<Column<bool>>(keep(table_of(trial.contacts())));
             const Spread kept(verdicts, trial.contacts().size());
             std::size_t next = 0;
             W result = before;
             result.set_predicate([&](const Contact<D>& /*contact*/) { return kept[next++]; });
             without_gil([&] { result.update(); });
             result.set_predicate({});
             self = std::move(result);
           })
      .def("update_queries", &W::update_queries, ReleaseGil())
      .def("contacts", [](const W& self) { return table_of(self.contacts()); })
      .def("began", [](const W& self) { return table_of(self.began()); })
      .def("ended", [](const W& self) { return table_of(self.ended()); })
      .def("explain",
           [](const W& self, std::int64_t a, std::int64_t b, std::string_view a_name, std::string_view b_name) {
             return tuple_of(self.explain(to_handle<Collider>(a), to_handle<Collider>(b), a_name, b_name));
           });
  bind_colliders(world);
  bind_world_queries(world);
  bind_world_storage(world);
}

}  // namespace

void bind_worlds(nb::module_& module) {
  bind_world<2>(module);
  bind_world<3>(module);
}

}  // namespace tamis::python
