// Running arenas and soft systems that version 1 stored, as in a Python pickle, must keep opening.

#include <gtest/gtest.h>

#include "tamis/io/arena_file.hpp"

namespace tamis::io {
namespace {

TEST(VersionOne, AStoredArenaGoesOn) {
  arena::Arena arena = restore_arena(Source::from_file("tests/fixtures/version-1/stored/arena.json"));
  EXPECT_EQ(arena.step_count(), 3);
  EXPECT_EQ(arena.door_state(arena.door_index("gate")), arena::DoorState::transitioning);
  arena.step();
  EXPECT_NEAR(arena.agents()[arena.agent_index("toy")].position.x, 10.4, 1e-12);
}

TEST(VersionOne, AStoredSoftSystemKeepsItsObjects) {
  const soft::SceneDef def =
      restore_soft_system(Source::from_file("tests/fixtures/version-1/stored/soft.json").text()).scene();
  ASSERT_EQ(def.objects.size(), 8);
  EXPECT_EQ(std::get<soft::BallDef>(def.objects[1]).position, Vec3(1, 0, 0));
  EXPECT_EQ(std::get<soft::FilamentDef>(def.objects[2]).rest_lengths, (std::vector{2.0, 1.5}));
  EXPECT_EQ(def.bonds.size(), 2);
}

}  // namespace
}  // namespace tamis::io
