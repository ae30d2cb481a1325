#include "support/interrupts.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "tamis/core/random.hpp"
#include "tamis/geometry/shape.hpp"

namespace tamis {
namespace {

/// At least `least` polls, of which the first, the middle one and the last each stop the building.
template <int D>
void expect_stops(const ShapeDef<D>& def, std::size_t least) {
  const auto build = [&] { return Shape<D>(def); };
  const std::size_t polls = test::count_polls(build);
  ASSERT_GE(polls, least);
  for (const std::size_t poll : {std::size_t{1}, polls / 2, polls}) EXPECT_TRUE(test::stops_at(poll, build)) << poll;
}

TEST(ShapeInterrupts, StopTheBuildingOfALargeShape) {
  expect_stops<3>(
      {.type = ShapeType::heightfield, .heights = Heights(600, std::vector<double>(600)), .spacing = {1, 1}}, 50);

  ShapeDef<3> tetrahedra{.type = ShapeType::mesh}, balls{.type = ShapeType::compound};
  ShapeDef<2> chain{.type = ShapeType::mesh};
  for (std::uint32_t i = 0; i < 40'000; i += 4) {
    const Vec3 at(i, 0, 0);
    tetrahedra.points.insert(tetrahedra.points.end(), {at, at + Vec3(1, 0, 0), at + Vec3(0, 1, 0), at + Vec3(0, 0, 1)});
    tetrahedra.triangles.insert(tetrahedra.triangles.end(),
                                {{i, i + 2, i + 1}, {i, i + 1, i + 3}, {i, i + 3, i + 2}, {i + 1, i + 2, i + 3}});
    balls.children.push_back({Shape3::sphere(1), {at}});
    chain.points.emplace_back(i, i % 3);
  }
  expect_stops(tetrahedra, 400);
  expect_stops(balls, 5);
  expect_stops(chain, 5);
}

TEST(ShapeInterrupts, StopTheBuildingOfALargeHull) {
  ShapeDef<3> ball{.type = ShapeType::hull};
  Random random(1);
  for (int i = 0; i < 4200; ++i) ball.points.push_back(random.direction<3>());
  expect_stops(ball, 4000);
  EXPECT_EQ(Shape3(ball).points().size(), ball.points.size());  // each point of a sphere is a corner
}

// Pairs of shapes build small hulls and trees as they go, where an interrupt has no place.
TEST(ShapeInterrupts, NeverComeInASmallOne) {
  EXPECT_EQ(test::count_polls([] { Shape3::mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}); }), 0U);
  EXPECT_EQ(test::count_polls([] { Shape3::hull({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}); }), 0U);
}

}  // namespace
}  // namespace tamis
