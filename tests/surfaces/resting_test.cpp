// Shapes that rest on rough ground. Answers are held against each triangle alone, and against the general path, which
// the same ground takes as the child of a compound.

#include <set>

#include "composite/composite.hpp"
#include "composite/resting/resting.hpp"
#include "support/machines.hpp"
#include "surfaces/cuts.hpp"

namespace tamis::test {
namespace {

struct RoughScene {
  Random random;
  Shape3 ground, prop;
  std::vector<Shape3> triangles;  // those near the prop
  Pose3 pose, prop_pose;
  double margin;

  explicit RoughScene(std::uint32_t seed) : random(seed), margin(random.chance(0.8) ? 0.02 : 0.08) {
    do {
      prop = any_prop<3>(random);
    } while (prop.type() == ShapeType::cylinder || prop.type() == ShapeType::cone);
    const double spacing = random.uniform(0.3, 0.6), roughness = std::array{0.0, 0.01, 0.04, 0.25}[seed / 3 % 4];
    Heights heights(9, std::vector<double>(9));
    for (std::vector<double>& row : heights) {
      for (double& height : row) height = random.uniform(-1, 1) * roughness * spacing;
    }
    ground = Shape3::heightfield(heights, {spacing, spacing});
    const Shape3 mesh(triangulate(ground));
    if (seed % 3 > 0) ground = seed % 3 == 1 ? mesh : shattered(mesh, random, 60);

    // Some lie almost flat, and some of those on a mesh hang over its rim.
    const double spread = seed % 3 == 1 ? 4 : 1;
    prop_pose = {
        Vec3{4 + random.uniform(-spread, spread), 0, 4 + random.uniform(-spread, spread)} * spacing + Vec3{0, 2, 0},
        random.chance(0.5) ? random.rotation<3>() : Rotation3::radians(random.direction<3>(), 0.03 * random.below(2))};
    for (int step = 0; step < 6; ++step) prop_pose.position.y -= distance(mesh, {}, prop, prop_pose).distance;
    prop_pose.position.y += random.uniform(-0.015, 0.01);
    for (const auto [a, b, c] : mesh.triangles()) {
      const Shape3 triangle = Shape3::hull(std::vector{mesh.points()[a], mesh.points()[b], mesh.points()[c]});
      if (contact(triangle, {}, prop, prop_pose, 0.15)) triangles.push_back(triangle);
    }
    if (random.chance(0.5)) pose = {random.point<3>(-50, 50), random.rotation<3>()};
    prop_pose = pose * prop_pose;
    pose.rotation = normalized(pose.rotation);
    prop_pose.rotation = normalized(prop_pose.rotation);
  }

  double least_of_triangles(const Vec3& offset = {}) const {
    double least = infinity;
    for (const Shape3& triangle : triangles) {
      least =
          std::min(least, distance(triangle, pose, prop, {prop_pose.position + offset, prop_pose.rotation}).distance);
    }
    return least;
  }

  bool is_resting() const {
    const surface::Member<3> member{&ground.data(), {}};
    std::vector<Manifold<3>> found;
    return resting::find_manifolds({{&member, 1}, {&prop.data(), to_local(pose, prop_pose)}, 1e-14}, margin, {}, found)
        .is_sure;
  }

