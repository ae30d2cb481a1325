// Worlds large enough that every step of an update is shared among threads.

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "support/machines.hpp"
#include "support/refusal.hpp"
#include "tamis/core/random.hpp"
#include "tamis/world/world.hpp"

namespace tamis {
namespace {

using IndexPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

template <class Touches>
IndexPairs indices_of(const Touches& touches) {
  IndexPairs pairs;
  for (const Touch& touch : touches) pairs.emplace_back(touch.a.index, touch.b.index);
  return pairs;
}

IndexPairs only_in(const IndexPairs& these, const IndexPairs& others) {
  IndexPairs rest;
  std::ranges::set_difference(these, others, std::back_inserter(rest));
  return rest;
}

class BallsOnThreads : public testing::Test {
 protected:
  BallsOnThreads() {
    for (int i = 0; i < 9000; ++i) balls.push_back(world.add({.shape = Shape3::sphere(0.5)}));
    positions.resize(balls.size());
  }

  World3 world{Dialect::box2d, {.executor = test::plain_threads(3)}};
  std::vector<Collider> balls;
  std::vector<Vec3> positions;
};

// Ball i stands in a row with its neighbours, and touches the next unless one of the two is lifted.
TEST_F(BallsOnThreads, EventsAreTheDifferenceOfTwoSteps) {
  Random random(1);
  IndexPairs before;
  for (const double lifted_share : {0.0, 0.1, 0.1, 0.6, 1.0, 0.0}) {
    IndexPairs now;
    for (std::uint32_t i = 0; i < balls.size(); ++i) {
      positions[i] = {0.9 * i, random.chance(lifted_share) ? 2.0 + 2 * (i % 2) : 0, 0};
      if (i > 0 && positions[i].y == 0 && positions[i - 1].y == 0) now.emplace_back(i - 1, i);
    }
    world.set_positions(balls, positions);
    world.update();
    EXPECT_EQ(indices_of(world.contacts()), now);
    EXPECT_EQ(indices_of(world.began()), only_in(now, before));
    EXPECT_EQ(indices_of(world.ended()), only_in(before, now));
    before = now;
  }
}

TEST_F(BallsOnThreads, TheLastOfTwoPositionsCountsAndABadOneChangesNothing) {
  balls[4096] = balls[4095];
  positions[4095] = {1, 0, 0};
  positions[4096] = {2, 0, 0};
  world.set_positions(balls, positions);
  EXPECT_EQ(world.pose(balls[4095]).position.x, 2);

  positions[4096].x = 3;
  positions[8999].y = infinity;
  EXPECT_TRUE(test::refuses([&] { world.set_positions(balls, positions); }, {"collider 8999"}));
  EXPECT_EQ(world.pose(balls[4095]).position.x, 2);
}

TEST_F(BallsOnThreads, MovingLeavesACopyThatSharesSomePagesAsItWas) {
  const World3 copy = world;
  for (std::uint32_t i = 0; i < balls.size(); i += 100) world.set_position(balls[i], {0, 1, 0});
  for (std::uint32_t i = 0; i < balls.size(); ++i) positions[i] = {2.0 * i, 5, 0};
  world.set_positions(balls, positions);
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    ASSERT_EQ(world.pose(balls[i]).position, positions[i]);
    ASSERT_EQ(copy.pose(balls[i]).position, Vec3{});
  }
}

// The first readers after an edit race to fit the trees and to lay out the arrays, while others edit copies.
TEST_F(BallsOnThreads, ReadersAndCopiesDoNotDisturbEachOther) {
  for (std::uint32_t i = 0; i < balls.size(); ++i) positions[i] = {0.9 * i, 0, 0};
  world.set_options({.executor = world.options().executor, .manifolds = true});
  world.set_positions(balls, positions);
  world.update();
  world.set_position(balls[0], {-5, 0, 0});
  world.update();
  world.set_position(balls[1], {-9, 0, 0});

  const World3& shared = world;
  test::plain_threads(4).parallel_for(4, 1, [&](std::size_t reader, std::size_t /*end*/, unsigned /*worker*/) {
    if (reader % 2 == 0) {
      World3 copy = shared;
      copy.remove(balls[100 + reader]);
      copy.update();
      EXPECT_EQ(copy.ended().size(), 3);
    }
    EXPECT_EQ(shared.cast_ray({{-9, 5, 0}, {0, -1, 0}})->collider, balls[1]);
    EXPECT_EQ(shared.contacts().size(), balls.size() - 2);
    EXPECT_EQ(shared.manifolds().previous[0], 1);
  });
}

}  // namespace
}  // namespace tamis
