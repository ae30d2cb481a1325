#include "tamis/motion/mover.hpp"

#include <gtest/gtest.h>

#include "support/refusal.hpp"
#include "tamis/core/math.hpp"
#include "tamis/core/random.hpp"
#include "tamis/filter/engines.hpp"
#include "tamis/motion/boom.hpp"

namespace tamis {
namespace {

constexpr double radius = 0.5;

/// A 3D world with a floor at y = 0, turned about Y as a whole so that no test passes by lying along an axis.
class Course {
 public:
  explicit Course(double angle = 0) : turn(Rotation3::degrees({0, 1, 0}, angle)) {
    box({-500, -1, -500}, {500, 0, 500});
  }

  Collider add(const Shape3& shape, const Pose3& pose = {}) {
    const Collider added = world.add(
        {.shape = shape, .position = turn * pose.position, .rotation = turn * pose.rotation, .is_static = true});
    world.update_queries();
    return added;
  }
  Collider box(const Vec3& lo, const Vec3& hi) { return add(Shape3::box((hi - lo) / 2), {(lo + hi) / 2}); }
  /// From x = 2 on, it rises at this angle to a height of 3.
  Collider ramp(double degrees) {
    const auto [sin, cos] = math::sin_cos_degrees(degrees);
    const double end = 2 + 3 * cos / sin;
    box({end, 0, -50}, {60, 3, 50});
    return add(Shape3::hull({{2, 0, -50}, {2, 0, 50}, {end, 0, -50}, {end, 0, 50}, {end, 3, -50}, {end, 3, 50}}));
  }

  /// The feet after some steps, in the course's own frame.
  Vec3 walk(const MoverDef<3>& def, const Vec3& feet, const Vec3& step, int steps = 1) {
    const Mover3 mover(def);
    const Vec3 lift{0, mover.def().height / 2, 0};
    Vec3 centre = turn * (feet + lift);
    for (int i = 0; i < steps; ++i) {
      last = mover.move(world, centre, turn * step);
      EXPECT_TRUE(last.converged);
      centre = last.position;
      EXPECT_GT(world.nearest(mover.shape(), {centre})->distance, -1e-6);
    }
    return inverse(turn) * centre - lift;
  }

