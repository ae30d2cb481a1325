#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/arenas.hpp"
#include "support/refusal.hpp"

namespace tamis::arena {
namespace {

/// A star about a point far from the origin, with holes that overlap each other and its rim. On a `grid`, the sides of
/// the outline and of the holes often coincide.
LayoutDef holed_floor(Random& random, bool grid) {
  const Vec2 middle{-200, 30};
  Polygon outline;
  for (int i = 0; i < 10; ++i) {
    outline.points.push_back(middle + Rotation2::degrees(36 * i) * Vec2{random.uniform(25, 50), 0});
  }
  if (grid) outline.points = border(Rect{middle - Vec2{40, 40}, {80, 80}});
  LayoutDef def{.use_outer_walls = false, .outline = outline};
  for (int i = 0; i < 8; ++i) {
    const Vec2 at = middle + random.point<2>(-40, 40);
    Area area = Rect{at, random.point<2>(0.01, 20), random.uniform(0, 90)};
    if (i % 4 == 0) area = Circle{at, random.uniform(2, 9)};
    if (grid) area = Rect{{10 * std::floor(at.x / 10), 10 * std::floor(at.y / 10)}, {10, i % 2 == 0 ? 10.0 : 20.0}};
    def.holes.push_back({"hole" + std::to_string(i), area});
  }
  def.regions = {{"all", outline}};
  return def;
}

/// The floor by its definition, with no triangles.
class PlainFloor {
 public:
  explicit PlainFloor(const LayoutDef& def) : outline_(std::get<Polygon>(*def.outline)) {
    for (const RegionDef& hole : def.holes) holes_.emplace_back(Polygon{border(hole.area)});
  }

  bool holds(const Vec2& point) const {
    return contains(outline_, point) &&
           std::ranges::none_of(holes_, [&](const Area& hole) { return contains(hole, point); });
  }

 private:
  Area outline_;
  std::vector<Area> holes_;
};

Vec2 plan_position(const Arena& arena, std::size_t agent = 0) {
  return {arena.agents()[agent].position.x, arena.agents()[agent].position.z};
}

TEST(Floor, IsTheOutlineLessItsHoles) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const LayoutDef def = holed_floor(random, trial % 4 == 0);
    const Arena arena({.layout = def});
    const PlainFloor floor(def);
    const Piece& piece = arena.layout().pieces[0];
    EXPECT_TRUE(piece.shape.solid() || trial % 4 == 0) << trial;  // on a grid, two parts may share only a corner
    for (int i = 0; i < 300; ++i) {
      const Vec2 point = Vec2{-200, 30} + random.point<2>(-55, 55);
      const auto hit = arena.world().cast_ray({{point.x, 7, point.y}, {0, -1, 0}});
      ASSERT_EQ(hit.has_value(), floor.holds(point)) << trial << " " << i;
      ASSERT_TRUE(!hit || std::abs(hit->t - 7) < 1e-9);
    }
    const Mesh drawn = mesh(piece);
    for (std::size_t i = 0; i < drawn.vertices.size(); ++i)
      ASSERT_NE(drawn.normals[i].y, drawn.vertices[i].y == 0 ? -1 : 1);
  }
  EXPECT_TRUE(test::refuses([] { build({.holes = {{"all", Circle{{50, 50}, 99}}}}); }, {"holes", "no floor"}));
}

TEST(Edges, KeepForagersAndSteeredAgentsOnTheFloor) {
  Random random(2);
  for (int trial = 0; trial < 8; ++trial) {
    ArenaDef def{.layout = holed_floor(random, trial % 2 == 0)};
    for (const Moves& moves : {Moves(Still{}), Moves(Forage{40}), Moves(Rat{30, 0.5})}) {
      def.agents.push_back({.id = std::to_string(def.agents.size()), .moves = moves, .start_region = "all"});
    }
    def.agents[1].at_edge = AtEdge::fall;
    Arena arena(def);
    const PlainFloor floor(def.layout);
    for (int step = 0; step < 1000; ++step) {
      if (step % 5 == 0) arena.steer(0, random.direction<2>() * (step % 50 == 0 ? 3000 : 50));
      arena.step();
      for (std::size_t agent = 0; agent < 3; ++agent)
        ASSERT_TRUE(floor.holds(plan_position(arena, agent))) << trial << " " << step;
    }
    for (const Agent& agent : arena.agents()) EXPECT_GT(agent.distance, 1000) << trial;
  }
}

TEST(Edges, AreWhereSensorsSeeThem) {
  Random random(3);
  for (int trial = 0; trial < 6; ++trial) {
    ArenaDef def{.layout = holed_floor(random, trial % 2 == 0), .seed = random.bits()};
    def.agents = {{.id = "rat", .sensors = {12, 360, 200}, .start_region = "all", .random_heading = true}};
    const Arena arena(def);
    const PlainFloor floor(def.layout);
    const std::vector<double> ranges = arena.sense(0);
    for (std::uint32_t ray = 0; ray < ranges.size(); ++ray) {
      const Vec2 direction =
          Rotation2::degrees(arena.agents()[0].heading + def.agents[0].sensors.angle(ray)) * Vec2{1, 0};
      EXPECT_FALSE(floor.holds(plan_position(arena) + direction * (ranges[ray] + 1e-6)));
      for (int i = 1; i <= 100; ++i)
        ASSERT_TRUE(floor.holds(plan_position(arena) + direction * (ranges[ray] * i / 100 - 1e-6)));
    }
    def.agents[0].sensors.edges = false;
    EXPECT_EQ(Arena(def).sense(0), std::vector(12, 200.0));
  }
}

