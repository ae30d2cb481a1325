#include "formats/scene/shape_json.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "tamis/core/math.hpp"
#include "tamis/core/text.hpp"

namespace tamis::io {
namespace {

// In the order of ShapeType.
using TypeNames = std::array<std::string_view, 10>;
constexpr TypeNames names_in_2d{"circle", "capsule", "box", "polygon", "", "", "halfspace", "chain", "compound", ""};
constexpr TypeNames names_in_3d{"sphere", "capsule",   "box",  "hull",     "cylinder",
                                "cone",   "halfspace", "mesh", "compound", "heightfield"};

ShapeType read_shape_type(const Json& shape, int dimensions) {
  if (!shape["type"]) {
    shape.allow({"type", "radius", "from", "to", "half_extents", "points", "normal", "vertices", "triangles", "file",
                 "scale", "loop", "children", "solid", "heights", "spacing"});
  }
  const Json type = shape["type"];
  const std::string word = type.name();
  const TypeNames& own = dimensions == 2 ? names_in_2d : names_in_3d;
  const TypeNames& other = dimensions == 2 ? names_in_3d : names_in_2d;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (same_word(word, own[i])) return static_cast<ShapeType>(i);
  }
  std::vector<std::string_view> known;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!own[i].empty()) known.push_back(own[i]);
    if (!same_word(word, other[i])) continue;
    type.fail(fmt::format(R"('{}' is a {}D shape, and the scene is {}D; set "dimensions"{})", word, 5 - dimensions,
                          dimensions, own[i].empty() ? "" : fmt::format(", or write '{}'", own[i])));
  }
  type.fail(unknown_word_message("shape type", word, known));
}

/// Any shape but those of files, heights or children.
template <int D>
ShapeDef<D> read_simple_shape(const Json& shape, ShapeType type) {
  switch (type) {
    case ShapeType::sphere:
      return {.type = type, .radius = shape.allow({"type", "radius"})["radius"].non_negative()};
    case ShapeType::box:
      return {.type = type, .half_extents = shape.allow({"type", "half_extents"})["half_extents"].vec<D>()};
    case ShapeType::halfspace:
      return {.type = type, .normal = shape.allow({"type", "normal"})["normal"].vec<D>()};
    case ShapeType::hull:
      shape.allow({"type", "points", "radius"});
      return {.type = type, .radius = shape["radius"].non_negative(0), .points = shape["points"].points<D>()};
    case ShapeType::mesh:
      shape.allow({"type", "points", "loop"});
      return {.type = type, .points = shape["points"].points<D>(), .loop = shape["loop"].boolean(false)};
    default:
      shape.allow({"type", "from", "to", "radius"});
      const Vec<D> from = shape["from"].vec<D>(), to = shape["to"].vec<D>();
      return {.type = type, .radius = shape["radius"].non_negative(), .from = from, .to = to};
  }
}

Vec3 read_scale(const Json& scale) {
  const Vec3 factors = scale.is_list() ? scale.vec<3>() : Vec3::all(scale.number(1));
  if (factors.x == 0 || factors.y == 0 || factors.z == 0) scale.fail("must not be zero");
  return factors;
}

/// Version 1 had no solid meshes.
std::optional<bool> read_solid(const Json& mesh) {
  if (const Json solid = mesh["solid"]) return solid.boolean();
  return mesh.version() == 1 ? std::optional(false) : std::nullopt;
}

Heights read_heights(const Json& rows) {
  Heights heights;
  for (const Json row : rows.required().items()) {
    if (!row.is_list()) row.fail("must be a row of heights, in [ ]: 'heights' is a list of rows");
    if (!heights.empty() && row.size() != heights.front().size()) {
      row.fail(fmt::format("the rows must be of equal length, but this one has {} and the first has {}; null is a hole",
                           row.size(), heights.front().size()));
    }
    std::vector<double>& samples = heights.emplace_back();
    samples.reserve(row.size());
    for (const Json sample : row.items()) samples.push_back(sample.number(std::numeric_limits<double>::quiet_NaN()));
  }
  return heights;
}