  Rotation3 turn;
  World3 world;
  Move<3> last;
};

testing::AssertionResult is_at(const Vec3& found, const Vec3& wanted, double tolerance = 1e-6) {
  if (length(found - wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << found.x << ", " << found.y << ", " << found.z;
}

void add_wall(World2& world, const Vec2& from, const Vec2& to) {
  const Vec2 along = normalized(to - from);
  world.add({.shape = Shape2::box({length(to - from) / 2, 0.05}),
             .position = (from + to) / 2,
             .rotation = {along.x, along.y}});
  world.update_queries();
}

TEST(Mover, KeepsTheMotionAlongAWallAtAnySpeed) {
  for (const double angle : {0.0, 33.0}) {
    Course course(angle);
    const Collider wall = course.box({3, 0, -400}, {3.001, 4, 400});
    for (const double speed : {3.0, 1e3, 1e6}) {
      EXPECT_TRUE(is_at(course.walk({.height = 1.8}, {}, {speed, 0, 7}), {2.5, 0, 7})) << speed;
      EXPECT_EQ(course.last.blocker->collider, wall);
      EXPECT_EQ(course.last.ground->collider.index, 0U);
    }
  }
}

TEST(Mover, DoesNotCatchOnSeams) {
  for (const double angle : {0.0, 17.0, 45.0}) {
    Course course(angle);
    for (int i = 0; i < 40; ++i) {
      course.box({3, 0, i * 0.75}, {4, 4, (i + 1) * 0.75});
      course.box({-5, 0, i * 0.75}, {3, 1, (i + 1) * 0.75});
    }
    for (const double push : {0.0, 0.01, 5.0}) {
      EXPECT_TRUE(is_at(course.walk({}, {2.5, 1, 1}, {push, -0.1, 0.125}, 200), {2.5, 1, 26})) << angle << " " << push;
    }
    EXPECT_TRUE(is_at(course.walk({}, {2.5, 1, 1}, {9, 0, 25}), {2.5, 1, 26})) << angle;
  }
}

TEST(Mover, ComesToRestInEveryCorner) {
  const Mover2 mover;
  for (const double opening : {5.0, 30.0, 60.0, 90.0, 120.0, 170.0}) {
    const auto [sin, cos] = math::sin_cos_degrees(opening / 2);
    World2 world;
    add_wall(world, {}, Vec2{-cos, sin} * 100);
    add_wall(world, {}, Vec2{-cos, -sin} * 100);
    for (const double speed : {0.1, 40.0}) {
      Vec2 place{-20, 0.1};
      for (int step = 0; step < 400; ++step) place = mover.move(world, place, Vec2{1, 0.02} * speed).position;
      EXPECT_LT(length(place - Vec2{-(radius + 0.05) / sin, 0}), 1e-5) << opening << " " << speed;
      EXPECT_LT(length(mover.move(world, place, Vec2{1, 0.02} * speed).position - place), 1e-9) << opening;
    }
  }
}

TEST(Mover, PassesACorridorOfItsOwnWidthAndNoNarrower) {
  for (const double angle : {0.0, 29.0}) {
    for (const double width : {1.0, 0.999}) {
      Course course(angle);
      for (int i = 0; i < 4; ++i) {
        course.box({width / 2, 0, 5.0 * i}, {9, 2, 5.0 * i + 5});
        course.box({-9, 0, 5.0 * i}, {-width / 2, 2, 5.0 * i + 5});
      }
      for (const Vec3& step : {Vec3{0, 0, 0.25}, Vec3{-0.05, 0, 0.25}}) {
        const Vec3 end = course.walk({}, {0.3, 0, -1}, step, 60);
        EXPECT_TRUE(width == 1 ? end.z > 13 : end.z < 0) << angle << " " << width << " " << end.z;
      }
      if (width == 1) {
        EXPECT_TRUE(is_at(course.walk({}, {0, 0, 1}, {0.2, 0, 0.25}, 60), {0, 0, 16}));
      }
    }
  }
}

TEST(Mover, ClimbsStepsUpToItsStepHeight) {
  for (const double step_height : {0.3, 0.7}) {  // below and above the radius
    for (const int steps : {1, 8, 400}) {
      const MoverDef<3> def{.height = 1.8, .step_height = step_height};
      Course stairs(12), kerb(12);
      for (int i = 0; i < 3; ++i) stairs.box({2.0 + i, 0, -9}, {30, step_height * (i + 1), 9});
      EXPECT_TRUE(is_at(stairs.walk(def, {}, {8.0 / steps, 0, 0}, steps), {8, 3 * step_height, 0})) << steps;
      EXPECT_TRUE(is_at(stairs.walk(def, {8, 3 * step_height, 0}, {-8.0 / steps, 0, 0}, steps), {})) << steps;
      kerb.box({2, 0, -9}, {30, step_height + 0.01, 9});
      const Vec3 end = kerb.walk(def, {}, {8.0 / steps, 0, 2.0 / steps}, steps);
      EXPECT_TRUE(is_at(end, {1.5, 0, 2}, 0.05)) << steps;
    }
  }
}

TEST(Mover, WalksSlopesUpToItsLimitAndFollowsThemDown) {
  for (const int steps : {1, 100}) {
    for (const double slope : {10.0, 45.0, 46.0, 70.0}) {
      Course course(51);
      course.ramp(slope);
      const Vec3 end = course.walk({.step_height = 0.2}, {}, {30.0 / steps, 0, 5.0 / steps}, steps);
      const auto [sin, cos] = math::sin_cos_degrees(slope / 2);
      EXPECT_TRUE(is_at(end, slope <= 45 ? Vec3{30, 3, 5} : Vec3{2 - radius * sin / cos, 0, 5}))
          << slope << " " << steps;
      if (slope > 45) continue;
      EXPECT_TRUE(is_at(course.walk({}, end, {-30.0 / steps, 0, 0}, steps), {0, 0, 5})) << slope << " " << steps;
    }
  }
}

TEST(Mover, SlidesAlongAWallWhileOnASlope) {
  Course course(7);
  course.ramp(20);
  course.box({-9, 0, 1}, {60, 9, 2});
  EXPECT_TRUE(is_at(course.walk({}, {}, {0.2, 0, 0.1}, 100), {20, 3, 0.5}));
}

TEST(Mover, JumpsFallsAndStandsStillOnASlope) {
  Course course;
  course.ramp(30);
  course.box({-9, 2, -9}, {-1, 3, 9});
  EXPECT_TRUE(is_at(course.walk({}, {-5, 0, 0}, {0, 9, 0}), {-5, 1, 0}));
  EXPECT_FALSE(course.last.ground);
  const Vec3 landed = course.walk({}, {4, 9, 0}, {0, -1, 0}, 20);
  EXPECT_TRUE(is_at(landed, {4, 2 / std::sqrt(3.0) + radius * (2 / std::sqrt(3.0) - 1), 0}));
  EXPECT_TRUE(course.last.ground);
  // Off a cliff it stays in the air, unless the drop is within max_drop.
  EXPECT_GT(course.walk({}, {-5, 3, 0}, {-9, 0, 0}).y, 2);
  EXPECT_TRUE(is_at(course.walk({.max_drop = 3}, {-5, 3, 0}, {-9, 0, 0}), {-14, 0, 0}));
  // Too steep to stand on: it slides to the foot.
  EXPECT_NEAR(course.walk({.max_slope = 20}, {4, 9, 0}, {0, -1, 0}, 40).y, 0, 1e-6);
}

TEST(Mover, FollowsAMeshTerrain) {
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  for (std::uint32_t i = 0; i <= 20; ++i) {
    for (const double z : {-9.0, 9.0}) vertices.emplace_back(2.0 * i, i % 2 == 0 ? 1 : 2, z);
    if (i > 0) triangles.insert(triangles.end(), {{2 * i - 2, 2 * i - 1, 2 * i}, {2 * i, 2 * i - 1, 2 * i + 1}});
  }
  Course course(40);
  course.add(Shape3::mesh(vertices, triangles));
  for (const int steps : {1, 150}) {
    EXPECT_TRUE(is_at(course.walk({}, {2, 2, 0}, {36.0 / steps, 0, 3.0 / steps}, steps), {38, 2, 3})) << steps;
  }
}

TEST(Mover, ObeysFiltersAndLeavesWhatItStartsIn) {
  World2 world(Dialect::godot4);
  const Mover2 mover;
  const Collider self = world.add({.shape = mover.shape(), .filter = Godot4Filter{1, 2}});
  world.add({.shape = Shape2::box({0.5, 9}), .position = {2, 0}, .filter = Godot4Filter{4, 1}});
  world.add({.shape = Shape2::box({0.5, 9}), .position = {4, 0}, .filter = Godot4Filter{2, 1}, .sensor = true});
  world.add({.shape = Shape2::box({0.5, 9}), .position = {6, 0}, .filter = Godot4Filter{2, 0}, .user_data = 7});
  world.update_queries();
  const Move<2> move = mover.move(world, {}, {9, 1}, {.as = self});
  EXPECT_LT(length(move.position - Vec2{5, 1}), 1e-9);
  EXPECT_EQ(move.blocker->user_data, 7U);
  EXPECT_LT(length(mover.move(world, {6.2, 0}, {}, {.as = self}).position - Vec2{7, 0}), 1e-9);

  EXPECT_TRUE(test::refuses([] { Mover2({.radius = 0}); }, {"radius"}));
  EXPECT_TRUE(test::refuses([] { Mover3({.max_slope = 90}); }, {"max_slope"}));
  EXPECT_TRUE(test::refuses([&] { mover.move(world, {}, {infinity, 0}); }, {"finite"}));
}

TEST(Mover, NeverEntersClutterNorLeavesItsRoom) {
  Random random(5);
  Course course;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-10.0, 10.0}) {
      Vec3 half = Vec3::all(11), centre;
      half[axis] = 0.001;
      centre[axis] = side;
      course.add(Shape3::box(half), {centre});
    }
  }
  for (int i = 0; i < 40; ++i) {
    const Vec3 a = random.point<3>(-1.5, 1.5), b = random.point<3>(-1.5, 1.5), c = random.point<3>(-1.5, 1.5);
    const std::array shapes{Shape3::box(abs(a)), Shape3::hull({a, b, c, {}}), Shape3::capsule(a, b, 0.4),
                            Shape3::cylinder(a, b, 0.7), Shape3::mesh({a, b, c}, {{0, 1, 2}})};
    const Vec3 at = random.point<3>(-9, 9);
    course.add(shapes[i % shapes.size()], {{at.x, std::abs(at.y) / 3, at.z}, random.rotation<3>()});
  }
  for (const MoverDef<3>& def : {MoverDef<3>{.height = 1.6, .step_height = 0.4}, MoverDef<3>{.up = {}}}) {
    const Mover3 mover(def);
    Vec3 place{0, 8, 0};
    int unfinished = 0;
    for (int step = 0; step < 4000; ++step) {
      const Vec3 wish = random.direction<3>() - Vec3{0, 0.5, 0};
      const Move<3> move = mover.move(course.world, place, wish * math::exp(random.uniform(-3, 5)));
      place = move.position;
      unfinished += move.converged ? 0 : 1;
      ASSERT_LT(max_component(abs(place)), 9.5) << step;
      ASSERT_GT(course.world.nearest(mover.shape(), {place})->distance, -1e-6) << step;
    }
    EXPECT_LT(unfinished, 20);
  }
}

TEST(Boom, StopsClearOfTheSurfaceOnItsLine) {
  Course course;
  const Collider wall = course.box({-50, 0, 10}, {50, 50, 11});
  const Vec3 target{0, 1, 0}, arm{0, 15, 30};
  for (const double ball : {0.0, 0.8, 2.0}) {  // the last starts in the floor
    const CameraPlace<3> place = Boom3(ball, 0.5).place(course.world, target, target + arm);
    EXPECT_TRUE(is_at(place.position, target + arm * ((9.5 - ball) / 30))) << ball;
    EXPECT_EQ(place.blocked_by, wall);
  }
  const CameraPlace<3> free = Boom3(0.8, 0.5).place(course.world, target, {0, 9, -30});
  EXPECT_TRUE(is_at(free.position, {0, 9, -30}, 0));
  EXPECT_FALSE(free.blocked_by);
  EXPECT_TRUE(is_at(Boom3(0.2, 5).place(course.world, {0, 1, 9}, {0, 9, 30}).position, {0, 1, 9}, 0));
  EXPECT_TRUE(test::refuses([] { Boom2(-1); }, {"radius"}));
}

}  // namespace
}  // namespace tamis
