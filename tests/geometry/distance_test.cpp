#include "tamis/geometry/distance.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "geometry/reference.hpp"
#include "support/refusal.hpp"

namespace tamis::test {
namespace {

/// In both orders. A zero normal is not checked.
template <int D>
void expect_separation(const char* name, const Shape<D>& a, const Pose<D>& pose_a, const Shape<D>& b,
                       const Pose<D>& pose_b, double expected, const Vec<D>& normal = {}) {
  SCOPED_TRACE(name);
  for (const double sign : {1, -1}) {
    const Separation<D> found = sign > 0 ? distance(a, pose_a, b, pose_b) : distance(b, pose_b, a, pose_a);
    EXPECT_NEAR(found.distance, expected, 1e-9);
    EXPECT_EQ(found.distance <= 0, expected <= 0);
    EXPECT_TRUE(found.converged);
    EXPECT_LT(length(found.point_b - found.point_a - found.normal * found.distance), 1e-9);
    EXPECT_TRUE(normal == Vec<D>{} || length(found.normal - normal * sign) < 1e-9);
  }
}

// Each input is named by the GitHub issue or the regression test that it comes from.
TEST(Distance, InputsThatBrokeOtherLibraries) {
  expect_separation("flexible-collision-library/fcl#508", Shape3::box({0.5, 0.5, 0.5}), {{0, 4, 0}},
                    Shape3::box({0.5, 0.5, 0.5}), {}, 3, {0, -1, 0});
  expect_separation("dimforge/parry#431", Shape2::box({1, 1}), {}, Shape2::box({1, 2}), {{-5.573167, 0}}, 3.573167,
                    {-1, 0});
  expect_separation("danfis/libccd#25", Shape3::box({1, 1, 1}), {}, Shape3::box({1, 1, 1}), {{0, 0, 1.9}}, -0.1,
                    {0, 0, 1});
  expect_separation("dimforge/parry#315", Shape3::box({0.5, 0.5, 0.5}), {{0.5, 0.5, 0.5}}, Shape3::box({0.5, 0.5, 0.5}),
                    {{1.5, 0.5, 0.5}}, 0, {1, 0, 0});
  expect_separation("coal-library/coal#144", Shape3::box({1, 1, 1}), {}, Shape3::box({1, 1, 1}), {{1.9999, 0, 0}},
                    -0.0001, {1, 0, 0});
  expect_separation("mikedh/trimesh#1860", Shape3::box({0.5, 0.5, 0.5}), {{0.5, 0.5, 0.5}},
                    Shape3::box({0.5, 0.5, 0.5}), {{0.5, 1.5, 0.5}}, 0, {0, 1, 0});
  expect_separation("flexible-collision-library/fcl, test_fcl_signed_distance.cpp", Shape3::box({0.307, 1.5, 0.185}),
                    {{-0.675, 0, 0.9115}}, Shape3::box({0.247, 0.276, 0.005}), {{-0.692, 0, 0.935}}, -0.1665,
                    {0, 0, 1});
  expect_separation("flexible-collision-library/fcl#293", Shape3::box({1.375, 3, 0.025}), {{1.625, 0, 0.5}},
                    Shape3::box({0.212, 0.075, 0.0843}),
                    {{0.192074, -0.27787, 0.273546}, {0.340674, 0.155066, 0.638138, 0.672811}}, 0.053516162824549275,
                    {-0.579591094057, 0, -0.814907457133});
  expect_separation("jsk-ros-pkg/jsk_roseus#616", Shape3::box({5, 5, 5}), {}, Shape3::box({5, 5, 5}), {{100000, 0, 0}},
                    99990, {1, 0, 0});
  expect_separation("flexible-collision-library/fcl#275", Shape3::sphere(20), {}, Shape3::sphere(10), {{0, 40, 0}}, 10,
                    {0, 1, 0});
  expect_separation("flexible-collision-library/fcl#127", Shape3::sphere(1), {}, Shape3::box({5, 1, 5}), {{0, 5, 3}}, 3,
                    {0, 1, 0});
  expect_separation("coal-library/coal#307", Shape3::sphere(0.5), {{0, 0, 0.5}}, Shape3::box({0.5, 0.5, 0.5}), {}, -0.5,
                    {0, 0, -1});
  expect_separation("flexible-collision-library/fcl, test_fcl_signed_distance.cpp",
                    Shape3::cylinder({0.6, 0, 0}, {0.6, 0, 0.65}, 0.03), {}, Shape3::sphere(0.055),
                    {{0.5419794018, -0.0621175025, 0.6016236576}}, -1.5333941272638526e-07);
  expect_separation("flexible-collision-library/fcl, test_fcl_capsule_box_1.cpp",
                    Shape3::capsule({3, 0, -2}, {3, 0, 2}, 2), {}, Shape3::box({0.5, 1, 2}), {}, 0.5, {-1, 0, 0});
  expect_separation("dimforge/parry#378", Shape2::capsule({0, -0.25}, {0, 0.25}, 0.5), {}, Shape2::box({4, 0.5}),
                    {{-2.0373735, -1.25}}, 0, {0, -1});
  expect_separation("jrouwe/JoltPhysics, CollideShapeTests.cpp", Shape3::capsule({0, -0.5, 0}, {0, 0.5, 0}, 0.37), {},
                    Shape3::hull({{-0.479988575, -1.36185002, 0.26996696},
                                  {-0.104996204, 0.38815248, 0.269967079},
                                  {-0.104996204, -1.36185002, 0.26996696}}),
                    {}, -0.08033399579987097);
  expect_separation("jrouwe/JoltPhysics, CollideShapeTests.cpp", Shape3::box({10, 10, 10}), {}, Shape3::sphere(1),
                    {{10000, 0, 0}}, 9989, {1, 0, 0});
  expect_separation("godotengine/godot#55617", Shape3::capsule({1, -2, 0}, {1, 2, 0}, 0), {},
                    Shape3::capsule({-1, 2, 0}, {-1, -2, 0}, 0), {}, 2, {-1, 0, 0});
  expect_separation("godotengine/godot#55384", Shape3::capsule({1, -2, 0}, {1, 2, 0}, 1.25), {},
                    Shape3::capsule({-1, 2, 0}, {-1, -2, 0}, 1.25), {}, -0.5, {-1, 0, 0});
  expect_separation("godotengine/godot#55384", Shape3::capsule({0, 0, 0}, {1, 0, 0}, 0), {},
                    Shape3::capsule({4, 4, 0}, {9, 4, 0}, 0), {}, 5, {0.6, 0.8, 0});
  expect_separation("godotengine/godot#55384", Shape3::capsule({1, 1, 0}, {1, 1, 0}, 0.25), {},
                    Shape3::capsule({0, 0, 0}, {2, 0, 0}, 0.25), {}, 0.5, {0, -1, 0});
  expect_separation("dimforge/parry#75", Shape3::sphere(0), {{22.01, 3.7, -0.291}},
                    Shape3::hull({{21.94, 3.7, 0}, {22.255, 3.7, -0.315}, {22.255, 3.5, -0.315}}), {},
                    0.156270598642227, {0.707106781187, 0, 0.707106781187});
}

TEST(Distance, RoundSolidsOnACommonAxis) {
  const Shape3 can = Shape3::cylinder({0, -2, 0}, {0, 2, 0}, 1);
  const Shape3 cone = Shape3::cone({0, 0, 0}, {0, 4, 0}, 3);
  expect_separation("twins", can, {}, can, {}, -2);
  expect_separation("stacked", can, {}, can, {{0, 4, 0}}, 0, {0, 1, 0});
  expect_separation("side by side", can, {}, can, {{0, 1, 2}}, 0, {0, 0, 1});
  expect_separation("ball inside", can, {}, Shape3::sphere(0.5), {}, -1.5);
  expect_separation("the ball that a cone holds", cone, {}, Shape3(), {{0, 1.5, 0}}, -1.5);
  expect_separation("apex on a cap", cone, {}, can, {{0, 6, 0}}, 0, {0, 1, 0});
  expect_separation("apex in a cap", cone, {}, can, {{0, 5.5, 0}}, -0.5, {0, 1, 0});
  expect_separation("crossed", can, {}, can, {{0, 0, 1.5}, Rotation3::degrees({0, 0, 1}, 90)}, -0.5, {0, 0, 1});
  expect_separation("lying on a box", Shape3::box({5, 5, 5}), {}, can, {{6, 1, 2}}, 0, {1, 0, 0});
  for (const double degrees : {1e-9, 1e-6, 1e-3, 0.1}) {
    const Separation<3> tilted = distance(can, {}, can, {{}, Rotation3::degrees({1, 0, 2}, degrees)});
    EXPECT_NEAR(tilted.distance, -2, 1e-6);
    EXPECT_TRUE(tilted.converged);
  }
}

TEST(Distance, Halfspaces) {
  const Shape3 ground = Shape3::halfspace({0, 3, 0});
  const Rotation3 over = Rotation3::degrees({1, 0, 0}, 180);
  expect_separation("opposed", ground, {}, ground, {{7, 2, 1}, over}, 2, {0, 1, 0});
  expect_separation("opposed and overlapping", ground, {}, ground, {{7, -2, 1}, over}, -2, {0, 1, 0});
  const Separation<3> crossing = distance(ground, {}, Shape3::halfspace({1, 0, 0}), {{0, 9, 0}});
  EXPECT_EQ(crossing.distance, -infinity);
  EXPECT_TRUE(is_finite(crossing.point_a) && is_finite(crossing.point_b));
  EXPECT_TRUE(overlaps(ground, {}, ground, {{0, 9, 0}}));
}

TEST(Distance, ASmallGapIsStillAGap) {
  const Shape3 cube = Shape3::box({1, 1, 1});
  const Shape3 pyramid = Shape3::hull({{1, -1, 1}, {1, -1, -1}, {-1, -1, 1}, {-1, -1, -1}, {0, 1, 0}});
  for (const Shape3& shape : {cube, pyramid, Shape3::sphere(1), Shape3::cylinder({0, -1, 0}, {0, 1, 0}, 1)}) {
    EXPECT_FALSE(overlaps(cube, {}, shape, {{0.1, 2 + 1e-12, 0}}));
    EXPECT_TRUE(overlaps(cube, {}, shape, {{0.1, 2, 0}}));
  }
  const Shape2 tile = Shape2::box({0.05, 0.05});
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(distance(tile, {{0.1 * i, 0}}, tile, {{0.1 * (i + 1), 0}}).distance, 0) << i;
}

TEST(Distance, ShapesFarFromTheirOwnOrigin) {
  const Vec3 far{1e9, -2e9, 3e9};
  const Shape3 pyramid = Shape3::hull({far, far + Vec3{1, 0, 0}, far + Vec3{0, 1, 0}, far + Vec3{0, 0, 1}});
  EXPECT_NEAR(distance(pyramid, {}, far + Vec3{1, 1, 1}).distance, 2 / std::sqrt(3.0), 1e-9);
  EXPECT_NEAR(distance(pyramid, {}, Shape3::capsule(far, far + Vec3{0, 1, 0}, 0.25), {{0.125, 0, 0}}).distance, -0.25,
              1e-9);
}

TEST(Distance, LargeHullsAreExactEvenWhenConcentric) {
  Random random = seeded(2);
  std::vector<Vec3> points(1500);
  for (Vec3& point : points) point = random.direction<3>();
  const Specimen<3> ball({.type = ShapeType::hull, .points = points});
  for (int i = 0; i < 40; ++i) {
    const Vec3 point = random.direction<3>() * (0.024 * i);
    double expected = -infinity;
    const std::span<const Vec3> corners = ball.shape.points();
    for (const Triangle& t : ball.shape.triangles()) {
      const Vec3 normal = normalized(cross(corners[t[1]] - corners[t[0]], corners[t[2]] - corners[t[0]]));
      expected = std::max(expected, dot(normal, point - corners[t[0]]));
    }
    EXPECT_NEAR(distance(ball.shape, {}, point).distance, expected, 1e-11);
  }
  const Separation<3> twins = distance(ball.shape, {}, ball.shape, {{}, random.rotation<3>()});
  EXPECT_TRUE(twins.converged);
  EXPECT_NEAR(twins.distance, -1.98, 0.02);
}

TEST(Distance, Points) {
  const Shape2 crate = Shape2::box({2, 1});
  const Pose2 pose{{10, 0}, Rotation2::degrees(90)};
  const Separation<2> inside = distance(crate, pose, {10.75, 0.5});
  EXPECT_EQ(inside.distance, -0.25);
  EXPECT_EQ(inside.normal, Vec2(1, 0));
  EXPECT_EQ(inside.point_a, Vec2(11, 0.5));
  EXPECT_EQ(distance(crate, pose, {14, 6}).distance, 5);
  EXPECT_TRUE(contains(crate, pose, {11, 2}));
  EXPECT_FALSE(contains(crate, pose, {11.001, 2}));
}

TEST(Distance, ScalesRotationsAndRefusesBadArguments) {
  const Shape3 rod = Shape3::box({2, 0.5, 0.5});
  EXPECT_NEAR(distance(rod, {{}, {0, 0, 5, 5}}, {0, 3, 0}).distance, 1, 1e-14);
  const double nan = std::nan("");
  EXPECT_TRUE(refuses([&] { distance(rod, {{nan, 0, 0}}, rod, {}); }, {"position", "NaN"}));
  EXPECT_TRUE(refuses([&] { overlaps(rod, {}, rod, {{}, {0, 0, 0, 0}}); }, {"rotation"}));
  EXPECT_TRUE(refuses([&] { contact(rod, {}, rod, {}, nan); }, {"margin"}));
}

}  // namespace
}  // namespace tamis::test
