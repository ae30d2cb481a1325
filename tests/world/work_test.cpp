// The work of an update follows what was edited, as its counters show.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "tamis/world/world.hpp"

namespace tamis {
namespace {

/// A floor, and a row of crates that stand on it and do not touch each other.
class CratesOnAFloor : public testing::Test {
 protected:
  static constexpr std::size_t count = 1000;

  CratesOnAFloor() {
    world.add({.shape = Shape3::box({5000, 1, 5}), .position = {0, -1, 0}, .is_static = true});
    for (std::size_t i = 0; i < count; ++i) {
      poses.push_back({{3.0 * static_cast<double>(i), 0.5, 0}});
      crates.push_back(world.add({.shape = Shape3::box(Vec3::all(0.5)), .position = poses[i].position}));
    }
    world.update();
  }

  /// Moved, searched, tested, made, recycled and kept.
  std::vector<std::size_t> step() {
    world.set_poses(crates, poses);
    world.update();
    const WorldStats s = world.stats();
    return {s.moved, s.searched, s.pairs_tested, s.manifolds_made, s.manifolds_recycled, s.manifolds_kept};
  }

  using Counts = std::vector<std::size_t>;
  World3 world{{}, {.margin = 0.02, .manifolds = true}};
  std::vector<Collider> crates;
  std::vector<Pose3> poses;
};

TEST_F(CratesOnAFloor, SettingWhatIsThereIsNoEdit) {
  EXPECT_EQ(world.stats().manifolds_made, count);
  world.set(crates[1], world.get(crates[1]));
  world.set_filter(crates[2], {});
  world.set_enabled(crates[3], true);
  world.set_options(world.options());
  EXPECT_EQ(step(), (Counts{0, 0, 0, 0, 0, count}));
  EXPECT_TRUE(world.began().empty());
  EXPECT_EQ(world.manifolds().previous.back(), 4 * count - 1);
}

TEST_F(CratesOnAFloor, SmallMovesLookNothingUp) {
  poses[7].position.x += 0.001;
  EXPECT_EQ(step(), (Counts{1, 0, 1, 1, 0, count - 1}));
  for (Pose3& pose : poses) pose.position.y -= 0.001;
  EXPECT_EQ(step(), (Counts{count, 0, count, count, 0, 0}));
}

TEST_F(CratesOnAFloor, ALongMoveLooksUpThatColliderAlone) {
  poses[7].position.x += 2.5;
  EXPECT_EQ(step(), (Counts{1, 1, 2, 2, 0, count - 1}));
  EXPECT_EQ(world.began().size(), 1);
}

TEST_F(CratesOnAFloor, SteadyMotionIsLookedUpSeldom) {
  std::size_t searched = 0;
  for (int i = 0; i < 100; ++i) {
    poses[7].position.z += 0.02;
    searched += step()[1];
  }
  EXPECT_GT(searched, 0);
  EXPECT_LT(searched, 10);
}

TEST_F(CratesOnAFloor, AnExcludedPairIsDroppedOnce) {
  poses[7].position.x += 2.5;
  world.exclude(crates[7], crates[8]);
  step();
  poses[7].position.x += 0.001;
  EXPECT_EQ(step(), (Counts{1, 0, 1, 1, 0, count - 1}));
}

TEST_F(CratesOnAFloor, ACopyGoesOnWithNoMoreWork) {
  const World3 saved = world;
  world.remove(crates[3]);
  world.update();
  world = saved;
  poses[7].position.x += 0.001;
  EXPECT_EQ(step(), (Counts{1, 0, 1, 1, 0, count - 1}));
}

TEST_F(CratesOnAFloor, RecyclingLastsUntilThePairHasMovedThatFar) {
  world.set_options({.margin = 0.02, .manifolds = true, .recycle_distance = 0.01});
  step();
  poses[7].position.y -= 0.006;
  EXPECT_EQ(step(), (Counts{1, 0, 0, 0, 1, count - 1}));
  EXPECT_NEAR(world.contacts()[7].distance, -0.006, 1e-12);
  poses[7].position.y -= 0.006;
  EXPECT_EQ(step(), (Counts{1, 0, 1, 1, 0, count - 1}));
}

// The ball is 0.1 deep in the floor and in the wall, and leaves both along the diagonal.
TEST(Recycling, LeavesAContactInACreaseItsWholeDepth) {
  World2 world(Dialect::box2d, {.manifolds = true, .recycle_distance = 0.001});
  world.add({.shape = Shape2::chain({{0, 5}, {0, 0}, {5, 0}}), .is_static = true});
  const Collider ball = world.add({.shape = Shape2::circle(0.5), .position = {0.4, 0.4}});
  world.update();
  world.set_pose(ball, {{0.4, 0.4001}});
  world.update();
  EXPECT_NEAR(world.contacts()[0].distance, -std::hypot(0.1, 0.0999), 1e-9);
}

}  // namespace
}  // namespace tamis
