#include "soft/reference.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "tamis/core/aabb.hpp"

namespace tamis::soft::reference {
namespace {

using Points = std::vector<Vec3>;
using Vertices = std::vector<std::uint32_t>;

double to_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
  if (dot(point - a, b - a) <= 0) return length(point - a);
  if (dot(point - b, a - b) <= 0) return length(point - b);
  return length(cross(point - a, b - a)) / length(b - a);
}

double to_triangle(const Vec3& point, const Points& t) {
  const Vec3 normal = normalized(cross(t[1] - t[0], t[2] - t[0]));
  bool above = true;
  double to_rim = infinity;
  for (std::size_t i = 0; i < 3; ++i) {
    above = above && dot(cross(t[(i + 1) % 3] - t[i], point - t[i]), normal) > 0;
    to_rim = std::min(to_rim, to_segment(point, t[i], t[(i + 1) % 3]));
  }
  return above ? std::abs(dot(point - t[0], normal)) : to_rim;
}

std::array<double, 4> endpoint_distances(const Points& a, const Points& b) {
  return {to_segment(a[0], b[0], b[1]), to_segment(a[1], b[0], b[1]), to_segment(b[0], a[0], a[1]),
          to_segment(b[1], a[0], a[1])};
}

/// `a` has no more points than `b`.
double core_distance(const Points& a, const Points& b) {
  if (b.size() == 1) return length(a[0] - b[0]);
  if (b.size() == 3) return to_triangle(a[0], b);
  if (a.size() == 1) return to_segment(a[0], b[0], b[1]);
  const Vec3 normal = cross(a[1] - a[0], b[1] - b[0]);
  const auto straddles = [&](const Points& line, const Points& other) {
    const Vec3 side = cross(normal, line[1] - line[0]);
    return dot(other[0] - line[0], side) * dot(other[1] - line[0], side) < 0;
  };
  if (straddles(a, b) && straddles(b, a)) return std::abs(dot(b[0] - a[0], normal)) / length(normal);
  return std::ranges::min(endpoint_distances(a, b));
}

double unit_energy(const Points& a, const Points& b, double reach) {
  const auto u = [reach](double d) { return d < reach ? (reach - d) * (reach - d) / 2 : 0; };
  if (a.size() == 1) return u(core_distance(a, b));
  const Vec3 p = a[1] - a[0], q = b[1] - b[0];
  const double w = std::tanh(8 * length_squared(cross(p, q)) / (length(p) * length(q) * reach * reach));
  double ends = 0;
  for (const double d : endpoint_distances(a, b)) ends += u(d);
  return w * u(core_distance(a, b)) + (1 - w) / 2 * ends;
}

struct Piece {
  Object object;
  std::uint32_t place;
  const ObjectDef* def;
  Material material;
  Vertices vertices;
  Points points;

  bool is_ball() const { return std::holds_alternative<BallDef>(*def); }
};

std::set<Vertices> parts_of(const ObjectDef& def, std::size_t rows) {
  std::set<Vertices> parts;
  for (std::uint32_t i = 0; i < rows; ++i) {
    parts.insert({i});
    if (i > 0 && std::holds_alternative<FilamentDef>(def)) parts.insert({i - 1, i});
  }
  if (const auto* membrane = std::get_if<MembraneDef>(&def)) {
    for (auto t : membrane->triangles) {
      std::ranges::sort(t);
      parts.insert({Vertices{t[0], t[1]}, {t[0], t[2]}, {t[1], t[2]}, {t[0], t[1], t[2]}});
    }
  }
  return parts;
}

/// `a` has no more vertices than `b`.
bool kinds_meet(const Piece& a, const Piece& b) {
  if (b.vertices.size() == 1) return a.is_ball() && b.is_ball();
  if (b.vertices.size() == 3) return a.vertices.size() == 1;
  return a.vertices.size() == 2 || (a.is_ball() && std::holds_alternative<FilamentDef>(*b.def));
}

bool are_neighbours(const Piece& a, const Piece& b) {
  if (a.place != b.place) return false;
  const double limit = 4 * a.material.radius;
  if (const auto* filament = std::get_if<FilamentDef>(a.def)) {
    const auto lengths = filament->rest_lengths.begin();
    return std::accumulate(lengths + a.vertices[1], lengths + b.vertices[0], 0.0) < limit;
  }
  const auto at_rest = [](const Piece& piece) {
    Points points;
    for (const std::uint32_t i : piece.vertices) points.push_back(std::get<MembraneDef>(*piece.def).rest_vertices[i]);
    return points;
  };
  return core_distance(at_rest(a), at_rest(b)) < limit;
}

bool speaks_for(const Site& site, const Piece& piece) {
  const auto in_segment = [&](std::uint32_t v) { return v == *site.segment || v == *site.segment + 1; };
  return site.object == piece.object && (!site.segment || std::ranges::all_of(piece.vertices, in_segment));
}

bool are_bonded(const System& system, const Piece& a, const Piece& b) {
  return std::ranges::any_of(system.bonds(), [&](Bond bond) {
    const BondDef def = system.get(bond);
    return system.link(bond).no_collide &&
           ((speaks_for(def.a, a) && speaks_for(def.b, b)) || (speaks_for(def.a, b) && speaks_for(def.b, a)));
  });
}

}  // namespace

std::vector<Meeting> meetings(const System& system, double margin) {
  const SceneDef scene = system.scene();
  const std::vector<Object> objects = system.objects();
  std::vector<Piece> pieces;
  for (std::uint32_t place = 0; place < objects.size(); ++place) {
    const Rows rows = system.rows(objects[place]);
    for (const Vertices& vertices : parts_of(scene.objects[place], rows.count)) {
      Points points;
      for (const std::uint32_t i : vertices) points.push_back(system.positions()[rows.first + i]);
      pieces.push_back(
          {objects[place], place, &scene.objects[place], system.material(objects[place]), vertices, points});
    }
  }
  std::vector<Meeting> found;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (std::size_t j = i + 1; j < pieces.size(); ++j) {
      const bool in_order = pieces[i].vertices.size() <= pieces[j].vertices.size();
      const Piece &a = pieces[in_order ? i : j], &b = pieces[in_order ? j : i];
      if (!kinds_meet(a, b)) continue;
      const double reach = a.material.radius + b.material.radius;
      const double distance = core_distance(a.points, b.points) - reach;
      if (distance > margin || are_neighbours(a, b) || are_bonded(system, a, b)) continue;
      if (system.scheme().decide(a.material.filter, b.material.filter).response != Response::block) continue;
      const double stiffness = 1 / (1 / a.material.stiffness + 1 / b.material.stiffness);
      found.push_back({{pieces[i].place, pieces[i].vertices},
                       {pieces[j].place, pieces[j].vertices},
                       distance,
                       stiffness * unit_energy(a.points, b.points, reach)});
    }
  }
  return found;
}

}  // namespace tamis::soft::reference