  /// A normal is a triangle's, or else no triangle at its point reaches past that.
  bool is_ghost(const Manifold<3>& patch) const {
    const Vec3 point = to_local(pose, patch.points[0].point_a), normal = inverse(pose.rotation) * patch.normal;
    bool is_hidden = false;
    for (const Shape3& triangle : triangles) {
      if (!contact(triangle, {}, Shape3(), {point}, 1e-8)) continue;
      const std::span<const Vec3> at = triangle.points();
      if (length(cross(normalized(cross(at[1] - at[0], at[2] - at[0])), normal)) < 1e-6) return false;
      for (const Vec3& corner : at) is_hidden = is_hidden || dot(corner - point, normal) > 1e-5;
    }
    return is_hidden;
  }
};

std::vector<double> numbers_of(const Separation<3>& found) {
  return {found.distance, found.normal.x, found.normal.z, found.point_a.x, found.point_a.z, 1.0 * found.part_a};
}

void check_points(const RoughScene& s, const Manifold<3>& patch) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> ids;
  for (const ManifoldPoint<3>& point : patch) {
    EXPECT_TRUE(ids.emplace(point.feature_a, point.feature_b).second);
    EXPECT_LE(point.distance, s.margin);
    EXPECT_GE(point.distance, patch.points[0].distance);
    EXPECT_NEAR(distance(s.ground, s.pose, point.point_a).distance, 0, 1e-6);
    EXPECT_LE(distance(s.prop, s.prop_pose, point.point_b).distance, 1e-4);
  }
}

/// Returns the depth of the deepest manifold.
double check_patches(const RoughScene& s, const std::vector<Manifold<3>>& patches, const Separation<3>& found) {
  double deepest = infinity;
  for (const Manifold<3>& patch : patches) {
    check_points(s, patch);
    EXPECT_FALSE(s.is_ghost(patch));
    deepest = std::min(deepest, patch.points[0].distance);
  }
  EXPECT_EQ(patches.empty(), found.distance > s.margin);
  if (patches.empty()) return deepest;
  // Only a move that leaves several triangles at once is longer than each plane's depth.
  EXPECT_GE(deepest, found.distance - 1e-6);
  EXPECT_LE(deepest, s.least_of_triangles() + 1e-9);
  return deepest;
}

TEST(Resting, AgreesWithEachTriangleAndTheGeneralPath) {
  constexpr std::uint32_t seeds = 360;
  std::uint32_t resting = 0, planes = 0, shared_planes = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const RoughScene s(seed);
    resting += s.is_resting() ? 1 : 0;
    const Shape3 wrapped = Shape3::compound({{s.ground, {}}});
    const Separation<3> found = distance(s.ground, s.pose, s.prop, s.prop_pose);
    EXPECT_NEAR(found.distance, distance(wrapped, s.pose, s.prop, s.prop_pose).distance, 1e-8);
    if (found.distance > 0.1) continue;
    EXPECT_LE(found.distance, s.least_of_triangles() + 1e-9);
    EXPECT_NEAR(s.least_of_triangles(found.normal * -found.distance), 0, found.distance < 0 ? 1e-8 : found.distance);
    EXPECT_NEAR(found.distance, s.least_of_triangles(), found.distance < 0 ? infinity : 1e-9);

    const auto patches = manifolds_of(s.ground, s.pose, s.prop, s.prop_pose, s.margin);
    const auto general = manifolds_of(wrapped, s.pose, s.prop, s.prop_pose, s.margin);
    check_patches(s, patches, found);
    SCOPED_TRACE("by the general path");
    check_patches(s, general, found);
    for (const Manifold<3>& expected : general) {
      ++planes;
      shared_planes += std::ranges::any_of(patches, [&](const Manifold<3>& patch) {
        return is_near(patch.normal, expected.normal) &&
               std::abs(patch.points[0].distance - expected.points[0].distance) < 1e-8;
      });
    }
  }
  EXPECT_GT(resting, seeds * 8 / 10);
  // The two may differ in a plane that another makes needless.
  EXPECT_GT(shared_planes, planes * 97 / 100);
}

TEST(Resting, ALongShapeMeetsABumpAnywhereUnderIt) {
  Random random(7);
  std::vector<Vec3> prism;
  for (int corner = 0; corner < 6; ++corner) {
    const Vec3 rim = Rotation3::degrees({1, 0, 0}, 60 * corner) * Vec3{0, 0.3, 0.3 / std::sqrt(3)};
    prism.insert(prism.end(), {rim + Vec3{-1, 0, 0}, rim + Vec3{1, 0, 0}});
  }
  const std::array props{Shape3::hull(prism), Shape3::box({1, 0.3, 0.2}), Shape3::capsule({-1, 0, 0}, {1, 0, 0}, 0.3)};
  for (std::size_t trial = 0; trial < 150; ++trial) {
    // The prop's underside is 0.1 over the floor, and one sample reaches to within 0.01 of it.
    Heights heights(9, std::vector<double>(9));
    const double top = random.uniform(0.09, 0.11);
    heights[4][4] = top;
    const Shape3 ground(triangulate(Shape3::heightfield(heights, {0.5, 0.5})));
    const Rotation3 yaw = Rotation3::degrees({0, 1, 0}, random.uniform(0, 360));
    const Pose3 pose{Vec3{2, 0.4, 2} + yaw * Vec3{random.uniform(-0.95, 0.95), 0, 0}, yaw};
    const std::optional<Separation<3>> found = contact(ground, {}, props[trial % 3], pose, 0.02);
    ASSERT_TRUE(found) << trial;
    EXPECT_NEAR(found->distance, 0.1 - top, 1e-9) << trial;
  }
}