/// An agent that walks east at 1 a step, toward a slot from x = 20 to 20.1.
Arena before_a_slot(std::string_view agent_keys, std::string_view rest = {}) {
  return test::room(
      R"("holes": [{"id": "slot", "rect": [20, 0, 0.1, 100]}], "regions": [{"id": "west", "rect": [0, 0, 50, 100]}])",
      fmt::format(R"("agents": [{{"id": "rat", "position": [15.5, 50], {}
                                    "moves": {{"type": "velocity", "velocity": [10, 5]}}}}]{})",
                  agent_keys, rest));
}

TEST(Edges, StopAnAgentOrLetItFall) {
  Arena stops = before_a_slot("");
  EXPECT_EQ(test::run_for(stops, 10), "0 enter rat west; ");
  EXPECT_LT(length(plan_position(stops) - Vec2{20, 55}), 1e-6);
  EXPECT_EQ(stops.agents()[0].hit, "slot");

  Arena falls = before_a_slot(R"("at_edge": "fall",)");
  EXPECT_EQ(test::run_for(falls, 10), "0 enter rat west; 5 fall rat slot; 5 leave rat west; ");
  EXPECT_LT(length(plan_position(falls) - Vec2{20, 52.25}), 1e-6);
  EXPECT_TRUE(io::restore_arena(io::Source::from_text(io::store_arena(falls))).agents()[0] == falls.agents()[0]);
  EXPECT_TRUE(falls.agents()[0].fallen);
  falls.place(0, {60, 50});
  EXPECT_FALSE(falls.agents()[0].fallen);

  Arena returns =
      before_a_slot(R"("at_edge": "fall",)", R"(, "triggers": [{"on": "fall", "edge": "floor", "do": [{"end": "off"}]},
    {"on": "fall", "edge": "slot", "delay_steps": 2, "do": [{"place": "start"}]}])");
  EXPECT_EQ(test::run_for(returns, 7),
            "0 enter rat west; 5 fall rat slot; 5 leave rat west; 7 placed rat start; 7 enter rat west; ");

  Arena ignores = before_a_slot(R"("at_edge": "ignore",)");
  test::run_for(ignores, 10);
  EXPECT_EQ(plan_position(ignores), Vec2(25.5, 55));
}

const StructureDef deck{"deck", StructureType::bridge, {{40, 40}, {20, 20}}, 10, true, 20};

TEST(Edges, OfADeckStopAForagerAndLogAFall) {
  for (const double ramp_length : {0.0, 20.0}) {
    ArenaDef def{.layout = {.use_outer_walls = true, .structures = {deck}}};
    def.layout.structures[0].rect.rotation_y = 20;
    def.layout.structures[0].ramp_length = ramp_length;
    def.agents = {{.id = "rat", .position = {50, 50}, .radius = 2, .moves = Forage{20}, .elevation = 10}};
    Arena arena(def);
    double lowest = 10;
    for (int step = 0; step < 3000; ++step) {
      const double before = arena.agents()[0].position.y;
      arena.step();
      ASSERT_LT(before - arena.agents()[0].position.y, 1.6) << step;  // a stride down the ramp, and a step off its side
      lowest = std::min(lowest, arena.agents()[0].position.y);
    }
    EXPECT_NEAR(lowest, ramp_length > 0 ? 0 : 10, 1e-5);
    EXPECT_GT(arena.agents()[0].distance, 4000);
  }

  ArenaDef def{.layout = {.structures = {deck}}};
  def.agents = {
      {.id = "rat", .position = {50, 50}, .heading = 90, .moves = Velocity{{0, 10}}, .sensors = {1}, .elevation = 10}};
  Arena falls(def);
  EXPECT_NEAR(falls.sense(0)[0], 10, 1e-9);
  EXPECT_EQ(test::run_for(falls, 20), "11 fall rat deck; ");
  EXPECT_LT(length(falls.agents()[0].position - Vec3{50, 0, 70}), 1e-5);
  def.agents[0].at_edge = AtEdge::stop;
  Arena stops(def);
  EXPECT_EQ(test::run_for(stops, 20), "");
  EXPECT_LT(length(stops.agents()[0].position - Vec3{50, 10, 60}), 1e-5);
}

