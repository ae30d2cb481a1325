// The public ray casts on one shape.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "geometry/arguments.hpp"
#include "geometry/ray/batches.hpp"
#include "geometry/ray/seams.hpp"

namespace tamis {
namespace ray {
namespace {

template <int D>
Probe<D> accepted_probe(const Ray<D>& ray) {
  if (!is_valid(ray)) refuse(check(ray));
  return probe_of(ray);
}

template <int D>
std::optional<RayHit<D>> first_seam(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray) {
  if (shape.type() != ShapeType::compound) return {};
  Seams<D> seams(probe_of(ray));
  seams.add(shape.data(), pose, 0);
  const auto seam = seams.first();
  return seam ? std::optional(hit_of(ray, seam->crossing, {})) : std::nullopt;
}

template <int D>
bool comes_before(const RayHit<D>& a, const RayHit<D>& b) {
  return std::pair(a.t, a.part) < std::pair(b.t, b.part);
}

template <int D>
std::optional<RayHit<D>> closest_hit(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray,
                                     const Crossing<D>& crossing) {
  if (crossing.grazed) {
    const std::optional<RayHit<D>> seam = first_seam(shape, pose, ray);
    if (seam && seam->t < crossing.t) return seam;
  }
  if (!crossing.hit()) return {};
  return hit_of(ray, crossing, pose.rotation);
}

template <int D>
void cast_in_batches(const Shape<D>& shape, const Pose<D>& given, std::span<const Ray<D>> rays,
                     std::span<std::optional<RayHit<D>>> hits, const Executor& executor) {
  require_room(rays.size(), hits.size());
  const Pose<D> pose = accepted(given);
  const auto cast = [&](std::span<const Ray<D>> batch, std::size_t first) {
    std::array<Probe<D>, batch_size> probes;
    std::array<Crossing<D>, batch_size> crossings;
    for (std::size_t i = 0; i < batch.size(); ++i)
      make_in(probes[i], [&] { return probe_in(pose, probe_of(batch[i])); });
    cross_batch<D>(shape.data(), {probes.data(), batch.size()}, crossings.data());
    for (std::size_t i = 0; i < batch.size(); ++i) hits[first + i] = closest_hit(shape, pose, batch[i], crossings[i]);
  };
  for_each_batch<D>(executor, rays, cast);
}

}  // namespace
}  // namespace ray

template <int D>
Problem check(const Ray<D>& ray) {
  if (!in_range(ray.origin)) return "a ray's origin must be finite and within 1e30 of the world's";
  if (!in_range(ray.direction)) return "a ray's direction must be finite and at most 1e30 long";
  if (!(ray.max_t >= 0)) return fmt::format("a ray's max_t must be 0 or more, not {}", ray.max_t);
  return {};
}

template <int D>
std::optional<RayHit<D>> cast_ray(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray) {
  const Pose<D> at = accepted(pose);
  return ray::closest_hit(shape, at, ray, ray::cross_shape(shape.data(), probe_in(at, ray::accepted_probe(ray))));
}

template <int D>
bool cast_ray_any(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray) {
  const Pose<D> at = accepted(pose);
  const ray::Crossing<D> crossing =
      ray::cross_shape(shape.data(), probe_in(at, ray::accepted_probe(ray)), ray::Wanted::any);
  return crossing.hit() || (crossing.grazed && ray::first_seam(shape, at, ray));
}

template <int D>
std::vector<RayHit<D>> cast_ray_all(const Shape<D>& shape, const Pose<D>& pose, const Ray<D>& ray) {
  const Pose<D> at = accepted(pose);
  std::vector<RayHit<D>> hits;
  bool grazed = false;
  ray::cross_each_part<D>(shape.data(), probe_in(at, ray::accepted_probe(ray)), [&](const ray::Crossing<D>& crossing) {
    if (crossing.hit()) hits.push_back(hit_of(ray, crossing, at.rotation));
    grazed = grazed || crossing.grazed;
  });
  if (const std::optional<RayHit<D>> seam = grazed ? ray::first_seam(shape, at, ray) : std::nullopt) {
    ray::merge_seam(*seam, &RayHit<D>::part, hits);
  }
  std::ranges::sort(hits, ray::comes_before<D>);
  return hits;
}

void cast_rays(const Shape2& shape, const Pose2& pose, std::span<const Ray2> rays,
               std::span<std::optional<RayHit<2>>> hits, const Executor& executor) {
  ray::cast_in_batches(shape, pose, rays, hits, executor);
}

void cast_rays(const Shape3& shape, const Pose3& pose, std::span<const Ray3> rays,
               std::span<std::optional<RayHit<3>>> hits, const Executor& executor) {
  ray::cast_in_batches(shape, pose, rays, hits, executor);
}

template Problem check(const Ray2&);
template Problem check(const Ray3&);
template std::optional<RayHit<2>> cast_ray(const Shape2&, const Pose2&, const Ray2&);
template std::optional<RayHit<3>> cast_ray(const Shape3&, const Pose3&, const Ray3&);
template bool cast_ray_any(const Shape2&, const Pose2&, const Ray2&);
template bool cast_ray_any(const Shape3&, const Pose3&, const Ray3&);
template std::vector<RayHit<2>> cast_ray_all(const Shape2&, const Pose2&, const Ray2&);
template std::vector<RayHit<3>> cast_ray_all(const Shape3&, const Pose3&, const Ray3&);

}  // namespace tamis
