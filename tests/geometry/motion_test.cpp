#include <gtest/gtest.h>

#include <cmath>

#include "support/refusal.hpp"
#include "tamis/core/math.hpp"
#include "tamis/core/random.hpp"
#include "tamis/geometry/impact.hpp"
#include "tamis/geometry/sweep.hpp"

namespace tamis::test {
namespace {

TEST(Sweep, InputsThatBrokeOtherLibraries) {
  // dimforge/ncollide#4
  const auto hit = sweep(Shape2::circle(15), {{784.470154, -88.887802}}, {0.630261, -0.776384}, infinity,
                         Shape2::box({2.5, 450}), {{802.5, 0}});
  EXPECT_NEAR(hit.value().t, 0.8406771163057845, 1e-11);
  // jrouwe/JoltPhysics, CastShapeTests.cpp
  const Shape3 sliver = Shape3::hull({{14.5536213, 10.5973721, -0.0060005188},
                                      {14.5536213, 10.5969315, -3.18638134},
                                      {14.5536213, 10.5969315, -5.18637228}});
  EXPECT_FALSE(sweep(Shape3::sphere(0.2), {{14.831459, 8.1905508, -4.30825043}},
                     {-0.0988006592, 5.96046448e-08, 0.000732421875}, 1, sliver, {}));
}

TEST(Sweep, TouchingHitsOnlyWhenMovingIn) {
  const Shape3 wall = Shape3::box({5, 5, 1});
  const Shape3 movers[] = {Shape3::sphere(1),
                           Shape3::capsule({0, -1, 0}, {0, 1, 0}, 1),
                           Shape3::box({1, 1, 1}),
                           Shape3::cylinder({0, -1, 0}, {0, 1, 0}, 1),
                           Shape3::cone({0, 0, -1}, {0, 0, 1}, 1),
                           Shape3::hull({{1, 0, -1}, {-1, 0, -1}, {0, 1, -1}, {0, 0, 1}})};
  Random random(5);
  for (int round = 0; round < 50; ++round) {
    const Pose3 frame = round == 0 ? Pose3{} : Pose3{random.point<3>(-100, 100), random.rotation<3>()};
    for (const Shape3& mover : movers) {
      SCOPED_TRACE(testing::Message() << round << ", type " << static_cast<int>(mover.type()));
      const auto from = [&](const Vec3& start, const Vec3& direction, double max_t = infinity) {
        return sweep(mover, frame * Pose3{start}, frame.rotation * direction, max_t, wall, frame);
      };
      EXPECT_FALSE(from({0, 0, 2}, {1, 0, 0}));
      EXPECT_FALSE(from({0, 0, 2}, {0, 0, 1}));
      EXPECT_FALSE(from({0, 0, 2}, {}));
      EXPECT_FALSE(from({-9, 0, 2}, {1, 0, 0})) << "onto the wall from one in line with it";
      EXPECT_FALSE(from({0, 0, 4}, {0, 0, -1}, 1.999));
      EXPECT_NEAR(from({0, 0, 4}, {0, 0, -1}, 2).value().t, 2, 1e-12);
      EXPECT_TRUE(from({-9, 0, 1.9999}, {1, 0, 0}));

      const SweepHit<3> pressing = from({0, 0, 2}, {1, 0, -1e-3}).value();
      EXPECT_EQ(pressing.t + pressing.depth, 0);
      EXPECT_LT(length(pressing.normal - frame.rotation * Vec3{0, 0, 1}), 1e-9);
      const SweepHit<3> stuck = from({0, 0, 1.75}, {0, 0, 1}).value();
      EXPECT_EQ(stuck.t, 0);
      EXPECT_NEAR(stuck.depth, 0.25, 1e-9);
    }
  }
}

/// Sweeps from `start` toward a target at the origin, as given and in turned frames. `t` is infinite for a miss.
template <int D>
void expect_sweep(const Shape<D>& mover, const Vec<D>& start, const Vec<D>& direction, const Shape<D>& target,
                  double t) {
  Random random(11);
  for (int round = 0; round < 100; ++round) {
    const Pose<D> frame = round == 0 ? Pose<D>{} : Pose<D>{random.point<D>(-100, 100), random.rotation<D>()};
    const auto hit = sweep(mover, frame * Pose<D>{start}, frame.rotation * direction, infinity, target, frame);
    SCOPED_TRACE(testing::Message() << "round " << round << ", types " << static_cast<int>(mover.type()) << " and "
                                    << static_cast<int>(target.type()) << " in " << D << "D");
    ASSERT_EQ(hit.has_value(), t < infinity);
    if (!hit) continue;
    ASSERT_NEAR(hit->t, t, 1e-9);
    ASSERT_LT(dot(hit->normal, frame.rotation * direction), -0.1);
  }
}

TEST(Sweep, ThinShapesHitEdgeOn) {
  const Shape2 stick = Shape2::capsule({0, -1}, {0, 1}, 0);
  expect_sweep<2>(stick, {0, 5}, {0, -1}, stick, 3);
  expect_sweep<2>(Shape2(), {0, 5}, {0, -1}, stick, 4);
  expect_sweep<2>(stick, {1e-6, 5}, {0, -1}, stick, infinity);
  expect_sweep<2>(stick, {0, 5}, {0, -1}, Shape2::chain({{-2, 0}, {0, 0}, {2, 0}}, false), 4);
  expect_sweep<2>(stick, {1, 5}, {0, -1}, Shape2::box({1, 1}), infinity);

  const Shape3 needle = Shape3::capsule({0, 0, -1}, {0, 0, 1}, 0);
  const Shape3 blade = Shape3::hull({{-1, -1, -1}, {1, 1, -1}, {1, 1, 1}, {-1, -1, 1}});
  const Shape3 ground = Shape3::mesh({{-5, -5, 0}, {5, -5, 0}, {5, 5, 0}, {-5, 5, 0}}, {{0, 1, 2}, {0, 2, 3}});
  for (const Shape3& mover : {needle, blade}) {
    for (const Shape3& target : {needle, blade}) expect_sweep<3>(mover, {0, 0, 5}, {0, 0, -1}, target, 3);
    expect_sweep<3>(mover, {0, 0, 5}, {0, 0, -1}, ground, 4);
    expect_sweep<3>(mover, {-3, 0, 1}, {1, 0, 0}, ground, infinity);
  }
  expect_sweep<3>(Shape3(), {-3, 0, 0}, {1, 0, 0}, ground, infinity);
}

TEST(Sweep, SlidesOverTheEdgesOfAClosedSurface) {
  const Shape2 square = Shape2::chain({{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, true);
  for (const Shape2& mover : {square, Shape2::polygon({{0, -1}, {0.5, 1}, {-0.5, 1}})}) {
    expect_sweep<2>(mover, {-5, 2}, {1, 0}, square, infinity);
    expect_sweep<2>(mover, {0, 5}, {0, -1}, square, 3);
  }

  const Shape3 cube =
      Shape3::mesh({{-1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {-1, 1, 1}, {1, -1, -1}, {1, -1, 1}, {1, 1, -1}, {1, 1, 1}},
                   {{0, 1, 3},
                    {0, 3, 2},
                    {4, 6, 7},
                    {4, 7, 5},
                    {0, 4, 5},
                    {0, 5, 1},
                    {2, 3, 7},
                    {2, 7, 6},
                    {0, 2, 6},
                    {0, 6, 4},
                    {1, 5, 7},
                    {1, 7, 3}});
  for (const Shape3& mover : {cube, Shape3::cone({0, 0, 1}, {0, 0, -1}, 0.5)}) {
    expect_sweep<3>(mover, {-5, 0, 2}, {1, 0, 0}, cube, infinity);
    expect_sweep<3>(mover, {0, 0.3, 2}, {1, 0, 0}, cube, infinity);
    expect_sweep<3>(mover, {0, 0, 5}, {0, 0, -1}, cube, 3);
  }
  expect_sweep<3>(cube, {5, 5, 5}, {-1, -1, -1}, cube, 3);
  expect_sweep<3>(cube, {5, 5, 0}, {-1, -1, 0}, cube, 3);
  expect_sweep<3>(cube, {-5, 0, 1.9999}, {1, 0, 0}, cube, 3);
}

TEST(Sweep, NothingIsTooThinToHit) {
  const Shape3 sheet = Shape3::hull({{0, -1, -1}, {0, 1, -1}, {0, 0, 1}});
  const Shape3 wire = Shape3::capsule({0, -1, 0}, {0, 1, 0}, 0);
  Random random(6);
  for (int round = 0; round < 200; ++round) {
    const Pose3 frame = round == 0 ? Pose3{} : Pose3{random.point<3>(-100, 100), random.rotation<3>()};
    const Vec3 direction = frame.rotation * Vec3{1e6, 0, 0};
    for (const Shape3& mover : {Shape3(), wire, sheet}) {
      const SweepHit<3> hit = sweep(mover, frame * Pose3{{-3, 0.1, 0}}, direction, 1, sheet, frame).value();
      EXPECT_NEAR(hit.t, 3e-6, 1e-17);
      EXPECT_NEAR(dot(hit.normal, direction), -1e6, 1e-3);
    }
    EXPECT_TRUE(sweep(wire, frame * Pose3{{-3, 0, 0}, Rotation3::degrees({1, 0, 0}, 50)}, direction, 1, wire, frame));
  }
  EXPECT_EQ(sweep(Shape2(), {{0, 2}}, {0, -4}, 1, Shape2::capsule({-1, 0}, {1, 0}, 0), {}).value().t, 0.5);
}

TEST(Impact, BothMayMove) {
  const Shape3 ball = Shape3::sphere(0.5);
  const Impact<3> impact = time_of_impact(ball, {{{-5, 0, 0}}, {12, 0, 0}}, ball, {{{5, 0, 0}}, {-6, 0, 0}}).value();
  EXPECT_NEAR(impact.t, 0.5, 1e-14);
  EXPECT_LT(length(impact.point - Vec3{1.5, 0, 0}), 1e-11);
  EXPECT_EQ(impact.normal, Vec3(1, 0, 0));
  EXPECT_FALSE(time_of_impact(ball, {{{-5, 0, 0}}, {12, 0, 0}}, ball, {{{5, 0, 0}}, {12, 0, 0}}));
}

TEST(Impact, AFastBladeFindsWhatIsInItsArc) {
  const Shape2 blade = Shape2::capsule({}, {2, 0}, 0);
  const Movement2 spin{.turn = 100 * math::pi};
  EXPECT_NEAR(time_of_impact(blade, spin, Shape2::circle(0.5), {{{0, 1}}}).value().t * spin.turn, math::pi / 3, 1e-9);
  EXPECT_NEAR(time_of_impact(blade, spin, Shape2(), {{{0, -1}}}).value().t * spin.turn, 1.5 * math::pi, 1e-8);
  EXPECT_FALSE(time_of_impact(blade, spin, Shape2::circle(0.5), {{{0, 2.501}}}));

  const Shape3 wire = Shape3::capsule({}, {2, 0, 0}, 0);
  const Movement3 swing = Movement3::between({}, {{}, Rotation3::degrees({0, 0, 1}, 120)});
  const Impact<3> crossing = time_of_impact(wire, swing, Shape3::capsule({0, 1, -1}, {0, 1, 1}, 0), {}).value();
  EXPECT_NEAR(crossing.t, 0.75, 1e-8);
  EXPECT_LT(length(crossing.normal - Vec3{-1, 0, 0}), 1e-3);
  EXPECT_NEAR(time_of_impact(Shape3::halfspace({0, 1, 0}), swing, Shape3::sphere(1), {{{0, 2, 0}}}).value().t, 0.5,
              1e-9);
}

TEST(Impact, RollingSpinningAndSwingingOnASurfaceIsNone) {
  const Shape3 floor = Shape3::box({20, 1, 20});
  const Movement3 still{{{0, -1, 0}}};
  const Pose3 resting{{0, 1, 0}};
  const Shape3 crate = Shape3::box({1, 1, 1});
  EXPECT_FALSE(time_of_impact(Shape3::sphere(1), {resting, {5, 0, 0}, {0, 0, -5}}, floor, still));
  EXPECT_FALSE(
      time_of_impact(Shape3::cylinder({0, 0, -1}, {0, 0, 1}, 1), {resting, {5, 0, 0}, {0, 0, -5}}, floor, still));
  EXPECT_FALSE(time_of_impact(crate, {resting, {5, 0, 0}, {0, 9, 0}}, floor, still));
  const Shape3 lid = Shape3::hull({{0, 0, -1}, {0, 0, 1}, {2, 0, -1}, {2, 0, 1}, {2, 0.1, 0}});
  EXPECT_FALSE(time_of_impact(lid, {.turn = {0, 0, 1.5}}, floor, still));
  EXPECT_NEAR(time_of_impact(crate, {resting, {}, {0, 0, 1}}, floor, still).value().t, 0, 1e-9);
}

TEST(Impact, AMovementBetweenTwoPosesEndsAtTheSecond) {
  Random random(7);
  for (int i = 0; i < 100; ++i) {
    const Pose3 from{random.point<3>(-1, 1), random.rotation<3>()}, to{random.point<3>(-1, 1), random.rotation<3>()};
    const Movement3 movement = Movement3::between(from, to);
    EXPECT_LE(length(movement.turn), math::pi);
    EXPECT_LT(length(movement.at(1) * Vec3(1, 2, 3) - to * Vec3(1, 2, 3)), 1e-13);
  }
  EXPECT_NEAR(Movement2::between({{}, Rotation2::degrees(170)}, {{}, Rotation2::degrees(-160)}).turn, math::pi / 6,
              1e-14);
}

TEST(Impact, RefusesBadArguments) {
  const Shape2 disc = Shape2::circle(1);
  EXPECT_TRUE(refuses([&] { sweep(disc, {}, {infinity, 0}, 1, disc, {}); }, {"direction"}));
  EXPECT_TRUE(refuses([&] { sweep(disc, {}, {1, 0}, -1, disc, {}); }, {"max_t"}));
  EXPECT_TRUE(refuses([&] { time_of_impact(disc, {.turn = std::nan("")}, disc, {}); }, {"turn"}));
}

}  // namespace
}  // namespace tamis::test
