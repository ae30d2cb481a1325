#pragma once

#include <string>
#include <string_view>

#include "tamis/core/random.hpp"
#include "tamis/io/arena_file.hpp"

namespace tamis::test {

/// An enclosed 100 by 100 arena with further keys in its "arena" object, and at its top level.
inline std::string room_json(std::string_view layout, std::string_view rest = {}) {
  const auto after_comma = [](std::string_view keys) { return keys.empty() ? "" : ", " + std::string(keys); };
  return R"({"arena": {"size": [100, 100], "use_outer_walls": true)" + after_comma(layout) + "}" + after_comma(rest) +
         "}";
}

inline arena::Arena arena_of(const std::string& text) {
  return arena::Arena(io::read_arena(io::Source::from_text(text)));
}
inline arena::Arena room(std::string_view layout, std::string_view rest = {}) {
  return arena_of(room_json(layout, rest));
}

/// Takes the steps, and returns the events as "step type subject object; ", those that were there before included.
inline std::string run_for(arena::Arena& arena, int steps) {
  std::string log;
  for (int step = 0; step <= steps; ++step) {
    if (step > 0) arena.step();
    for (const arena::Event& event : arena.events()) {
      if (event.step != arena.step_count()) continue;
      log += std::to_string(event.step) + " " + std::string(name(event.type)) + " " + event.subject;
      log += (event.object.empty() ? "" : " " + event.object) + "; ";
    }
  }
  return log;
}

/// Turned walls with up to two doors each in any state, and ramps and bridges, in an enclosed 100 by 100 arena.
inline arena::LayoutDef random_layout(Random& random, int walls, int structures) {
  arena::LayoutDef def{.use_outer_walls = true};
  for (int i = 0; i < walls; ++i) {
    const std::string id = "wall" + std::to_string(i);
    const Vec2 middle = random.point<2>(10, 90), size{random.uniform(30, 70), random.uniform(0.01, 3)};
    const double angle = random.uniform(-180, 180), height = random.uniform(15, 30);
    def.walls.push_back({id, arena::Rect{middle - size / 2, size, angle}, height});
    for (const double side : {-0.25, 0.25}) {
      if (random.chance(0.3)) continue;
      def.doors.push_back({.id = "door" + std::to_string(def.doors.size()),
                           .wall = id,
                           .position = middle + Rotation2::degrees(-angle) * Vec2{side * size.x, 0},
                           .width = random.uniform(4, 12),
                           .state = static_cast<arena::DoorState>(random.below(4)),
                           .transition_steps = random.below(3),
                           .when_occupied = static_cast<arena::WhenOccupied>(random.below(2))});
    }
  }
  for (int i = 0; i < structures; ++i) {
    def.structures.push_back({.id = "structure" + std::to_string(i),
                              .type = static_cast<arena::StructureType>(i % 2),
                              .rect = {random.point<2>(10, 70), random.point<2>(6, 20), random.uniform(0, 360)},
                              .height = random.uniform(1, 9),
                              .collision = i % 3 != 2});
  }
  return def;
}

}  // namespace tamis::test
