#include <fmt/core.h>

#include "support/harness.hpp"
#include "tamis/arena/arena.hpp"

namespace tamis::bench {
namespace {

constexpr double cell = 30, radius = 3;
constexpr int agent_steps = 200'000;

/// Two walls in each cell of a square grid, at a density that does not depend on their number.
arena::ArenaDef cluttered_arena(int cells_a_side, int agents) {
  Random random(1);
  arena::ArenaDef def{.layout = {.size = Vec2::all(cell * cells_a_side), .use_outer_walls = true}};
  for (int row = 0; row < cells_a_side; ++row) {
    for (int column = 0; column < cells_a_side; ++column) {
      const Vec2 corner{cell * column, cell * row};
      for (const Vec2& middle : {Vec2{15, 1}, Vec2{1, 15}}) {
        const double angle = (middle.x > middle.y ? 0 : 90) + random.uniform(-20, 20);
        def.layout.walls.push_back({fmt::format("wall{}", def.layout.walls.size()),
                                    arena::Rect{corner + middle - Vec2{9, 1}, {18, 2}, angle}});
      }
    }
  }
  const int cells = cells_a_side * cells_a_side;
  for (int agent = 0; agent < agents; ++agent) {
    const int home = (2 * agent + 1) * cells / (2 * agents), row = home / cells_a_side, column = home % cells_a_side;
    def.agents.push_back({.id = fmt::format("agent{}", agent),
                          .position = {cell * column + 16, cell * row + 16},
                          .radius = radius,
                          .moves = arena::Forage{20}});
  }
  return def;
}

class Foraging final : public Subject {
 public:
  Foraging(int cells_a_side, int agents)
      : arena_(cluttered_arena(cells_a_side, agents)), steps_(agent_steps / agents) {}

  void step() override {
    for (int step = 0; step < steps_; ++step) arena_.step();
  }

  /// Each agent has kept moving, and is clear of every wall by plain plane geometry.
  Problem verify() override {
    for (const arena::Agent& agent : arena_.agents()) {
      if (agent.distance < static_cast<double>(arena_.step_count())) return "an agent walked under half its speed";
      for (const arena::WallDef& wall : arena_.def().layout.walls) {
        const auto& rect = std::get<arena::Rect>(wall.place);
        const Vec2 offset = Vec2{agent.position.x, agent.position.z} - rect.corner - rect.size / 2;
        const Vec2 outside = max(abs(Rotation2::degrees(rect.rotation_y) * offset) - rect.size / 2, Vec2{});
        if (length(outside) < radius - 1e-6) return "an agent is inside " + wall.id;
      }
    }
    return std::nullopt;
  }

 private:
  arena::Arena arena_;
  int steps_;
};

}  // namespace

void add_workloads() {
  const auto add_foraging = [](const std::string& workload, int cells_a_side, int agents) {
    add(workload, "tamis", {.warm_up = 1, .steps = 2, .items = agent_steps},
        [=] { return std::make_unique<Foraging>(cells_a_side, agents); });
  };
  add_foraging("agent-steps-200", 10, 1);
  add_foraging("agent-steps-2k", 32, 1);
  add_foraging("agent-steps-20k", 100, 1);
  add_foraging("agent-steps-crowd", 10, 50);
}

}  // namespace tamis::bench