/// The angle of fewest digits that gives this very rotation, so that one read as 30 is not saved as 29.999999999999996.
double angle_of(const Rotation2& rotation) {
  const double angle = math::atan2_degrees(rotation.sin, rotation.cos);
  for (const double turn : {angle, angle + 360, angle - 360}) {
    double unit = 1;
    for (int decimals = 0; decimals <= 15; ++decimals, unit *= 10) {
      const double rounded = std::round(turn * unit) / unit;
      if (Rotation2::degrees(rounded) == rotation) return rounded;
    }
  }
  // The arc tangent is a few roundings away from an angle that uses all its digits.
  for (const double turn : {angle, angle + 360, angle - 360}) {
    double below = turn, above = turn;
    for (int step = 0; step < 8; ++step) {
      if (Rotation2::degrees(below) == rotation) return below;
      if (Rotation2::degrees(above) == rotation) return above;
      below = std::nextafter(below, -infinity);
      above = std::nextafter(above, infinity);
    }
  }
  return angle;
}

}  // namespace

std::string_view shape_type_name(ShapeType type, int dimensions) {
  return (dimensions == 2 ? names_in_2d : names_in_3d).at(static_cast<std::size_t>(type));
}

template <int D>
void refuse_foreign_rotation(const Json& holder) {
  if (const Json foreign = holder[rotation_key<5 - D>]) {
    foreign.fail(fmt::format(R"(unknown key '{}' in a {}D scene; write '{}', or set "dimensions")", foreign.key(), D,
                             rotation_key<D>));
  }
}

template <int D>
Pose<D> read_pose(const Json& holder) {
  Pose<D> pose{holder["position"].vec<D>({})};
  if (!in_range(pose.position)) holder["position"].refuse(check(pose));
  const Json rotation = holder[rotation_key<D>];
  if (!rotation) return pose;
  if constexpr (D == 2) {
    pose.rotation = Rotation2::degrees(rotation.number());
  } else {
    std::array<double, 4> parts{};
    if (rotation.size() != parts.size()) rotation.fail("must be a quaternion, [x, y, z, w]");
    rotation.numbers(parts);
    pose.rotation = {parts[0], parts[1], parts[2], parts[3]};
    if (!is_valid(pose)) rotation.fail("a quaternion must not be zero; no turn at all is [0, 0, 0, 1]");
    pose.rotation = normalized(pose.rotation);
  }
  return pose;
}

template <int D>
void write_pose(JsonWriter& json, const Pose<D>& pose) {
  json.field("position", pose.position, Vec<D>{});
  if (pose.rotation == Rotation<D>{}) return;
  if constexpr (D == 2) {
    json.field(rotation_key<D>, angle_of(pose.rotation));
  } else {
    json.field(rotation_key<D>, std::array{pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w});
  }
}

std::vector<Triangle> read_triangles(const Json& list, std::size_t vertex_count) {
  list.refuse(list.limits().check(&Limits::triangles, list.size()));
  std::vector<Triangle> triangles;
  triangles.reserve(list.size());
  for (const Json corners : list.required().items()) {
    if (!corners.is_list() || corners.size() != 3) corners.fail("must be a list of 3 vertex indices");
    std::uint32_t* next = triangles.emplace_back().data();
    for (const Json corner : corners.items()) {
      const std::uint64_t index = corner.whole();
      if (index >= vertex_count) {
        corner.fail(
            fmt::format("the index {} is out of range: there are {} vertices, counted from 0", index, vertex_count));
      }
      *next++ = static_cast<std::uint32_t>(index);
    }
  }
  return triangles;
}

template <int D>
Shape<D> ShapeReader::read(const Json& shape) {
  if (shape.is_text()) return find_named<D>(shape);
  const ShapeType type = read_shape_type(shape.required(), D);
  if (type == ShapeType::compound) return read_compound<D>(shape);
  if constexpr (D == 3) {
    if (type == ShapeType::heightfield) return read_heightfield(shape);
    if (type == ShapeType::hull || type == ShapeType::mesh) return read_points(shape, type);
  }
  ShapeDef<D> def = read_simple_shape<D>(shape, type);
  return shape.blame([&] { return Shape<D>(std::move(def)); });
}

