#pragma once

// A shortcut for two capsules that are neither parallel nor crossing. It treats both alike, so it mirrors without
// putting them in order.

#include <span>

#include "geometry/convex/basis.hpp"
#include "geometry/convex/touching.hpp"

namespace tamis::convex {

/// The long way, for those that the shortcut leaves.
[[gnu::noinline]] MaybeSeparation<3> any_capsules(const ShapeData<3>& a, const Pose3& pose_a, const ShapeData<3>& b,
                                                  const Pose3& pose_b, double margin, Want want);

/// Below this squared sine, two axes count as parallel.
constexpr double least_skew = 1e-3;

/// The nearest points of two segments, each from its own pose's position. They mean nothing where the axes are
/// parallel.
struct SkewPoints {
  Vec3 on_a, on_b;
  Vec3 delta;  // from a's to b's
  double sine_squared;
};

/// It has no branch, so that a loop over poses is vectorised. With `Centered` both segments must be centred.
template <bool Centered>
[[gnu::always_inline]] inline SkewPoints skew_points(const Posed<3>& a, const Posed<3>& b) {
  const auto &of_a = as<AxialData>(*a.shape), &of_b = as<AxialData>(*b.shape);
  Vec3 center_a, center_b, offset = b.pose->position - a.pose->position;
  if constexpr (!Centered) {
    center_a = a.pose->rotation * of_a.center;
    center_b = b.pose->rotation * of_b.center;
    offset += center_b - center_a;
  }
  const Vec3 axis_a = a.pose->rotation * of_a.axis, axis_b = b.pose->rotation * of_b.axis;
  const double cosine = dot(axis_a, axis_b), toward_b = dot(offset, axis_a), toward_a = -dot(offset, axis_b);
  const double sine_squared = 1 - cosine * cosine;
  // Each one's nearest point faces the other's point nearest to its line.
  const double inverse = 1 / sine_squared;
  const double to_line_b = within((toward_b + cosine * toward_a) * inverse, of_a.half_length);
  const double to_line_a = within((toward_a + cosine * toward_b) * inverse, of_b.half_length);
  const Vec3 on_a = axis_a * within(toward_b + cosine * to_line_a, of_a.half_length);
  const Vec3 on_b = axis_b * within(toward_a + cosine * to_line_b, of_b.half_length);
  return {center_a + on_a, center_b + on_b, offset + (on_b - on_a), sine_squared};
}

[[gnu::always_inline]] inline bool may_touch(const SkewPoints& points, const Posed<3>& a, const Posed<3>& b,
                                             double margin) {
  const double limit = margin + (a.shape->radius + b.shape->radius) + leeway(a, b, margin);
  return (static_cast<int>(points.sine_squared < least_skew) |
          static_cast<int>(length_squared(points.delta) <= limit * limit)) != 0;
}

[[gnu::always_inline]] inline MaybeSeparation<3> separation_at(const SkewPoints& points, const Posed<3>& a,
                                                               const Posed<3>& b, double margin, Want want) {
  const double apart = length(points.delta);
  if (points.sine_squared < least_skew || apart <= 3e-3 * (a.shape->size + b.shape->size)) {
    return any_capsules(*a.shape, *a.pose, *b.shape, *b.pose, margin, want);
  }
  double distance = apart - (a.shape->radius + b.shape->radius);
  if (std::abs(distance) <= leeway(a, b, margin) && want != Want::raw_contact) distance = snapped(distance, a, b);
  if (distance > margin) return {};
  const Vec3 normal = points.delta * (1 / apart) + Vec3{};
  return Separation<3>{distance, normal, a.pose->position + (points.on_a + normal * a.shape->radius),
                       b.pose->position + (points.on_b - normal * b.shape->radius)};
}

/// GCC would otherwise call the rotations, which costs a quarter more.
[[gnu::flatten]] inline MaybeSeparation<3> skew_capsules(const ShapeData<3>& a, const Pose3& pose_a,
                                                         const ShapeData<3>& b, const Pose3& pose_b, double margin,
                                                         Want want) {
  const Posed<3> posed_a{&a, &pose_a}, posed_b{&b, &pose_b};
  const SkewPoints points =
      a.is_centered && b.is_centered ? skew_points<true>(posed_a, posed_b) : skew_points<false>(posed_a, posed_b);
  if (!may_touch(points, posed_a, posed_b, margin)) return {};
  return separation_at(points, posed_a, posed_b, margin, want);
}

inline constexpr std::size_t poses_in_block = 64;

/// `skew_capsules` for each of up to `poses_in_block` pairs of poses.
void capsule_contacts(const ShapeData<3>& a, const Pose3* poses_a, const ShapeData<3>& b, const Pose3* poses_b,
                      double margin, std::span<MaybeSeparation<3>> found);

}  // namespace tamis::convex
