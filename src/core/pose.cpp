#include "tamis/core/pose.hpp"

#include "tamis/core/math.hpp"

namespace tamis {
namespace {

Rotation3 from_half_angle(const Vec3& axis, math::SinCos half) {
  const Vec3 unit = normalized(axis);
  if (!is_finite(unit) || unit == Vec3{}) fail("a rotation's axis must be finite and not zero");
  return {unit.x * half.sin, unit.y * half.sin, unit.z * half.sin, half.cos};
}

}  // namespace

Rotation2 Rotation2::degrees(double angle) {
  const math::SinCos turn = math::sin_cos_degrees(angle);
  return {turn.cos, turn.sin};
}

Rotation2 Rotation2::radians(double angle) {
  const math::SinCos turn = math::sin_cos(angle);
  return {turn.cos, turn.sin};
}

Rotation3 Rotation3::degrees(const Vec3& axis, double angle) {
  return from_half_angle(axis, math::sin_cos_degrees(angle / 2));
}

Rotation3 Rotation3::radians(const Vec3& axis, double angle) { return from_half_angle(axis, math::sin_cos(angle / 2)); }

template <int D>
Problem check(const Pose<D>& pose) {
  if (is_valid(pose)) return {};
  if (!is_finite(pose.position)) return "position must be finite, but has a NaN or an infinity";
  if (!in_range(pose.position)) return "position must be within 1e30 of the origin";
  return "rotation must be finite and not zero";
}

template Problem check(const Pose2&);
template Problem check(const Pose3&);

}  // namespace tamis
