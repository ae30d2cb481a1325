// The compiler vectorises the very code that a single pair runs, so a batch gives the same bits.

#include <array>
#include <cstdint>

#include "geometry/convex/capsules.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/convex/capsules_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tamis::convex::HWY_NAMESPACE {
namespace {

using Row = std::array<double, poses_in_block>;

struct VecRows {
  Row x, y, z;

  HWY_INLINE Vec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
  HWY_INLINE void set(std::size_t i, const Vec3& value) {
    x[i] = value.x;
    y[i] = value.y;
    z[i] = value.z;
  }
};

struct PoseRows {
  VecRows position, rotation_xyz;
  Row rotation_w;

  HWY_INLINE PoseRows(const Pose3* poses, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto [x, y, z, w] = poses[i].rotation;
      position.set(i, poses[i].position);
      rotation_xyz.set(i, {x, y, z});
      rotation_w[i] = w;
    }
  }
  HWY_INLINE Pose3 operator[](std::size_t i) const {
    return {position[i], {rotation_xyz.x[i], rotation_xyz.y[i], rotation_xyz.z[i], rotation_w[i]}};
  }
};

template <bool Centered>
void find_contacts(const ShapeData<3>& a, const Pose3* poses_a, const ShapeData<3>& b, const Pose3* poses_b,
                   double margin, std::span<MaybeSeparation<3>> found) {
  const PoseRows rows_a(poses_a, found.size()), rows_b(poses_b, found.size());
  VecRows on_a, on_b, delta;
  Row sine_squared;
  std::array<std::uint64_t, poses_in_block> is_near;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Pose3 pose_a = rows_a[i], pose_b = rows_b[i];
    const SkewPoints points = skew_points<Centered>({&a, &pose_a}, {&b, &pose_b});
    on_a.set(i, points.on_a);
    on_b.set(i, points.on_b);
    delta.set(i, points.delta);
    sine_squared[i] = points.sine_squared;
    is_near[i] = may_touch(points, {&a, &pose_a}, {&b, &pose_b}, margin) ? 1 : 0;
  }

  // Whether two touch is too hard to predict for a branch.
  std::array<std::uint8_t, poses_in_block> near;
  std::size_t count = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i] = MaybeSeparation<3>();
    near[count] = static_cast<std::uint8_t>(i);
    count += is_near[i];
  }
  for (const std::size_t i : std::span(near).first(count)) {
    const SkewPoints points{on_a[i], on_b[i], delta[i], sine_squared[i]};
    found[i] = separation_at(points, {&a, &poses_a[i]}, {&b, &poses_b[i]}, margin, Want::contact);
  }
}

void capsules_kernel(const ShapeData<3>& a, const Pose3* poses_a, const ShapeData<3>& b, const Pose3* poses_b,
                     double margin, std::span<MaybeSeparation<3>> found) {
  (a.is_centered && b.is_centered ? find_contacts<true> : find_contacts<false>)(a, poses_a, b, poses_b, margin, found);
}

}  // namespace
}  // namespace tamis::convex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tamis::convex {

HWY_EXPORT(capsules_kernel);

void capsule_contacts(const ShapeData<3>& a, const Pose3* poses_a, const ShapeData<3>& b, const Pose3* poses_b,
                      double margin, std::span<MaybeSeparation<3>> found) {
  HWY_DYNAMIC_DISPATCH(capsules_kernel)(a, poses_a, b, poses_b, margin, found);
}

}  // namespace tamis::convex
#endif