TEST(Resting, APlaneWhoseOwnContactIsBuriedLeavesNoGhost) {
  const RoughScene s(653);
  const Shape3 wrapped = Shape3::compound({{s.ground, {}}});
  check_patches(s, manifolds_of(wrapped, s.pose, s.prop, s.prop_pose, s.margin),
                distance(wrapped, s.pose, s.prop, s.prop_pose));
}

TEST(Resting, ABallBesideAVastTriangleHasADistance) {
  // The nearest point is the origin, a corner of the triangle.
  for (const double far : {1e3, 1e9, 1e12, 1e20, 1e29}) {
    const Shape3 needle = Shape3::mesh({{0, 0, 0}, {-1, 0, 0}, {0, 0, -far}}, {{0, 1, 2}});
    for (const double x : {1.05, 1.5, 3.0}) {
      EXPECT_NEAR(distance(needle, {}, Shape3::sphere(1), {{x, 0, 0}}).distance, x - 1, 1e-9 * far);
    }
  }
}

TEST(Resting, ManifoldsChangeNoContactHoweverFarOrDeep) {
  for (std::uint32_t seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    RoughScene s(seed);
    s.prop_pose.position += s.pose.rotation * Vec3{0, s.random.uniform(-0.4, 0.6), 0};
    const ShapePair<3> pair{&s.ground.data(), &s.pose, &s.prop.data(), &s.prop_pose, nullptr};
    for (const double margin : {0.02, 0.3, 1.0}) {
      std::vector<Manifold<3>> patches;
      const auto alone = composite_contact(pair, margin), with_manifolds = composite_manifolds(pair, margin, patches);
      ASSERT_EQ(with_manifolds.has_value(), alone.has_value()) << margin;
      EXPECT_EQ(patches.empty(), !alone) << margin;
      if (!alone) continue;
      EXPECT_EQ(numbers_of(*with_manifolds), numbers_of(*alone)) << margin;
    }
  }
}

TEST(Resting, HasTheSameBitsAtAnyMarginAndOnAnyCpu) {
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const RoughScene s(seed);
    const ShapePair<3> pair{&s.ground.data(), &s.pose, &s.prop.data(), &s.prop_pose, nullptr};
    const Separation<3> expected = composite_contact(pair, infinity).value();
    std::vector<double> first_points;
    for (const double margin : {expected.distance, 0.011, 0.05, 0.3}) {
      if (margin < expected.distance) continue;
      std::vector<Manifold<3>> patches;
      EXPECT_EQ(numbers_of(composite_contact(pair, margin).value()), numbers_of(expected)) << margin;
      EXPECT_EQ(numbers_of(composite_manifolds(pair, margin, patches).value()), numbers_of(expected)) << margin;
      EXPECT_FALSE(patches.empty());
    }
    for_each_simd_target([&] {
      std::vector<double> points;
      for (const Manifold<3>& patch : manifolds_of(s.ground, s.pose, s.prop, s.prop_pose, s.margin)) {
        for (const ManifoldPoint<3>& point : patch)
          points.insert(points.end(), {point.distance, point.point_a.x, 1.0 * point.feature_a, 1.0 * point.feature_b});
      }
      if (first_points.empty()) first_points = points;
      EXPECT_EQ(points, first_points);
    });
  }
}

}  // namespace
}  // namespace tamis::test
