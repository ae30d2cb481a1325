#include "support/interrupts.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "world/results.hpp"

namespace tamis {
namespace {

constexpr std::size_t long_batch = 135'000;

/// Each touches the next.
std::vector<ColliderDef<3>> row_of_balls(std::size_t count) {
  std::vector<ColliderDef<3>> defs(count, {.shape = Shape3::sphere(0.6)});
  for (std::size_t i = 0; i < count; ++i) defs[i].position.x = static_cast<double>(i);
  return defs;
}

TEST(WorldInterrupts, TakeBackABatchThatAdds) {
  World3 world;
  const std::vector<Collider> first = world.add(row_of_balls(10));
  world.update();
  world.remove(first[3]);
  World3 twin = world;
  const auto defs = row_of_balls(long_batch);
  std::vector<Collider> expected;
  const std::size_t polls = test::count_polls([&] { expected = twin.add(defs); });
  for (const std::size_t poll : {std::size_t{1}, polls * 3 / 4, polls}) {
    ASSERT_TRUE(test::stops_at(poll, [&] { world.add(defs); }));
    ASSERT_EQ(world.size(), 9U);
  }
  EXPECT_EQ(world.add(defs), expected);
  world.update();
  twin.update();
  EXPECT_TRUE(test::same_results(world, twin));
}

TEST(WorldInterrupts, LeaveTheFirstEditsOfAnyOtherBatchMade) {
  World3 start{Scheme(Dialect::box2d)};
  const std::vector<Collider> all = start.add(row_of_balls(long_batch));
  start.update();
  std::vector<Vec3> apart(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) apart[i] = {2.0 * static_cast<double>(i), 5, 0};
  const Filter lonely = Box2DFilter{.mask_bits = 0};

  using Some = std::span<const Collider>;
  struct Edit {
    std::function<void(World3&, Some)> make;
    std::function<bool(const World3&, Collider)> is_made;
  };
  const std::vector<Edit> edits{
      {[&](World3& w, Some some) { w.set_positions(some, std::span(apart).first(some.size())); },
       [](const World3& w, Collider c) { return w.pose(c).position.y == 5; }},
      {[&](World3& w, Some some) { w.set_filters(some, {&lonely, 1}); },
       [&](const World3& w, Collider c) { return w.get(c).filter == lonely; }},
      {[](World3& w, Some some) { w.set_enabled(some, false); },
       [](const World3& w, Collider c) { return !w.get(c).enabled; }},
      {[](World3& w, Some some) { w.remove(some); }, [](const World3& w, Collider c) { return !w.contains(c); }}};
  for (const Edit& edit : edits) {
    World3 whole = start, world = start, twin = start;
    const std::size_t polls = test::count_polls([&] { edit.make(whole, all); });
    ASSERT_TRUE(test::stops_at(polls, [&] { edit.make(world, all); }));
    const auto made = std::ranges::count_if(all, [&](Collider c) { return edit.is_made(world, c); });
    EXPECT_GT(made, 0);
    EXPECT_LT(made, std::ssize(all));
    edit.make(twin, std::span(all).first(static_cast<std::size_t>(made)));
    world.update();
    twin.update();
    EXPECT_TRUE(test::same_results(world, twin));
  }
}

}  // namespace
}  // namespace tamis
