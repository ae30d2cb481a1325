#include "soft/tangle.hpp"

#include <fmt/core.h>

#include "scenes/reference.hpp"

namespace tamis::bench {
namespace {

constexpr double reach = 2 * Tangle::radius;
constexpr double pair_stiffness = Tangle::stiffness / 2;

double along_segment(const Vec3& offset, const Vec3& segment) {
  return std::clamp(dot(offset, segment) / length_squared(segment), 0.0, 1.0);
}

/// Pushes apart the point at `s` of the segment `a` and that at `t` of `b`, and returns the energy before its `weight`.
double push_apart(const Vec3& gap, double weight, Vec3* a, double s, Vec3* b, double t) {
  const double distance = length(gap), depth = reach - distance;
  if (depth <= 0) return 0;
  const Vec3 force = gap * (weight * pair_stiffness * depth / distance);
  a[0] -= force * (1 - s);
  a[1] -= force * s;
  b[0] += force * (1 - t);
  if (t > 0) b[1] += force * t;
  return pair_stiffness * depth * depth / 2;
}

double segment_forces(const Vec3* a, const Vec3* b, Vec3* on_a, Vec3* on_b) {
  const Vec3 p = a[1] - a[0], q = b[1] - b[0], r = b[0] - a[0], normal = cross(p, q);
  const double normal_squared = length_squared(normal), to_line = dot(r, normal);
  if (to_line * to_line > reach * reach * normal_squared) return 0;
  const double first = normal_squared > 0 ? std::clamp(dot(cross(r, q), normal) / normal_squared, 0.0, 1.0) : 0;
  const double t = along_segment(p * first - r, q), s = along_segment(r + q * t, p);
  const Vec3 gap = r + q * t - p * s;
  if (length_squared(gap) >= reach * reach) return 0;

  const double scale = 8 / (length(p) * length(q) * reach * reach), x = scale * normal_squared;
  const double w = x < 20 ? std::tanh(x) : 1;
  const double crossing = push_apart(gap, w, on_a, s, on_b, t);
  if (w == 1) return crossing;
  double ends = 0;
  for (const double end : {0.0, 1.0}) {
    const double on_q = along_segment(p * end - r, q), on_p = along_segment(r + q * end, p);
    ends += push_apart(r + q * on_q - p * end, (1 - w) / 2, on_a, end, on_b, on_q);
    ends += push_apart(r + q * end - p * on_p, (1 - w) / 2, on_a, on_p, on_b, end);
  }
  const double slope = (crossing - ends / 2) * (1 - w * w);
  const Vec3 by_p = (cross(q, normal) * (2 * scale) - p * (x / length_squared(p))) * slope;
  const Vec3 by_q = (cross(normal, p) * (2 * scale) - q * (x / length_squared(q))) * slope;
  on_a[0] += by_p;
  on_a[1] -= by_p;
  on_b[0] += by_q;
  on_b[1] -= by_q;
  return w * crossing + (1 - w) / 2 * ends;
}

}  // namespace

Tangle::Tangle(std::uint32_t segments, std::uint32_t balls, double speed)
    : segments_(segments), parts_(segments + balls) {
  Random random(5);
  const double side = 1500 * std::cbrt(segments / 1e5);
  for (std::uint32_t filament = 0; filament < segments / segments_each; ++filament) {
    Vec3 point = random.point<3>(0, side), heading = random.direction<3>();
    positions_.push_back(point);
    for (std::uint32_t segment = 0; segment < segments_each; ++segment) {
      heading = normalized(heading + random.direction<3>() * 0.2);
      for (int axis = 0; axis < 3; ++axis) {
        const double next = point[axis] + heading[axis] * segment_length;
        if (next < 0 || next > side) heading[axis] = -heading[axis];
      }
      positions_.push_back(point += heading * segment_length);
    }
    velocities_.resize(positions_.size(), random.direction<3>() * speed);
  }
  for (std::uint32_t ball = 0; ball < balls; ++ball) {
    positions_.push_back(random.point<3>(0, side));
    velocities_.push_back(random.direction<3>() * speed);
  }
}

void Tangle::advance() {
  for (std::size_t i = 0; i < positions_.size(); ++i) positions_[i] += velocities_[i];
}

double Tangle::add_forces(std::uint32_t a, std::uint32_t b, std::span<Vec3> forces) const {
  const std::uint32_t row_a = row(a), row_b = row(b);
  if (b < segments_) {
    return row_b == row_a + 1 ? 0
                              : segment_forces(&positions_[row_a], &positions_[row_b], &forces[row_a], &forces[row_b]);
  }
  const Vec3 segment = positions_[row_a + 1] - positions_[row_a], offset = positions_[row_b] - positions_[row_a];
  const double s = along_segment(offset, segment);
  const Vec3 gap = offset - segment * s;
  return length_squared(gap) < reach * reach ? push_apart(gap, 1, &forces[row_a], s, &forces[row_b], 0) : 0;
}

Problem Tangle::verify(double energy, std::span<const Vec3> forces) const {
  std::vector<Aabb3> boxes(parts_);
  for (std::uint32_t part = 0; part < parts_; ++part) boxes[part] = bounds(part);
  std::vector<Vec3> expected(positions_.size());
  double expected_energy = 0;
  for_each_reference_pair(boxes, std::vector<Tag>(parts_), [&](std::uint32_t a, std::uint32_t b) {
    if (a < segments_) expected_energy += add_forces(a, b, expected);
  });
  if (!(std::abs(energy - expected_energy) < 1e-9 * expected_energy)) {
    return fmt::format("the energy is {}, and the reference's {}", energy, expected_energy);
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!(length(forces[i] - expected[i]) < 1e-5))
      return fmt::format("the force on row {} differs from the reference's", i);
  }
  return {};
}

}  // namespace tamis::bench
