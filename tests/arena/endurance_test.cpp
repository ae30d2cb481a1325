#include <gtest/gtest.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <thread>

#include "support/arenas.hpp"
#include "tamis/core/math.hpp"

namespace tamis::arena {
namespace {

/// The layout comes as a snapshot at step 0, which moves the agents to free places.
Arena with_agents(const LayoutDef& layout, Random& random, int count) {
  ArenaDef def{.layout = {.size = layout.size}};
  for (int i = 0; i < count; ++i) {
    def.agents.push_back({.id = "agent" + std::to_string(i),
                          .position = {20.0 + 9 * i, 50},
                          .radius = random.uniform(0.5, 3),
                          .moves = Forage{random.uniform(5, 40)},
                          .sensors = {.rays = 3}});
  }
  def.timeline = {{0, layout}};
  return Arena(def);
}

/// The least distance from a point on the plan to a rect, by plain trigonometry.
double distance_to(const Rect& rect, const Vec2& point) {
  const Vec2 local = Rotation2::degrees(rect.rotation_y) * (point - rect.corner - rect.size / 2);
  return length(max(abs(local) - rect.size / 2, Vec2{}));
}

// Two thin walls cross in the middle, so an agent that changes room must have come through a door. Walls and doors are
// judged from the definition, not from the colliders.
TEST(Endurance, InAMillionStepsNoAgentCrossesAWallOrAShutDoor) {
  const Rect first{{-30, 49.995}, {160, 0.01}, 25}, second{{-30, 49}, {160, 2}, 100};
  LayoutDef layout{.use_outer_walls = true, .walls = {{"first", first}, {"second", second}}};
  for (const Rect& rect : {first, second}) {
    for (const double along : {-25.0, 25.0}) {
      const std::size_t index = layout.doors.size();
      layout.doors.push_back({.id = std::to_string(index),
                              .wall = layout.walls[index / 2].id,
                              .position = Vec2{50, 50} + Rotation2::degrees(-rect.rotation_y) * Vec2{along, 0},
                              .width = 14,
                              .transition_steps = index,
                              .when_occupied = static_cast<WhenOccupied>(index % 2)});
    }
  }
  Random random(11);
  Arena arena = with_agents(layout, random, 2);
  const auto side_of = [&](std::size_t wall, const Vec3& feet) {
    return cross(Rotation2::degrees(wall == 0 ? -25 : -100) * Vec2{1, 0}, Vec2{feet.x - 50, feet.z - 50}) > 0;
  };
  int crossings = 0;
  for (int step = 0; step < 1'000'000; ++step) {
    if (random.chance(0.05)) {
      const std::uint32_t door = random.below(4);
      arena.act(door, static_cast<DoorAction>(random.below(4)));
    }
    const std::size_t mover = step % 2;
    const Vec2 direction = random.direction<2>();
    arena.steer(mover, direction * (10'000 * math::exp(random.uniform(-9, 0))));  // up to ten widths a step
    arena.steer(1 - mover, {});
    const Vec3 before = arena.agents()[mover].position;
    arena.step();
    const Vec3 feet = arena.agents()[mover].position;
    const double reach = arena.def().agents[mover].radius - 1e-6;
    ASSERT_LE(max_component(abs(feet - Vec3{50, 0, 50})), 50 - reach) << step;
    for (std::size_t wall = 0; wall < 2; ++wall) {
      const Rect& rect = wall == 0 ? first : second;
      bool any_open = false, in_open_door = false;
      for (const std::size_t door : {2 * wall, 2 * wall + 1}) {
        const bool open = arena.door_state(door) == DoorState::open;
        any_open = any_open || open;
        in_open_door = in_open_door || (open && length(Vec2{feet.x, feet.z} - layout.doors[door].position) < 8.1);
      }
      ASSERT_TRUE(in_open_door || distance_to(rect, {feet.x, feet.z}) >= reach) << step;
      if (side_of(wall, before) == side_of(wall, feet)) continue;
      ++crossings;
      ASSERT_TRUE(any_open) << step;
    }
  }
  EXPECT_GT(crossings, 1000);
}

TEST(Endurance, AgentsStayOutOfEveryPieceInRandomArenas) {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    Arena arena = with_agents(test::random_layout(random, 5, 4), random, 3);
    for (int step = 0; step < 1000; ++step) {
      const Vec2 direction = random.direction<2>();
      arena.steer(0, direction * math::exp(random.uniform(0, 9)));
      const std::uint32_t door = random.below(40);
      if (door < arena.layout().doors.size()) arena.act(door, static_cast<DoorAction>(random.below(4)));
      arena.step();
      for (std::size_t agent = 0; agent < 3; ++agent) {
        const ColliderDef<3> body = arena.agent_collider(agent);
        const double gap = arena.world().nearest(body.shape, {body.position})->distance;
        ASSERT_GT(gap, -1e-6) << trial << " " << step;
        ASSERT_TRUE(contains(Rect{{}, {100, 100}}, {body.position.x, body.position.z})) << trial << " " << step;
      }
    }
    EXPECT_GT(arena.agents()[0].distance, 1000) << trial;
  }
}

std::size_t bytes_in_use() {
#ifdef __GLIBC__
  return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
  return 0;
#endif
}

TEST(Endurance, AThousandSnapshotsLeaveCollidersAndMemoryFlat) {
  Random random(4);
  const std::array layouts{test::random_layout(random, 6, 2), test::random_layout(random, 2, 0)};
  Arena arena = with_agents(layouts[0], random, 1);
  std::size_t bytes = 0;
  for (int snapshot = 0; snapshot < 1000; ++snapshot) {
    arena.apply(layouts[snapshot % 2]);
    arena.step();
    ASSERT_EQ(arena.world().size(), arena.layout().pieces.size());
    ASSERT_LT(arena.collider(arena.layout().pieces.size() - 1).index, 100U);
    if (snapshot == 99) bytes = bytes_in_use();
  }
  EXPECT_LE(bytes_in_use(), bytes + 16'000);
}

void play(Arena& arena, Random random, int steps) {
  for (int step = 0; step < steps; ++step) {
    const std::uint32_t door = random.below(20);
    if (door < arena.layout().doors.size()) arena.act(door, static_cast<DoorAction>(random.below(4)));
    if (random.chance(0.01)) arena.apply(test::random_layout(random, 4, 2));
    arena.step();
  }
}

TEST(Endurance, CopiesOnThreadsAndRestoredArenasGoOnIdentically) {
  Random random(8);
  for (int trial = 0; trial < 8; ++trial) {
    Arena arena = with_agents(test::random_layout(random, 5, 3), random, 3);
    const std::string start = io::store_arena(arena);
    arena.steer(2, {3, 4}, 10);
    play(arena, Random(trial), 200);
    Arena copy = arena, restored = io::restore_arena(io::Source::from_text(io::store_arena(arena)));
    std::thread other([&] { play(copy, Random(trial, 1), 200); });
    play(arena, Random(trial, 1), 200);
    other.join();
    play(restored, Random(trial, 1), 200);
    EXPECT_EQ(io::store_arena(copy), io::store_arena(arena));
    EXPECT_EQ(io::store_arena(restored), io::store_arena(arena));
    EXPECT_EQ(restored.sense(0), arena.sense(0));

    arena.reset();
    EXPECT_EQ(io::store_arena(arena), start);
    copy.reset(99);
    arena.step();
    copy.step();
    EXPECT_NE(arena.agents()[0].heading, copy.agents()[0].heading);
  }
}

}  // namespace
}  // namespace tamis::arena
