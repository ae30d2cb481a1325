#include "tamis/world/world.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/refusal.hpp"
#include "tamis/filter/engines.hpp"

namespace tamis {
namespace {

class TwoSpheres : public testing::Test {
 protected:
  void SetUp() override { world.update(); }

  World3 world{Dialect::box2d};
  Collider a = world.add({.shape = Shape3::sphere(1), .user_data = 11});
  Collider b = world.add({.shape = Shape3::sphere(1), .position = {1.5, 0, 0}, .user_data = 22});
};

TEST_F(TwoSpheres, HaveOneContact) {
  ASSERT_EQ(world.contacts().size(), 1);
  const Contact<3>& contact = world.contacts()[0];
  EXPECT_EQ(contact.response(), Response::block);
  EXPECT_EQ(contact.distance, -0.5);
  EXPECT_EQ(contact.normal, Vec3(1, 0, 0));
  EXPECT_EQ(contact.point_b, Vec3(0.5, 0, 0));
  EXPECT_EQ(contact.user_data_b, 22);
  EXPECT_EQ(world.began().size(), 1);
}

TEST_F(TwoSpheres, EditsShowAtTheNextUpdate) {
  world.set_filter(b, Box2DFilter{.mask_bits = 0});
  world.set_position(b, {0, 1.5, 0});
  EXPECT_EQ(world.get(b).filter.mask(), 0);
  EXPECT_EQ(world.pose(b).position, Vec3(0, 1.5, 0));
  EXPECT_EQ(world.decide(a, b).response, Response::block);
  EXPECT_EQ(world.containing({2, 0, 0}).size(), 1);

  world.update();
  EXPECT_EQ(world.decide(a, b).response, Response::ignore);
  EXPECT_TRUE(world.containing({2, 0, 0}).empty());
  EXPECT_TRUE(world.contacts().empty());
  EXPECT_EQ(world.ended().size(), 1);
}

TEST_F(TwoSpheres, ARemovedColliderEndsItsContactAndGoesStale) {
  world.remove(a);
  world.update();
  ASSERT_EQ(world.ended().size(), 1);
  EXPECT_EQ(world.ended()[0].a, a);
  EXPECT_EQ(world.ended()[0].user_data_a, 11);
  const Collider successor = world.add({.shape = Shape3::sphere(1)});
  EXPECT_EQ(successor.index, a.index);
  EXPECT_TRUE(test::refuses([&] { world.set_enabled(a, false); }, {"collider 0", "stale"}));
  EXPECT_TRUE(world.get(successor).enabled);
}

TEST_F(TwoSpheres, ANegativeMarginAsksForThatDepth) {
  world.set_options({.margin = -0.5});
  world.update();
  EXPECT_EQ(world.contacts().size(), 1);
  world.set_options({.margin = -0.51});
  world.update();
  EXPECT_TRUE(world.contacts().empty());
}

TEST_F(TwoSpheres, ACopyRewinds) {
  const World3 saved = world;
  world.remove(b);
  world.update();
  world = saved;
  world.set_position(b, {9, 0, 0});
  world.update();
  EXPECT_EQ(world.ended().size(), 1);
  EXPECT_EQ(saved.contacts().size(), 1);
  EXPECT_EQ(&saved.shape(b).data(), &world.shape(b).data());
}

TEST_F(TwoSpheres, ThePredicateCanOnlyReject) {
  world.add({.shape = Shape3::sphere(1), .filter = Box2DFilter{.mask_bits = 0}});
  int asked = 0;
  world.set_predicate([&](const Contact<3>&) { return ++asked == 1; });
  world.update();
  EXPECT_EQ(asked, 1);
  EXPECT_EQ(world.contacts().size(), 1);
  world.update();
  EXPECT_EQ(world.ended().size(), 1);

  world.set_predicate([&](const Contact<3>&) {
    world.update();
    return true;
  });
  EXPECT_TRUE(test::refuses([&] { world.update(); }, {"predicate"}));
  world.set_predicate({});
  world.update();
  EXPECT_EQ(world.began().size(), 1);
}

TEST_F(TwoSpheres, ARefusedBatchChangesNothing) {
  const std::vector<Collider> both{a, b};
  const std::vector<Vec3> positions{{50, 0, 0}, {0, std::nan(""), 0}};
  const std::vector<Filter> filters{Box2DFilter{0, 0}, MedyanFilter{}};
  const std::vector<ColliderDef<3>> defs{{}, {.rotation = {0, 0, 0, 0}}};
  const std::vector<Collider> with_stranger{a, {7, 0}};
  EXPECT_TRUE(test::refuses([&] { world.set_positions(both, positions); }, {"collider 1", "position", "NaN"}));
  EXPECT_TRUE(test::refuses([&] { world.set_filters(both, filters); }, {"collider 1", "medyan"}));
  EXPECT_TRUE(test::refuses([&] { world.add(defs); }, {"collider 1", "rotation"}));
  EXPECT_TRUE(test::refuses([&] { world.remove(with_stranger); }, {"collider 7", "not in this world"}));
  EXPECT_TRUE(test::refuses([&] { world.set_options({.margin = infinity}); }, {"margin", "inf"}));
  world.update();
  EXPECT_EQ(world.size(), 2);
  EXPECT_EQ(world.contacts().size(), 1);
  EXPECT_TRUE(world.began().empty());
}

TEST(World, ABodyMovesItsCollidersInOneCall) {
  World2 world;
  const Body arm = world.add_body();
  const Collider hand = world.add({.shape = Shape2::circle(1), .position = {5, 0}, .body = arm});
  world.add({.shape = Shape2::circle(1), .position = {4, 0}, .body = arm});
  const Collider zone = world.add({.shape = Shape2::box({1, 1}), .position = {10, 6.5}, .sensor = true});
  world.set_pose(arm, {{10, 0}, Rotation2::degrees(90)});
  world.update();
  ASSERT_EQ(world.contacts().size(), 1);
  EXPECT_EQ(world.contacts()[0].a, hand);
  EXPECT_EQ(world.contacts()[0].response(), Response::overlap);

  world.exclude(arm, zone);
  world.update();
  EXPECT_EQ(world.explain(hand, zone).rule, Rule::exclude);
  EXPECT_TRUE(world.contacts().empty());
  world.remove(arm);
  EXPECT_EQ(world.colliders(), std::vector{zone});
}

TEST(World, TellsSmallShapesApartFarFromTheOrigin) {
  World3 world;
  for (int i = 0; i < 2000; ++i) {
    world.add({.shape = Shape3::sphere(0.125), .position = {1e9 + i + (i % 2 == 0 ? 0 : -0.75), 0, 0}});
  }
  world.update();
  EXPECT_EQ(world.contacts().size(), 1000);
}

}  // namespace
}  // namespace tamis