TEST(Edges, ABridgeCarriesAnAgentOverAHole) {
  Arena arena({.layout = {.structures = {deck}, .holes = {{"moat", Rect{{20, 0}, {60, 100}}}}},
               .agents = {{.id = "rat", .position = {10, 50}, .moves = Velocity{{10, 0}}}}});
  test::run_for(arena, 40);
  Arena aside = arena;
  EXPECT_EQ(test::run_for(arena, 40), "");
  EXPECT_LT(length(arena.agents()[0].position - Vec3{90, 0, 50}), 1e-5);
  aside.steer(0, {0, 10});
  test::run_for(aside, 20);
  EXPECT_LT(length(aside.agents()[0].position - Vec3{50, 10, 60}), 1e-5);
}

LayoutDef holed_floor_with_structures(Random& random) {
  LayoutDef def = holed_floor(random, false);
  def.structures = test::random_layout(random, 0, 6).structures;
  for (StructureDef& structure : def.structures) structure.rect.corner += Vec2{-250, -20};
  return def;
}

TEST(Edges, NeverLeaveAnAgentPerchedOnTheSideOfItsFoot) {
  // The first three draw a start on a ramp's side, and the others stop where a ramp crosses a hole or another ramp.
  for (const std::uint64_t seed : {169, 405, 411, 683, 3441, 5193, 5697}) {
    Random random(seed);
    ArenaDef def{.layout = holed_floor_with_structures(random)};
    def.steps = 1200;
    def.agents.push_back({.id = "stop", .radius = 2, .at_edge = AtEdge::stop, .start_region = "all"});
    // Below 45 degrees, a stride of 1.5 goes down by less than that, a step of 0.5 and the roll of the foot.
    for (StructureDef& structure : def.layout.structures)
      structure.height = std::min(structure.height, 0.9 * structure.rect.size.x);
    Arena arena(def);
    const PlainFloor floor(def.layout);
    for (int step = 0; step < 1200; ++step) {
      if (step % 40 == 0) arena.steer(0, random.direction<2>() * 15);
      const double before = arena.agents()[0].position.y;
      arena.step();
      const double after = arena.agents()[0].position.y;
      ASSERT_LT(before - after, 2.5) << seed << " " << step;
      ASSERT_TRUE(after > 0 || floor.holds(plan_position(arena))) << seed << " " << step;
    }
  }
}

TEST(Edges, HoldAmongRampsAndDecksOverHoles) {
  Random random(4);
  for (int trial = 0; trial < 12; ++trial) {
    ArenaDef def{.layout = holed_floor_with_structures(random),
                 .triggers = {{.on = Cause::fall, .actions = {PlaceAgent{}}}}};
    for (const AtEdge choice : {AtEdge::stop, AtEdge::fall}) {
      def.agents.push_back({.id = std::string(name(choice)), .radius = 2, .at_edge = choice, .start_region = "all"});
    }
    Arena arena(def);
    const PlainFloor floor(def.layout);
    for (int step = 0; step < 600; ++step) {
      if (step % 20 == 0) arena.steer(step / 20 % 2, random.direction<2>() * 15);
      arena.step();
      for (std::size_t agent = 0; agent < 2; ++agent) {
        ASSERT_TRUE(arena.agents()[agent].position.y > 0 || floor.holds(plan_position(arena, agent)))
            << trial << " " << step;
      }
      for (const Event& event : arena.events()) ASSERT_FALSE(event.type == EventType::fall && event.subject == "stop");
    }
  }
}

TEST(Edges, AStartOffTheFloorIsRefusedAndASnapshotMovesAgentsBack) {
  const auto problem = [](LayoutDef layout, const Vec2& at) {
    return Arena::check({.layout = std::move(layout), .agents = {{.id = "rat", .position = at}}}).value_or("");
  };
  const LayoutDef holed{.holes = {{"pit", Rect{{40, 40}, {20, 20}}}}};
  EXPECT_EQ(problem({.use_outer_walls = true}, {-9, 5}), "agent 'rat': at (-9, 5) it starts outside the outer walls");
  EXPECT_EQ(problem({}, {101, 5}), "agent 'rat': at (101, 5) it starts off the floor");
  EXPECT_EQ(problem(holed, {50, 50}), "agent 'rat': at (50, 50) it starts in the hole 'pit'");
  EXPECT_EQ(problem(holed, {40, 50}), "");
  // Its round foot would rest on the side of the ramp.
  EXPECT_EQ(problem({.structures = {deck}, .holes = {{"moat", Rect{{20, 0}, {60, 100}}}}}, {30, 39.9}),
            "agent 'rat': at (30, 39.9) it starts in the hole 'moat'");

  Arena arena({.agents = {{.id = "rat", .position = {43, 50}}}});
  arena.apply(holed);
  EXPECT_EQ(test::run_for(arena, 1), "1 snapshot arena; 1 relocated rat pit; ");
  EXPECT_LT(length(plan_position(arena) - Vec2{40, 50}), 1e-6);
  EXPECT_TRUE(test::refuses([&] { arena.place(0, {50, 50}); }, {"would be in the hole 'pit'"}));
  arena.steer(0, {10, 0});
  arena.step();
  EXPECT_LE(plan_position(arena).x, 40);
}

}  // namespace
}  // namespace tamis::arena
