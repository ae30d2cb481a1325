#include "rays/scene.hpp"

#include <algorithm>
#include <cmath>

#include "tamis/core/math.hpp"

namespace tamis::bench {
namespace {

constexpr std::size_t check_every = 500;
/// Answers are compared as t in steps of this.
constexpr double t_step = 0.1;

void add_check(RayScene& scene, std::size_t ray, double earliest, double latest) {
  const auto step_of = [](double t) { return std::floor(t / t_step); };
  if (step_of(earliest - 1e-3) == step_of(latest + 1e-3)) scene.checked.emplace_back(ray, earliest);
}

double plain_box_t(const Aabb3& box, const Ray3& ray) {
  double enter = 0, leave = ray.max_t;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (box.lo[axis] - ray.origin[axis]) / ray.direction[axis];
    const double b = (box.hi[axis] - ray.origin[axis]) / ray.direction[axis];
    enter = std::max(enter, std::min(a, b));
    leave = std::min(leave, std::max(a, b));
  }
  return enter <= leave ? enter : infinity;
}

double plain_triangle_t(const Vec3& a, const Vec3& b, const Vec3& c, const Ray3& ray) {
  const Vec3 normal = cross(b - a, c - a);
  const double t = dot(normal, a - ray.origin) / dot(normal, ray.direction);
  const Vec3 p = ray.origin + ray.direction * t;
  const auto left_of = [&](const Vec3& from, const Vec3& to) { return dot(cross(to - from, p - from), normal) >= 0; };
  return t >= 0 && t <= ray.max_t && left_of(a, b) && left_of(b, c) && left_of(c, a) ? t : infinity;
}

RayScene make_scattered_boxes() {
  constexpr int side = 100;
  Random random(1);
  RayScene scene;
  std::vector<std::vector<std::uint32_t>> columns(std::size_t{side} * side);
  const auto column_of = [](double at) { return std::clamp(static_cast<int>(at), 0, side - 1); };
  for (std::uint32_t id = 0; id < 10'000; ++id) {
    Vec3 half_extents;
    for (int axis = 0; axis < 3; ++axis) half_extents[axis] = 0.25 * math::exp(random.uniform() * math::log(8));
    const Aabb3 box = scene.boxes.emplace_back(Aabb3::around(random.point<3>(0, side), half_extents));
    for (int x = column_of(box.lo.x); x <= column_of(box.hi.x); ++x) {
      for (int y = column_of(box.lo.y); y <= column_of(box.hi.y); ++y) columns[x * side + y].push_back(id);
    }
  }
  // No ray starts in a box, so that solid boxes and their surfaces give the same answers.
  while (scene.rays.size() < ray_count) {
    const Vec3 origin = random.point<3>(0, side);
    if (std::ranges::none_of(columns[column_of(origin.x) * side + column_of(origin.y)],
                             [&](std::uint32_t id) { return overlaps(scene.boxes[id], {origin, origin}); })) {
      scene.rays.push_back({origin, random.direction<3>(), ray_length});
    }
  }
  for (std::size_t ray = 0; ray < ray_count; ray += check_every) {
    double earliest = infinity, latest = infinity;
    for (const Aabb3& box : scene.boxes) {
      const double t = plain_box_t(inflated(box, 1e-3), scene.rays[ray]);
      earliest = std::min(earliest, t);
      if (t < latest) latest = std::min(latest, plain_box_t(inflated(box, -1e-3), scene.rays[ray]));
    }
    add_check(scene, ray, earliest, latest);
  }
  return scene;
}

RayScene make_terrain() {
  constexpr std::uint32_t cells = 316;
  Random random(2);
  RayScene scene;
  for (std::uint32_t x = 0; x <= cells; ++x) {
    for (std::uint32_t z = 0; z <= cells; ++z) {
      const double hills = 8 * math::sin_cos(0.05 * x).sin * math::sin_cos(0.04 * z).cos;
      const double height = hills + math::sin_cos(0.31 * x + 0.23 * z).sin + random.uniform(-0.1, 0.1);
      scene.vertices.emplace_back(x, height, z);
      if (x == cells || z == cells) continue;
      const std::uint32_t corner = x * (cells + 1) + z, next_row = corner + cells + 1;
      scene.triangles.push_back({corner, corner + 1, next_row});
      scene.triangles.push_back({corner + 1, next_row + 1, next_row});
    }
  }
  constexpr std::uint32_t drift = 16;  // the furthest that a ray goes sideways
  while (scene.rays.size() < ray_count) {
    const Vec2 at = random.point<2>(drift, cells - drift), slant = random.point<2>(-0.5, 0.5);
    scene.rays.push_back({{at.x, 20, at.y}, normalized(Vec3{slant.x, -1, slant.y}), ray_length});
  }
  for (std::size_t ray = 0; ray < ray_count; ray += check_every) {
    const auto x = static_cast<std::uint32_t>(scene.rays[ray].origin.x);
    const auto z = static_cast<std::uint32_t>(scene.rays[ray].origin.z);
    double t = infinity;
    for (std::uint32_t row = x - drift; row <= x + drift; ++row) {
      for (std::uint32_t i = 2 * (row * cells + z - drift); i < 2 * (row * cells + z + drift + 1); ++i) {
        const auto [a, b, c] = scene.triangles[i];
        t = std::min(t, plain_triangle_t(scene.vertices[a], scene.vertices[b], scene.vertices[c], scene.rays[ray]));
      }
    }
    add_check(scene, ray, t, t);
  }
  return scene;
}

}  // namespace

const RayScene& scattered_boxes() {
  static const RayScene scene = make_scattered_boxes();
  return scene;
}

const RayScene& terrain() {
  static const RayScene scene = make_terrain();
  return scene;
}

Problem RaySubject::verify() {
  const auto add_hit = [](Answer& answer, std::uint64_t ray, double t) {
    if (t < infinity) answer.add(ray << 32 | static_cast<std::uint64_t>(t / t_step));
  };
  Answer found, reference;
  for (const auto& [ray, t] : scene_.checked) {
    add_hit(found, ray, t_of(ray));
    add_hit(reference, ray, t);
  }
  return compare(found, reference);
}

std::array<float, 3> to_floats(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

std::vector<FloatRay> float_rays(const RayScene& scene) {
  std::vector<FloatRay> rays;
  rays.reserve(scene.rays.size());
  for (const Ray3& ray : scene.rays) rays.push_back({to_floats(ray.origin), to_floats(ray.direction)});
  return rays;
}

}  // namespace tamis::bench
