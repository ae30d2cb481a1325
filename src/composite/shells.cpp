// Tells whether a mesh is solid: closed, with every shell wound outward or else a cavity in the others.

#include "composite/shells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "composite/closure.hpp"
#include "composite/facets.hpp"
#include "composite/interior.hpp"
#include "core/interruptible_less.hpp"

namespace tamis::composite {
namespace {

/// For each vertex, the lowest index among those equal to it.
std::vector<std::uint32_t> weld(std::span<const Vec3> points) {
  std::vector<std::tuple<double, double, double, std::uint32_t>> sorted;
  sorted.reserve(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    poll_interrupt(i);
    sorted.emplace_back(points[i].x, points[i].y, points[i].z, i);
  }
  std::size_t comparisons = 0;
  std::ranges::sort(sorted, InterruptibleLess{comparisons});
  std::vector<std::uint32_t> welded(points.size());
  std::uint32_t first = std::get<3>(sorted.front());
  for (const auto& [x, y, z, index] : sorted) {
    poll_interrupt(index);
    if (points[index] != points[first]) first = index;
    welded[index] = first;
  }
  return welded;
}

/// The area vectors of a closed mesh cancel. Those of most open ones, such as a terrain, come nowhere near that.
bool is_plainly_open(const PartsData<3>& mesh) {
  Vec3 sum, total;
  for (std::uint32_t part = 0; part < mesh.triangles.size(); ++part) {
    poll_interrupt(part);
    const Vec3 area = area_normal(mesh.corners_of(part));
    sum += area;
    total += abs(area);
  }
  return max_component(abs(sum)) > 0.01 * max_component(total);
}

struct Shell {
  Vec3 apex;                  // of the tetrahedra that sum to its volume
  std::uint32_t largest = 0;  // triangle
  double largest_area = -1;
  double volume = 0, volume_noise = 0;  // both times 6
};

std::vector<Shell> measure_shells(const PartsData<3>& mesh, std::span<const std::uint32_t> welded, DisjointSets& sets) {
  std::vector<Shell> shells;
  std::vector<std::uint32_t> numbers(welded.size(), UINT32_MAX);
  const double noise = 8 * epsilon * max_component(max(abs(mesh.box.lo), abs(mesh.box.hi)));
  for (std::uint32_t part = 0; part < mesh.triangles.size(); ++part) {
    poll_interrupt(part);
    const Corners<3> corners = mesh.corners_of(part);
    std::uint32_t& number = numbers[sets.find(welded[mesh.triangles[part][0]])];
    if (number == UINT32_MAX) {
      number = static_cast<std::uint32_t>(shells.size());
      shells.push_back({corners[0]});
    }
    Shell& shell = shells[number];
    const Vec3 normal = area_normal(corners);
    const double area = length(normal);
    if (area > shell.largest_area) shell.largest = part, shell.largest_area = area;
    shell.volume += dot(normal, corners[0] - shell.apex);
    shell.volume_noise += area * (noise + mesh.shells.crack + 1e-12 * length(corners[0] - shell.apex));
  }
  return shells;
}

/// The middle of a shell's largest triangle, moved a little to its front (1) or back (-1), or not at all (0).
Vec3 point_by(const PartsData<3>& mesh, const Shell& shell, int side) {
  const Corners<3> corners = mesh.corners_of(shell.largest);
  const Vec3 middle = corners[0] + (corners[1] - corners[0] + (corners[2] - corners[0])) / 3;
  if (side == 0 || shell.largest_area == 0) return middle;
  return middle + area_normal(corners) * (side * 1e-6 / std::sqrt(shell.largest_area));
}

Problem check_outward(const PartsData<3>& mesh, std::span<const Shell> shells) {
  const auto inward = [](const Shell& shell) {
    return fmt::format(
        "the mesh is wound inward at triangles[{}]: corners must go counter-clockwise as seen from outside",
        shell.largest);
  };
  double volume = 0, noise = 0;
  for (const Shell& shell : shells) {
    poll_interrupt(static_cast<std::size_t>(&shell - shells.data()));
    if (shell.volume < -shell.volume_noise && winding_number(mesh, point_by(mesh, shell, 1)) < 0) return inward(shell);
    volume += shell.volume;
    noise += shell.volume_noise;
  }
  if (volume < -noise) return inward(std::ranges::min(shells, {}, &Shell::volume));
  return volume > noise ? Problem() : "the mesh encloses no volume";
}

void plant_seeds(PartsData<3>& mesh, std::span<const Shell> shells) {
  std::vector<Aabb3> boxes;
  for (const Shell& shell : shells) {
    poll_interrupt(boxes.size());
    // A point of the inside shows that two solids overlap even where their surfaces coincide.
    Vec3 point = point_by(mesh, shell, -1);
    if (!mesh.solid || winding_number(mesh, point) <= 0) point = point_by(mesh, shell, 0);
    mesh.shells.seeds.push_back({point, shell.largest});
    boxes.push_back({point, point});
  }
  if (shells.size() > 1) mesh.shells.seed_tree = StaticTree<3>(boxes);
}

}  // namespace

Problem find_shells(PartsData<3>& mesh) {
  const std::vector<std::uint32_t> welded = weld(mesh.points);
  DisjointSets sets(welded.size());
  for (std::size_t part = 0; part < mesh.triangles.size(); ++part) {
    poll_interrupt(part);
    const Triangle& triangle = mesh.triangles[part];
    sets.join(welded[triangle[0]], welded[triangle[1]]);
    sets.join(welded[triangle[0]], welded[triangle[2]]);
  }
  const bool may_be_solid = mesh.asked_solid ? *mesh.asked_solid : !is_plainly_open(mesh);
  Closure closure = may_be_solid ? find_closure(mesh, welded, sets) : Closure{};
  mesh.shells.crack = closure.crack;
  const std::vector<Shell> shells = measure_shells(mesh, welded, sets);
  if (may_be_solid && !closure.problem) closure.problem = check_outward(mesh, shells);
  mesh.solid = mesh.has_interior = may_be_solid && !closure.problem;
  mesh.shells.is_convex = mesh.solid && shells.size() == 1 && !closure.has_concave_edge;
  plant_seeds(mesh, shells);
  return mesh.asked_solid && closure.problem ? Problem("solid is true, but " + *closure.problem) : std::nullopt;
}

}  // namespace tamis::composite
