#include "results.hpp"
#include "tamis/core/math.hpp"

namespace tamis::python {
namespace {

/// `vectors` has from, to, half extents and normal, a row each.
template <int D>
Shape<D> make_shape(std::uint8_t type, double radius, const Numbers& vectors, const Numbers& points,
                    const Matrix<std::uint32_t>& triangles, bool loop, const std::vector<Shape<D>>& children,
                    const Numbers& child_poses, std::optional<bool> solid) {
  if (type > static_cast<std::uint8_t>(ShapeType::compound) || vectors.shape(0) != 4) fail("this is no shape");
  const auto vector = rows_of<Vec<D>>(vectors);
  const auto corners = rows_of<Vec<D>>(points);
  const auto faces = rows_of<Triangle>(triangles);
  ShapeDef<D> def{static_cast<ShapeType>(type),
                  radius,
                  vector[0],
                  vector[1],
                  vector[2],
                  vector[3],
                  {corners.begin(), corners.end()},
                  {faces.begin(), faces.end()},
                  loop};
  def.solid = solid;
  const Spread poses(rows_of<Pose<D>>(child_poses), children.size());
  for (std::size_t i = 0; i < children.size(); ++i) def.children.push_back({children[i], poses[i]});
  return without_gil([&] { return Shape<D>(std::move(def)); });
}

/// The arguments of `make_shape`.
template <int D>
nb::tuple shape_fields(const Shape<D>& shape) {
  std::vector<Shape<D>> children;
  std::vector<Pose<D>> poses;
  for (const ChildShape<D>& child : shape.children()) {
    children.push_back(child.shape);
    poses.push_back(child.pose);
  }
  return nb::make_tuple(static_cast<int>(shape.type()), shape.radius(),
                        to_array<double>(std::vector{shape.from(), shape.to(), shape.half_extents(), shape.normal()}),
                        copy_to_array<double>(shape.points()), copy_to_array<std::uint32_t>(shape.triangles()),
                        shape.loop(), children, to_array<double>(std::move(poses)), shape.asked_solid());
}

Heights heights_of(const Numbers& array) {
  Heights heights;
  heights.reserve(array.shape(0));
  for (std::size_t row = 0; row < array.shape(0); ++row) {
    poll_interrupt();
    const double* const first = array.data() + row * array.shape(1);
    heights.emplace_back(first, first + array.shape(1));
  }
  return heights;
}

/// Row after row.
std::vector<double> flat_heights(const Shape3& field) {
  std::vector<double> heights;
  heights.reserve(field.rows() * field.columns());
  for (std::size_t row = 0; row < field.rows(); ++row) {
    poll_interrupt();
    for (std::size_t column = 0; column < field.columns(); ++column) heights.push_back(field.height(row, column));
  }
  return heights;
}

void bind_heightfield(nb::class_<Shape3>& shape) {
  shape
      .def_static(
          "heightfield",
          [](const Numbers& heights, const Numbers& spacing) {
            return Shape3::heightfield(heights_of(heights), one_row<Vec2>(spacing));
          },
          ReleaseGil())
      .def(
          "with_heights",
          [](const Shape3& self, std::size_t row, std::size_t column, const Numbers& patch) {
            return self.with_heights(row, column, heights_of(patch));
          },
          ReleaseGil())
      .def("heights",
           [](const Shape3& self) { return to_array<double>(without_gil([&] { return flat_heights(self); })); })
      .def("rows", &Shape3::rows)
      .def("spacing", [](const Shape3& self) { return std::pair(self.spacing().x, self.spacing().y); });
}

/// One for each pair of poses. A miss has an infinite distance and NaN for its normal and points.
template <int D>
std::vector<Separation<D>> all_contacts(const Shape<D>& a, std::span<const Pose<D>> poses_a, const Shape<D>& b,
                                        std::span<const Pose<D>> poses_b, double margin, const Executor& executor) {
  std::vector<std::optional<Separation<D>>> found(poses_a.size() == 1 ? poses_b.size() : poses_a.size());
  contacts(a, poses_a, b, poses_b, found, margin, executor);
  const auto unknown = Vec<D>::all(std::numeric_limits<double>::quiet_NaN());
  std::vector<Separation<D>> rows;
  rows.reserve(found.size());
  for (const auto& row : found) rows.push_back(row.value_or(Separation<D>{infinity, unknown, unknown, unknown}));
  return rows;
}

template <int D>
void bind_shape(nb::module_& module) {
  using S = Shape<D>;
  using P = Pose<D>;
  nb::class_<S> shape(module, class_name<D>("Shape").c_str());
  if constexpr (D == 3) bind_heightfield(shape);
  shape
      .def_static("make", &make_shape<D>, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg(), nb::arg().none())
      .def("type", [](const S& self) { return static_cast<int>(self.type()); })
      .def("solid", &S::solid)
      .def("fields", &shape_fields<D>)
      .def("bounds", [](const S& self,
                        const Numbers& pose) { return to_array<double>(std::vector{self.bounds(pose_of<D>(pose))}); })
      .def("distances_to",
           [](const S& self, const Numbers& row, const Numbers& points) {
             const P pose = pose_of<D>(row);
             return table_of(without_gil([&] {
               std::vector<Separation<D>> found;
               for (const Vec<D>& point : rows_of<Vec<D>>(points)) {
                 poll_interrupt();
                 refuse(check(P{point}));
                 found.push_back(distance(self, pose, point));
               }
               return found;
             }));
           })
      .def("contacts",
           [](const S& a, const Numbers& rows_a, const S& b, const Numbers& rows_b, double margin, unsigned threads) {
             return table_of(without_gil([&] {
               return all_contacts(a, rows_of<P>(rows_a), b, rows_of<P>(rows_b), margin, Executor(threads));
             }));
           })
      .def("cast_rays", [](const S& self, const Numbers& pose, const Numbers& origins, const Numbers& directions,
                           const Column<double>& max_t, bool solid, unsigned threads) {
        return table_of_casts<D>(without_gil([&] {
          const std::vector<Ray<D>> rays = rays_of<D>(origins, directions, max_t, solid);
          std::vector<std::optional<RayHit<D>>> hits(rays.size());
          cast_rays(self, pose_of<D>(pose), rays, hits, Executor(threads));
          return hits;
        }));
      });
}

}  // namespace

void bind_geometry(nb::module_& module) {
  bind_shape<2>(module);
  bind_shape<3>(module);
  module.def("turns_of", [](const Column<double>& degrees) {
    std::vector<Rotation2> turns(degrees.shape(0));
    for (std::size_t i = 0; i < turns.size(); ++i) turns[i] = Rotation2::degrees(degrees(i));
    return to_array<double>(std::move(turns));
  });
  module.def("degrees_of", [](const Numbers& turns) {
    std::vector<double> degrees;
    for (const Rotation2& turn : rows_of<Rotation2>(turns)) degrees.push_back(math::atan2_degrees(turn.sin, turn.cos));
    return to_array<double>(std::move(degrees));
  });
}

}  // namespace tamis::python
