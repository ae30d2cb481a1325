#include "convex/hull.hpp"

#include <algorithm>
#include <numeric>

#include "convex/large_faces.hpp"
#include "convex/support.hpp"
#include "core/interruptible_less.hpp"

namespace tamis::convex {
namespace {

using Indices = std::vector<std::uint32_t>;

/// How far from flat, as a share of the hull, a face that a manifold rests on may be: enough for points from floats.
constexpr double face_flatness = 1e-6;

/// The directions in which points spread, widest first. Stretched to an equal extent in each, even a needle or a wafer
/// is an easy input for Qhull.
struct Spread {
  int rank = 0;
  Vec3 origin;
  Basis<3> basis;
  Vec3 extents = Vec3::all(1);
  std::array<std::uint32_t, 2> ends{};  // two points about as far apart as any
  double flatness = 0;                  // what rounding alone may amount to, once stretched

  Vec3 shrunk(const Vec3& v) const { return {v.x / extents.x, v.y / extents.y, v.z / extents.z}; }
  Vec3 true_normal(const Vec3& stretched_normal) const { return normalized(basis * shrunk(stretched_normal)); }
  std::vector<Vec3> stretch(std::vector<Vec3> points) const {
    for (Vec3& point : points) point = shrunk(basis.to_local(point - origin));
    return points;
  }
};

template <class Measure>
std::uint32_t point_with_most(const std::vector<Vec3>& points, const Measure& measure) {
  const auto less = [&](const Vec3& p, const Vec3& q) { return measure(p) < measure(q); };
  return static_cast<std::uint32_t>(std::max_element(points.begin(), points.end(), less) - points.begin());
}

/// `noise` is the rounding in the points' coordinates.
Spread find_spread(const std::vector<Vec3>& points, double noise) {
  Spread spread;
  spread.ends[0] = point_with_most(points, [&](const Vec3& p) { return length_squared(p - points[0]); });
  spread.origin = points[spread.ends[0]];
  spread.ends[1] = point_with_most(points, [&](const Vec3& p) { return length_squared(p - spread.origin); });
  const Vec3 longest = points[spread.ends[1]] - spread.origin;
  if (length_squared(longest) < least_squared) return spread;

  spread.rank = 1;
  const double thin = 1e-13 * length(longest) + noise;
  const Vec3 x = normalized(longest);
  const auto off_line = [&](const Vec3& p) { return across(p - spread.origin, x); };
  const Vec3 widest =
      off_line(points[point_with_most(points, [&](const Vec3& p) { return length_squared(off_line(p)); })]);
  if (length(widest) <= thin) return spread;

  const Vec3 y = normalized(widest);
  spread.basis = Basis<3>({x, y, cross(x, y)});
  const auto off_plane = [&](const Vec3& p) { return std::abs(dot(p - spread.origin, spread.basis[2])); };
  const double thickness = off_plane(points[point_with_most(points, off_plane)]);
  spread.rank = thickness <= thin ? 2 : 3;
  spread.extents = {length(longest), length(widest), spread.rank == 2 ? length(widest) : thickness};
  spread.flatness = std::min((4 * epsilon * spread.extents.x + noise) / spread.extents.z, 1e-11);
  return spread;
}

/// The corners of flat points, counter-clockwise about `up`, from the first one given.
Indices find_outline(const std::vector<Vec3>& points, const Spread& spread, const Vec3& up) {
  const std::vector<Vec3> stretched = spread.stretch(points);
  const Facets edges = find_facets(stretched, 2, spread.flatness);
  const bool is_upright = dot(spread.basis[2], up) > 0;
  Indices next(points.size());
  for (std::size_t i = 0; i < edges.normals.size(); ++i) {
    std::uint32_t from = edges.corners[i][0], to = edges.corners[i][1];
    if ((cross(edges.normals[i], stretched[to] - stretched[from]).z > 0) != is_upright) std::swap(from, to);
    next[from] = to;
  }
  Indices outline{*std::min_element(edges.corners.items.begin(), edges.corners.items.end())};
  while (outline.size() < edges.normals.size()) outline.push_back(next[outline.back()]);
  return outline;
}

template <int D>
void keep_corners(HullData<D>& hull, const std::vector<Vec<D>>& points, const Indices& corners) {
  double extent = 0;
  for (const std::uint32_t corner : corners) {
    hull.points.push_back(points[corner]);
    hull.centered.push_back(points[corner] - hull.center);
    hull.box = merged(hull.box, hull.centered.back());
    extent = std::max(extent, length(hull.centered.back()));
  }
  hull.corners = hull.centered;
  hull.set_ball(hull.center, extent + hull.radius);
}

template <int D, class Outward>
void add_edge_planes(HullData<D>& hull, const Outward& outward) {
  for (std::size_t i = 0; i < hull.corners.size(); ++i) {
    const Vec<D> normal = normalized(outward(hull.corners[(i + 1) % hull.corners.size()] - hull.corners[i]));
    hull.planes.push_back({normal, dot(normal, hull.corners[i])});
  }
}

/// Adds the plane and the triangles of a facet whose corners run counter-clockwise.
void add_facet(HullData<3>& hull, const Vec3& normal, std::span<const std::uint32_t> corners) {
  double offset = -infinity;
  for (const std::uint32_t corner : corners) offset = std::max(offset, dot(normal, hull.corners[corner]));
  hull.planes.push_back({normal, offset});
  for (std::size_t i = 2; i < corners.size(); ++i) hull.triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

void add_polygon_surface(HullData<3>& hull, const Vec3& up) {
  Indices outline(hull.corners.size());
  std::iota(outline.begin(), outline.end(), 0U);
  for (const Vec3& normal : {up, -up}) {
    add_facet(hull, normal, outline);
    hull.faces.push_back(outline);
    hull.face_normals.push_back(normal);
    std::reverse(outline.begin(), outline.end());
  }
  add_edge_planes(hull, [&](const Vec3& edge) { return cross(edge, up); });
}

/// The least distance between the normals of two neighbours.
double least_bend(const Facets& facets) {
  std::vector<std::pair<std::uint64_t, std::size_t>> edges;  // the two corners, and the facet
  for (std::size_t i = 0; i < facets.normals.size(); ++i) {
    std::uint64_t from = facets.corners[i].back();
    for (const std::uint64_t to : facets.corners[i]) {
      edges.emplace_back(std::min(from, to) << 32 | std::max(from, to), i);
      from = to;
    }
  }
  std::size_t comparisons = 0;
  std::sort(edges.begin(), edges.end(), InterruptibleLess{comparisons});
  double least = 2;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i].first != edges[i - 1].first) continue;
    least = std::min(least, length(facets.normals[edges[i].second] - facets.normals[edges[i - 1].second]));
  }
  return least;
}