template <int D>
Shape<D> ShapeReader::read_compound(const Json& shape) {
  std::vector<ChildShape<D>> children;
  for (const Json child : shape.allow({"type", "children"})["children"].required().items()) {
    refuse_foreign_rotation<D>(child);
    child.allow({"shape", "position", rotation_key<D>});
    children.push_back({read<D>(child["shape"]), read_pose<D>(child)});
    if (child["shape"].is_text()) count_parts(child, children.back().shape, 1);
  }
  return shape.blame([&] { return Shape<D>::compound(std::move(children)); });
}

Shape3 ShapeReader::read_heightfield(const Json& shape) {
  shape.allow({"type", "heights", "spacing"});
  Heights heights = read_heights(shape["heights"]);
  count_triangles(shape, heights.empty() ? 0 : heights.size() * heights.front().size());
  if (shape["spacing"].required().size() != 2) shape["spacing"].fail("must be a list of 2 numbers, [dx, dz]");
  const std::vector<Json> steps = shape["spacing"].tuple(2);
  const Vec2 spacing{steps[0].positive(), steps[1].positive()};
  return shape.blame([&] { return Shape3::heightfield(std::move(heights), spacing); });
}

Shape3 ShapeReader::read_points(const Json& shape, ShapeType type) {
  const bool is_hull = type == ShapeType::hull;
  const std::string_view points_key = is_hull ? "points" : "vertices";
  is_hull ? shape.allow({"type", "points", "radius", "file", "scale"})
          : shape.allow({"type", "vertices", "triangles", "solid", "file", "scale"});
  const Recipe recipe{type, read_scale(shape["scale"]), shape["radius"].non_negative(0),
                      is_hull ? std::nullopt : read_solid(shape)};
  if (shape["file"]) {
    if (shape[points_key] || shape["triangles"]) shape.fail(fmt::format("give 'file' or '{}', not both", points_key));
    return read_file(shape, recipe);
  }
  MeshFile mesh{shape[points_key].points<3>(), {}};
  if (!is_hull) mesh.triangles = read_triangles(shape["triangles"], mesh.vertices.size());
  return build(shape, std::move(mesh), recipe);
}

Shape3 ShapeReader::read_file(const Json& shape, const Recipe& recipe) {
  const std::string path = shape.source().resolve(shape["file"].name());
  const auto& [type, scale, radius, solid] = recipe;
  const std::tuple key{path, type, std::array{scale.x, scale.y, scale.z, radius}, solid};
  if (const auto made = by_recipe_.find(key); made != by_recipe_.end()) return made->second;

  MeshFile mesh = shape["file"].blame([&] { return read_mesh(path, shape.limits()); });
  if (type == ShapeType::mesh && mesh.triangles.empty()) shape["file"].fail(path + ": the file has no triangles");
  files_.push_back({build(shape, std::move(mesh), recipe), path, scale});
  return by_recipe_[key] = files_.back().shape;
}

Shape3 ShapeReader::build(const Json& shape, MeshFile mesh, const Recipe& recipe) {
  const bool is_hull = recipe.type == ShapeType::hull;
  count_triangles(shape, is_hull ? mesh.vertices.size() : mesh.triangles.size());
  mesh.scale(recipe.scale);
  return shape.blame([&] {
    return is_hull ? Shape3::hull(mesh.vertices, recipe.radius)
                   : Shape3::mesh(std::move(mesh.vertices), std::move(mesh.triangles), recipe.solid);
  });
}

void ShapeReader::count_triangles(const Json& shape, std::size_t count) {
  // The limit is on the whole scene, which could name one large file at a thousand scales.
  triangle_count_ += count;
  shape.refuse(shape.limits().check(&Limits::triangles, triangle_count_));
}

template void refuse_foreign_rotation<2>(const Json&);
template void refuse_foreign_rotation<3>(const Json&);
template Pose2 read_pose<2>(const Json&);
template Pose3 read_pose<3>(const Json&);
template void write_pose(JsonWriter&, const Pose2&);
template void write_pose(JsonWriter&, const Pose3&);
template Shape2 ShapeReader::read<2>(const Json&);
template Shape3 ShapeReader::read<3>(const Json&);

}  // namespace tamis::io
