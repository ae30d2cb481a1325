#include "page/parts.hpp"

namespace tamis::io::page {
namespace {

/// The shortest turn that takes one unit vector to another. `across` is the axis where they are opposed.
Rotation3 turn_between(const Vec3& from, const Vec3& to, const Vec3& across) {
  const double w = 1 + dot(from, to);
  const Vec3 axis = w > 1e-12 ? cross(from, to) : across;
  return normalized(Rotation3{axis.x, axis.y, axis.z, w});
}

Rotation3 y_toward(const Vec3& direction) { return turn_between({0, 1, 0}, direction, {0, 0, 1}); }

Drawing drawing_of(const Shape2& polygon) { return draw(polygon, 0); }

/// Rounds a hull more coarsely than `draw` does, to keep a page small.
Drawing drawing_of(const Shape3& hull) {
  if (hull.radius() == 0) return draw(hull, 0);
  const int step = hull.points().size() > 100 ? 45 : 30;
  std::vector<Vec3> points;
  for (int down = 0; down <= 180; down += step) {
    const Vec3 tilted = Rotation3::degrees({0, 0, 1}, down) * Vec3{0, hull.radius(), 0};
    for (int round = 0; round < (down % 180 == 0 ? 1 : 360); round += step) {
      const Vec3 offset = Rotation3::degrees({0, 1, 0}, round) * tilted;
      for (const Vec3& corner : hull.points()) points.push_back(corner + offset);
    }
  }
  return draw(Shape3::hull(points), 0);
}

/// How many are left of a line of samples with every `stride`-th and the last.
std::size_t kept_of(std::size_t count, std::size_t stride) { return (count + stride - 2) / stride + 1; }

Drawing thinned_top(const Shape3& field, std::size_t stride) {
  const std::size_t last_row = field.rows() - 1, last_column = field.columns() - 1;
  Heights kept(kept_of(field.rows(), stride), std::vector<double>(kept_of(field.columns(), stride)));
  for (std::size_t row = 0; row < kept.size(); ++row) {
    for (std::size_t column = 0; column < kept[row].size(); ++column) {
      kept[row][column] = field.height(std::min(row * stride, last_row), std::min(column * stride, last_column));
    }
  }
  Drawing top = draw(Shape3::heightfield(std::move(kept), field.spacing() * static_cast<double>(stride)), 0);
  // The last row and column may be less than a stride from those before them.
  const Vec3 far_corner{field.spacing().x * static_cast<double>(last_column), infinity,
                        field.spacing().y * static_cast<double>(last_row)};
  for (Vec3& point : top.vertices) point = min(point, far_corner);
  return top;
}

}  // namespace

template <int D>
void Parts::add(const Shape<D>& shape, const Pose<D>& pose, std::uint32_t owner) {
  constexpr bool flat = D == 2;
  const auto along_axis = [&](Form form) {
    place_between(form, in_space(pose * shape.from()), in_space(pose * shape.to()), shape.radius(), owner);
  };
  switch (shape.type()) {
    case ShapeType::sphere:
      return place(flat ? disc : sphere, in_space(pose), Vec3::all(shape.radius()), owner);
    case ShapeType::box:
      return place(flat ? rectangle : box, in_space(pose), in_space(shape.half_extents()), owner);
    case ShapeType::capsule:
      return along_axis(flat ? stadium : capsule);
    case ShapeType::cylinder:
      return along_axis(cylinder);
    case ShapeType::cone:
      return along_axis(cone);
    case ShapeType::halfspace:
      return add_halfspace(in_space(pose.position), normalized(in_space(pose.rotation * shape.normal())), flat, owner);
    case ShapeType::mesh:
      if constexpr (flat) return add_chain(shape, pose, owner);
      [[fallthrough]];
    case ShapeType::hull:
      return add_surface(shape, pose, owner);
    case ShapeType::heightfield:
      if constexpr (!flat) add_heightfield(shape, pose, owner);
      return;
    case ShapeType::compound:
      for (const ChildShape<D>& child : shape.children()) add(child.shape, pose * child.pose, owner);
  }
}

template void Parts::add(const Shape2&, const Pose2&, std::uint32_t);
template void Parts::add(const Shape3&, const Pose3&, std::uint32_t);

void Parts::place(std::uint32_t form, const Pose3& pose, const Vec3& scale, std::uint32_t owner) {
  const Rotation3& turn = pose.rotation;
  forms_.push_back(form);
  owners_.push_back(owner);
  append(placements_, pose.position - origin_);
  for (const double part : {turn.x, turn.y, turn.z, turn.w}) placements_.push_back(static_cast<float>(part));
  append(placements_, scale);
}

void Parts::place_between(Form form, const Vec3& from, const Vec3& to, double radius, std::uint32_t owner) {
  place(form, {(from + to) / 2, y_toward(normalized(to - from))}, {radius, length(to - from) / 2, radius}, owner);
}

void Parts::add_halfspace(const Vec3& point, const Vec3& normal, bool flat, std::uint32_t owner) {
  const Vec3 nearest = extent_.center() - normal * dot(extent_.center() - point, normal);
  const double size = extent_.diagonal();
  if (flat) {
    place(rectangle, {nearest - normal * (2 * size), y_toward(normal)}, Vec3{4 * size, 2 * size, 1}, owner);
  } else {
    place(rectangle, {nearest, turn_between({0, 0, 1}, normal, {1, 0, 0})}, Vec3::all(size / 2), owner);
  }
}

void Parts::add_chain(const Shape2& chain, const Pose2& pose, std::uint32_t owner) {
  const std::span<const Vec2> points = chain.points();
  for (std::size_t i = 0; i + (chain.loop() ? 0 : 1) < points.size(); ++i) {
    place_between(stadium, in_space(pose * points[i]), in_space(pose * points[(i + 1) % points.size()]), 0, owner);
  }
}

template <int D>
void Parts::add_surface(const Shape<D>& shape, const Pose<D>& pose, std::uint32_t owner) {
  const std::span<const Vec<D>> points = shape.points();
  if (shape.type() == ShapeType::hull && points.size() < 3) {
    return add(Shape<D>::capsule(points.front(), points.back(), shape.radius()), pose, owner);
  }
  // Vertices count from the first, so that a mesh written far from its own origin keeps its precision.
  const Vec<D> anchor = points.empty() ? Vec<D>{} : points.front();
  const auto [known, is_new] = mesh_forms_.try_emplace(&shape.data());
  if (is_new) known->second = add_mesh(drawing_of(shape), in_space(anchor));
  place(known->second, in_space(Pose<D>{pose * anchor, pose.rotation}), Vec3::all(1), owner);
}

void Parts::add_heightfield(const Shape3& field, const Pose3& pose, std::uint32_t owner) {
  const auto [known, is_new] = mesh_forms_.try_emplace(&field.data());
  if (is_new) {
    std::size_t stride = 1;
    while (kept_of(field.rows(), stride) * kept_of(field.columns(), stride) > most_samples) ++stride;
    thinned_ |= stride > 1;
    known->second = add_mesh(thinned_top(field, stride), {});
  }
  place(known->second, pose, Vec3::all(1), owner);
}

std::uint32_t Parts::add_mesh(const Drawing& drawing, const Vec3& anchor) {
  const auto first = static_cast<std::uint32_t>(vertices_.size() / 3);
  for (const Vec3& vertex : drawing.vertices) append(vertices_, vertex - anchor);
  // The page draws only triangles, so the points of a wire become ones of no size.
  const std::size_t repeats = drawing.mode == Drawing::Mode::triangles ? 1 : 3;
  for (const std::uint32_t corner : drawing.indices) corners_.insert(corners_.end(), repeats, first + corner);
  mesh_ends_.push_back(static_cast<std::uint32_t>(corners_.size()));
  return static_cast<std::uint32_t>(first_mesh + mesh_ends_.size() - 1);
}

void Parts::write(JsonWriter& json, std::string_view key) const {
  json.key(key).begin_object();
  json.field("form", packed(forms_)).field("owner", packed(owners_)).field("placement", packed(placements_));
  json.field("vertices", packed(vertices_)).field("corners", packed(corners_)).field("meshEnds", packed(mesh_ends_));
  json.end();
}

}  // namespace tamis::io::page
