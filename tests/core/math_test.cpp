#include "tamis/core/math.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tamis/core/random.hpp"

namespace tamis {
namespace {

TEST(Math, AgreesWithTheCLibrary) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double x = random.uniform(-7, 7);
    const double y = random.uniform(-1, 1) * std::exp(random.uniform(-20, 6));
    EXPECT_NEAR(math::sin_cos(x).sin, std::sin(x), 1e-15);
    EXPECT_NEAR(math::sin_cos(x).cos, std::cos(x), 1e-15);
    EXPECT_NEAR(math::sin_cos_degrees(x * 100).sin, std::sin(x * 100 * math::pi / 180), 4e-15);
    EXPECT_NEAR(math::atan2(y, x) / std::atan2(y, x), 1, 1e-15);
    EXPECT_NEAR(math::exp(y) / std::exp(y), 1, 1e-15);
    EXPECT_NEAR(math::log(std::abs(y)) / std::log(std::abs(y)), 1, 1e-15);
    EXPECT_NEAR(math::tanh(y) / std::tanh(y), 1, 1e-15);
  }
}

TEST(Math, RightAnglesAreExact) {
  EXPECT_EQ(Rotation2::degrees(90) * Vec2(2, 3), Vec2(-3, 2));
  EXPECT_EQ(Rotation2::degrees(-540) * Vec2(2, 3), Vec2(-2, -3));
  EXPECT_EQ(Rotation2::radians(math::pi / 2) * Vec2(2, 3), Vec2(-3, 2));
  EXPECT_EQ(math::atan2_degrees(0, -4), 180);
  EXPECT_EQ(math::atan2_degrees(-2, 0), -90);
}

TEST(Pose, ComposesAndInverts) {
  EXPECT_LT(length(Rotation3::degrees({0, 2, 0}, 90) * Vec3(1, 0, 0) - Vec3(0, 0, -1)), 1e-15);
  Random random(2);
  for (int i = 0; i < 100; ++i) {
    const Pose3 a{random.point<3>(-5, 5), random.rotation<3>()};
    const Pose3 b{random.point<3>(-5, 5), random.rotation<3>()};
    const Vec3 point = random.point<3>(-5, 5);
    EXPECT_LT(length((a * b) * point - a * (b * point)), 1e-13);
    EXPECT_LT(length(a * (to_local(a, b) * point) - b * point), 1e-13);
  }
}

TEST(Random, NormalDrawsHaveUnitVariance) {
  Random random(3);
  double sum = 0;
  double squares = 0;
  constexpr int draws = 100000;
  for (int i = 0; i < draws; ++i) {
    const double draw = random.normal();
    sum += draw;
    squares += draw * draw;
  }
  EXPECT_NEAR(sum / draws, 0, 0.01);
  EXPECT_NEAR(squares / draws, 1, 0.02);
}

}  // namespace
}  // namespace tamis
