#include "convex/polytope/polytope.hpp"

#include <algorithm>

#include "convex/hull_data.hpp"

namespace tamis::polytope {
namespace {

// A box's corner has a bit set for each axis on which it is positive, and face 2i + 1 is the positive one on axis i.
constexpr std::array<std::uint8_t, 24> box_loops{0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
constexpr std::array<Face, 6> box_faces{{{{-1, 0, 0}, 0x55, 0, 4, true},
                                         {{1, 0, 0}, 0xaa, 4, 4, true},
                                         {{0, -1, 0}, 0x33, 8, 4, true},
                                         {{0, 1, 0}, 0xcc, 12, 4, true},
                                         {{0, 0, -1}, 0x0f, 16, 4, true},
                                         {{0, 0, 1}, 0xf0, 20, 4, true}}};
constexpr auto box_stars = [] {
  std::array<std::uint16_t, 9 + 24> stars{};
  for (std::size_t corner = 0; corner <= 8; ++corner) stars[corner] = static_cast<std::uint16_t>(9 + 3 * corner);
  for (std::size_t i = 0; i < 24; ++i) stars[9 + i] = static_cast<std::uint16_t>(2 * (i % 3) + (i / 3 >> i % 3 & 1));
  return stars;
}();

/// Calls `visit(edge)` once for each edge that has two faces.
template <class Visit>
constexpr void for_each_edge(std::span<const Face> faces, std::span<const std::uint8_t> loops, const Visit& visit) {
  for (std::size_t left = 0; left < faces.size(); ++left) {
    const std::span<const std::uint8_t> loop = loops.subspan(faces[left].start, faces[left].count);
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const std::uint8_t from = loop[i], to = loop[(i + 1) % loop.size()];
      const Corners ends = Corners{1} << from | Corners{1} << to;
      for (std::size_t right = 0; right < left; ++right) {
        if ((faces[right].corners & ends) == ends)
          visit(Edge{from, to, static_cast<std::uint8_t>(left), static_cast<std::uint8_t>(right)});
      }
    }
  }
}

constexpr auto box_edges = [] {
  std::array<Edge, 12> edges{};
  std::size_t count = 0;
  for_each_edge(box_faces, box_loops, [&](const Edge& edge) { edges[count++] = edge; });
  return edges;
}();

constexpr std::array<std::uint8_t, 6> triangle_loops{0, 1, 2, 2, 1, 0};
constexpr std::array<std::uint16_t, 10> triangle_stars{4, 6, 8, 10, 0, 1, 0, 1, 0, 1};

/// Thinner than this share of its size, a box or a triangle counts as degenerate.
constexpr double least_thickness = 1e-6;

CornerBlock block_of(const Vec3& p, const Vec3& q, const Vec3& r, const Vec3& s) {
  return {{p.x, q.x, r.x, s.x}, {p.y, q.y, r.y, s.y}, {p.z, q.z, r.z, s.z}};
}

/// Along the corners' principal axis, which a few steps of power iteration find well enough.
Vec3 spine_of(std::span<const Vec3> corners, const Vec3& middle, double inner_radius) {
  const auto distance = [&](const Vec3& corner) { return length_squared(corner - middle); };
  Vec3 axis = normalized(std::ranges::max(corners, {}, distance) - middle);
  for (int step = 0; step < 3; ++step) {
    Vec3 next;
    for (const Vec3& corner : corners) next += (corner - middle) * dot(corner - middle, axis);
    axis = normalized(next);
  }
  double half_length = 0;
  for (const Vec3& corner : corners) half_length = std::max(half_length, dot(corner - middle, axis) - inner_radius);
  return axis * half_length;
}

}  // namespace

void HullTables::build(const HullData<3>& hull) {
  const std::span<const Vec3> corners = hull.corners;
  if (hull.rank < 3 || corners.size() > max_corners) return;
  for (std::size_t first = 0; first < corners.size(); first += 4) {
    const auto at = [&](std::size_t i) { return corners[first + i < corners.size() ? first + i : first]; };
    blocks_.push_back(block_of(at(0), at(1), at(2), at(3)));
  }
  for (std::size_t i = 0; i < hull.faces.size(); ++i) {
    const std::span<const std::uint32_t> loop = hull.faces[i];
    Face face{hull.face_normals[i], 0, static_cast<std::uint16_t>(loops_.size()),
              static_cast<std::uint8_t>(loop.size()), true};
    for (const std::uint32_t corner : loop) {
      face.corners |= Corners{1} << corner;
      face.is_flat =
          face.is_flat && std::abs(dot(corners[corner] - corners[loop[0]], face.normal)) <= 1e-14 * hull.size;
      loops_.push_back(static_cast<std::uint8_t>(corner));
    }
    faces_.push_back(face);
    offsets_.push_back(dot(face.normal, corners[first_of(face.corners)]));
  }
  // Merging may have dropped a corner from all its faces. It keeps an empty list.
  stars_.resize(corners.size() + 1);
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    stars_[corner] = static_cast<std::uint16_t>(stars_.size());
    for (std::size_t face = 0; face < faces_.size(); ++face) {
      if ((faces_[face].corners >> corner & 1) != 0) stars_.push_back(static_cast<std::uint16_t>(face));
    }
  }
  stars_[corners.size()] = static_cast<std::uint16_t>(stars_.size());
  if (std::ranges::all_of(faces_, &Face::is_flat))
    for_each_edge(faces_, loops_, [&](const Edge& edge) { edges_.push_back(edge); });