/// Makes each facet's corners run counter-clockwise. Normals stay in the stretched frame.
Facets solid_facets(const std::vector<Vec3>& points, const Spread& spread, double flatness) {
  const std::vector<Vec3> stretched = spread.stretch(points);
  Facets facets = find_solid_facets(stretched, flatness);
  for (std::size_t i = 0; i < facets.normals.size(); ++i) {
    poll_interrupt(i);
    const auto corners = std::span(facets.corners.items).subspan(facets.corners.starts[i], facets.corners[i].size());
    const Vec3& first = stretched[corners[0]];
    Vec3 area;
    for (std::size_t k = 2; k < corners.size(); ++k) {
      area += cross(stretched[corners[k - 1]] - first, stretched[corners[k]] - first);
    }
    if (dot(area, facets.normals[i]) < 0) std::reverse(corners.begin(), corners.end());
  }
  return facets;
}

void build_solid(HullData<3>& hull, const std::vector<Vec3>& points, const std::vector<Vec3>& centered,
                 const Spread& spread) {
  Facets facets = solid_facets(centered, spread, spread.flatness);
  Indices corners = facets.corners.items;
  std::size_t steps = 0;
  std::sort(corners.begin(), corners.end(), InterruptibleLess{steps});
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  keep_corners(hull, points, corners);
  for (std::uint32_t& index : facets.corners.items) {
    poll_interrupt(steps++);
    index = static_cast<std::uint32_t>(std::lower_bound(corners.begin(), corners.end(), index) - corners.begin());
  }
  for (std::size_t i = 0; i < facets.normals.size(); ++i) {
    poll_interrupt(i);
    add_facet(hull, spread.true_normal(facets.normals[i]), facets.corners[i]);
  }

  if (least_bend(facets) < 10 * face_flatness) facets = solid_facets(hull.centered, spread, face_flatness);
  hull.faces = std::move(facets.corners);
  for (const Vec3& normal : facets.normals) hull.face_normals.push_back(spread.true_normal(normal));
}

}  // namespace

template <int D>
std::shared_ptr<const ShapeData<D>> make_hull(const std::vector<Vec<D>>& points, double radius) {
  auto hull = std::make_shared<HullData<D>>();
  hull->type = ShapeType::hull;
  hull->core = Core::polytope;
  hull->radius = radius;
  Aabb<D> box;
  for (const Vec<D>& point : points) box = merged(box, point);
  hull->center = box.center();

  std::vector<Vec3> centered(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int axis = 0; axis < D; ++axis) centered[i][axis] = points[i][axis] - hull->center[axis];
  }
  const Spread spread = find_spread(centered, epsilon * max_component(abs(hull->center)));
  hull->rank = spread.rank;
  const Vec3 up = D == 2 ? Vec3{0, 0, 1} : spread.basis[2];
  const auto [first, last] = std::minmax(spread.ends[0], spread.ends[1]);
  if (spread.rank == 0) keep_corners(*hull, points, {0});
  if (spread.rank == 1) keep_corners(*hull, points, {first, last});
  if (spread.rank == 2) keep_corners(*hull, points, find_outline(centered, spread, up));

  if constexpr (D == 2) {
    if (spread.rank > 0) add_edge_planes(*hull, [](const Vec2& edge) { return -perpendicular(edge); });
  } else {
    if (spread.rank == 2) add_polygon_surface(*hull, up);
    if (spread.rank == 3) build_solid(*hull, points, centered, spread);
    if (hull->corners.size() > most_corners_to_scan) hull->support_map = SupportMap(hull->corners);
    hull->tables.build(*hull);
  }
  return hull;
}

template std::shared_ptr<const ShapeData<2>> make_hull(const std::vector<Vec2>&, double);
template std::shared_ptr<const ShapeData<3>> make_hull(const std::vector<Vec3>&, double);

}  // namespace tamis::convex
