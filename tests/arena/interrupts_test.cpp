#include "support/interrupts.hpp"

#include <gtest/gtest.h>

#include <string>

#include "tamis/arena/batch.hpp"

namespace tamis::arena {
namespace {

/// So many agents that their moves take a search for pairs, which may be interrupted on its own.
Arena foraging_crowd(int count) {
  ArenaDef def{.layout = {.size = {400, 400}, .use_outer_walls = true}};
  for (int i = 0; i < count; ++i) {
    const int row = i / 30, column = i % 30;
    def.agents.push_back({.id = std::to_string(i), .position = Vec2(column + 1, row + 1) * 12, .moves = Forage{20}});
  }
  return Arena(def);
}

TEST(ArenaInterrupts, NeverComeWithinAStep) {
  Arena arena = foraging_crowd(900);
  for (int step = 0; step < 3; ++step) EXPECT_FALSE(test::stops_at(1, [&] { arena.step(); }));
  EXPECT_FALSE(test::stops_at(1, [&] { arena.reset(); }));
}

TEST(ArenaInterrupts, LeaveEachCopyOfABatchWithAWholeStepOrNone) {
  const Arena first = foraging_crowd(3);
  Batch batch(first, 200, 0), whole(first, 1, 0);
  const std::optional<Control> forward = Control{.speed = 10};
  whole.step({&forward, 1});
  ASSERT_TRUE(test::stops_at(2, [&] { batch.step({&forward, 1}); }));
  EXPECT_EQ(batch.arenas().front().step_count(), 1U);
  EXPECT_EQ(batch.arenas().back().step_count(), 0U);
  for (const Arena& copy : batch.arenas()) {
    const Arena& expected = copy.step_count() == 0 ? first : whole.arenas().front();
    for (std::size_t i = 0; i < 3; ++i) ASSERT_EQ(copy.agents()[i].position, expected.agents()[i].position);
  }
}

}  // namespace
}  // namespace tamis::arena