  view_ = {blocks_.data(),
           corners.data(),
           static_cast<std::uint32_t>(corners.size()),
           static_cast<std::uint32_t>(faces_.size()),
           faces_.data(),
           loops_.data(),
           stars_.data(),
           edges_,
           offsets_.data()};
  for (const Vec3& corner : corners) view_.middle += corner / static_cast<double>(corners.size());
  view_.inner_radius = infinity;
  for (const Plane<3>& plane : hull.planes) {
    view_.inner_radius = std::min(view_.inner_radius, plane.offset - dot(plane.normal, view_.middle));
  }
  view_.spine = spine_of(corners, view_.middle, view_.inner_radius);
}

CoreTables::CoreTables(const ShapeData<3>& shape) {
  own_.blocks = blocks_.data();
  own_.points = points_.data();
  if (shape.type == ShapeType::hull) {
    view_ = &as<HullData>(shape).tables.view();
  } else if (shape.core == Core::box) {
    set_box(as<BoxData>(shape).half_extents);
  } else if (shape.core == Core::polytope) {
    set_triangle(as<PolytopeData>(shape));
  } else {
    const Vec3 end =
        shape.core == Core::segment ? as<AxialData>(shape).axis * as<AxialData>(shape).half_length : Vec3{};
    blocks_[0] = block_of(-end, end, -end, -end);
    points_[0] = -end;
    points_[1] = end;
    own_.count = end == Vec3{} ? 1 : 2;
    own_.spine = end;
  }
}

void CoreTables::set_box(const Vec3& half) {
  const double thinnest = -max_component(-half);
  if (thinnest <= least_thickness * max_component(half)) return;
  const auto [x, y, z] = half;
  blocks_[0] = {{-x, x, -x, x}, {-y, -y, y, y}, {-z, -z, -z, -z}};
  blocks_[1] = {{-x, x, -x, x}, {-y, -y, y, y}, {z, z, z, z}};
  points_ = {{{-x, -y, -z}, {x, -y, -z}, {-x, y, -z}, {x, y, -z}, {-x, -y, z}, {x, -y, z}, {-x, y, z}, {x, y, z}}};
  offsets_ = {x, x, y, y, z, z};
  own_ = {blocks_.data(), points_.data(),  8,  6,       box_faces.data(), box_loops.data(), box_stars.data(),
          box_edges,      offsets_.data(), {}, thinnest};
  const int longest = x >= std::max(y, z) ? 0 : y >= z ? 1 : 2;
  own_.spine[longest] = half[longest] - thinnest;
}

void CoreTables::set_triangle(const PolytopeData<3>& triangle) {
  if (triangle.corners.size() != 3) return;
  const Vec3 &p = triangle.corners[0], &q = triangle.corners[1], &r = triangle.corners[2];
  const Vec3 area = convex::steady_cross(q - p, r - p);
  const double size = length(area);
  if (size <= least_thickness * triangle.size * triangle.size) return;
  const Vec3 normal = area * (1 / size);
  blocks_[0] = block_of(p, q, r, p);
  faces_ = {{{normal, 7, 0, 3, true}, {-normal, 7, 3, 3, true}}};
  own_ = {blocks_.data(),        triangle.corners.data(), 3,  2,       faces_.data(),
          triangle_loops.data(), triangle_stars.data(),   {}, nullptr, (p + q + r) * (1.0 / 3)};
}

}  // namespace tamis::polytope
