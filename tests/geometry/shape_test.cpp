#include "tamis/geometry/shape.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "geometry/reference.hpp"
#include "support/refusal.hpp"
#include "tamis/core/math.hpp"
#include "tamis/geometry/distance.hpp"

namespace tamis::test {
namespace {

double volume(const Shape3& hull) {
  const std::span<const Vec3> p = hull.points();
  double sum = 0;
  for (const Triangle& t : hull.triangles()) sum += dot(p[t[0]] - p[0], cross(p[t[1]] - p[0], p[t[2]] - p[0]));
  return sum / 6;
}

TEST(Shape, GivesBackWhatItWasMadeFrom) {
  const Shape3 cone = Shape3::cone({1, 2, 3}, {4, 5, 6}, 0.5);
  EXPECT_EQ(cone.type(), ShapeType::cone);
  EXPECT_EQ(cone.from(), Vec3(1, 2, 3));
  EXPECT_EQ(cone.to(), Vec3(4, 5, 6));
  EXPECT_EQ(cone.radius(), 0.5);
  EXPECT_TRUE(cone.points().empty() && cone.children().empty() && cone.half_extents() == Vec3{});
  EXPECT_EQ(Shape2::box({1, 2}).half_extents(), Vec2(1, 2));
  EXPECT_EQ(Shape2::halfspace({0, 1e-300}).normal(), Vec2(0, 1));
  const Vec3 unit = Shape3::halfspace({1, 2, 3}).normal();
  EXPECT_EQ(Shape3::halfspace(unit).normal(), unit);
  EXPECT_EQ(Shape3().type(), ShapeType::sphere);
  EXPECT_EQ(Shape3().bounds(), Aabb3::around({}, {}));
  EXPECT_EQ(&Shape3(cone).data(), &cone.data());
}

TEST(Shape, RefusesBadArgumentsAndCanBeAskedFirst) {
  const double nan = std::nan("");
  EXPECT_TRUE(refuses([] { Shape3::sphere(-1); }, {"radius", "negative", "-1"}));
  EXPECT_TRUE(refuses([&] { Shape2::circle(nan); }, {"radius", "finite"}));
  EXPECT_TRUE(refuses([] { Shape3::box({1, 1e31, 1}); }, {"half_extents", "1e30"}));
  EXPECT_TRUE(refuses([] { Shape2::capsule({}, {infinity, 0}, 1); }, {"to", "finite"}));
  EXPECT_TRUE(refuses([] { Shape3::cylinder({1, 1, 1}, {1, 1, 1}, 1); }, {"cylinder", "axis"}));
  EXPECT_TRUE(refuses([] { Shape3::hull({}); }, {"points"}));
  EXPECT_TRUE(refuses([&] { Shape2::polygon({{0, 0}, {nan, 0}}); }, {"points[1]", "NaN"}));
  EXPECT_TRUE(refuses([] { Shape3::halfspace({}); }, {"normal", "zero"}));
  EXPECT_EQ(check(ShapeDef<2>{.type = ShapeType::cone}), "there is no cone in 2D");
  EXPECT_FALSE(check(ShapeDef<3>{.type = ShapeType::box, .radius = -1}));
}

TEST(Shape, AHalfspaceIsBoundedOnlyWhereItFacesAlongAnAxis) {
  const Aabb2 ground = Shape2::halfspace({1, 0}).bounds({{5, 3}, Rotation2::degrees(90)});
  EXPECT_NEAR(ground.hi.y, 3, 1e-14);
  EXPECT_EQ(ground.lo, Vec2::all(-infinity));
  EXPECT_EQ(ground.hi.x, infinity);
  EXPECT_EQ(Shape3::halfspace({1e-9, 1, 0}).bounds(), Aabb3::everything());
}

TEST(Hull, KeepsOnlyTheCornersOfGrids) {
  Random random = seeded(3);
  for (int round = 0; round < 60; ++round) {
    const int rank = round % 4;
    const Pose3 pose = round < 4 ? Pose3{} : Pose3{random.point<3>(-3, 3), random.rotation<3>()};
    std::vector<Vec3> grid;
    for (int i = 0; i < 27; ++i) {
      const int x = rank > 0 ? i % 3 : 0, y = rank > 1 ? i / 3 % 3 : 0, z = rank > 2 ? i / 9 : 0;
      grid.push_back(pose * Vec3(x, y, z));
    }
    const Shape3 hull = Shape3::hull(grid);
    EXPECT_EQ(hull.points().size(), 1U << rank);
    EXPECT_EQ(hull.triangles().size(), rank == 3 ? 12U : rank == 2 ? 4U : 0U);
    EXPECT_NEAR(volume(hull), rank == 3 ? 8 : 0, 1e-12);
    const std::vector<Vec3> corners(hull.points().begin(), hull.points().end());
    EXPECT_TRUE(std::ranges::equal(Shape3::hull(corners).points(), corners));
  }
}

TEST(Hull, PolygonsRunCounterClockwiseFromTheFirstCornerGiven) {
  const Shape2 square = Shape2::polygon({{1, 1}, {2, 2}, {0, 0}, {1, 0}, {0, 2}, {2, 0}, {0, 0}});
  EXPECT_TRUE(std::ranges::equal(square.points(), std::vector<Vec2>{{2, 2}, {0, 2}, {0, 0}, {2, 0}}));
  EXPECT_EQ(Shape2::polygon({{1, 1}, {3, 3}, {2, 2}}).points().size(), 2U);
}

TEST(Hull, HoldsEveryPointOfNeedlesWafersAndNoisyFaces) {
  Random random = seeded(4);
  const auto power = [&] { return math::exp(-2.3 * random.below(17)); };
  for (int round = 0; round < 300; ++round) {
    const double width = random.chance(0.5) ? 1 : power(), thickness = random.chance(0.5) ? 1 : power();
    const double noise = power();
    const Pose3 pose{random.point<3>(-1, 1), random.rotation<3>()};
    std::vector<Vec3> points(4 + random.below(200));
    for (Vec3& point : points) {
      point = round % 2 == 0 ? random.direction<3>() : random.point<3>(-2, 2);
      point = max(min(point, Vec3::all(0.8)), Vec3::all(-0.8)) + random.point<3>(-noise, noise);
      point = pose * Vec3{point.x, point.y * width, point.z * thickness};
    }
    const Specimen<3> hull({.type = ShapeType::hull, .points = points});
    const Aabb3 box = hull.shape.bounds({{}, pose.rotation});
    for (const Vec3& corner : hull.shape.points())
      ASSERT_TRUE(contains(box, {pose.rotation * corner, pose.rotation * corner}));
    for (int i = 0; i < 12; ++i) {
      const Vec3 axis = pose.rotation * Vec3(i % 3 == 0, i % 3 == 1, i % 3 == 2);
      const Specimen<3> wall(
          {.type = ShapeType::halfspace, .normal = i < 6 ? axis * (i < 3 ? 1 : -1) : random.direction<3>()});
      ASSERT_NEAR(distance(wall.shape, {}, hull.shape, {}).distance, gap_along(wall, hull, wall.shape.normal()), 1e-9)
          << round;
      ASSERT_LT(distance(hull.shape, {}, points[i % points.size()]).distance, 1e-9) << round;
    }
  }
}

}  // namespace
}  // namespace tamis::test
