#include <gtest/gtest.h>

#include <array>

#include "support/arenas.hpp"
#include "support/refusal.hpp"
#include "tamis/arena/summary.hpp"

namespace tamis::arena {
namespace {

using test::room;
using test::run_for;

/// A wall across the room at x = 48 to 52, with a door from y = 44 to 56.
std::string split_by_gate(std::string_view keys) {
  return R"("walls": [{"id": "divider", "rect": [48, 0, 4, 100]}],
            "doors": [{"id": "gate", "wall": "divider", "position": [50, 50], "width": 12, )" +
         std::string(keys) + "}]";
}

std::string rat(std::string_view keys) {
  return R"("agents": [{"id": "rat", "radius": 3, )" + std::string(keys) + "}]";
}
const std::string eastward = R"("moves": {"type": "velocity", "velocity": [10, 0]})";

testing::AssertionResult stands_at(const Arena& arena, const Vec3& wanted, std::size_t agent = 0,
                                   double tolerance = 1e-5) {
  const Vec3 feet = arena.agents()[agent].position;
  if (length(feet - wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << feet.x << ", " << feet.y << ", " << feet.z;
}

TEST(Doors, BlockUntilTheirTransitionEnds) {
  Arena arena = room(split_by_gate(R"("state": "locked", "transition_steps": 3)"),
                     rat(R"("position": [40, 50], )" + eastward) + R"(, "timeline": [
    {"step": 12, "door": "gate", "action": "open"}, {"step": 2, "door": "gate", "action": "open"},
    {"step": 5, "door": "gate", "action": "unlock"}])");
  const Collider handle = arena.collider(arena.layout().doors[0].piece);
  EXPECT_EQ(run_for(arena, 14),
            "2 door_refused gate locked; 5 door_transitioning gate closed; 8 door_closed gate; "
            "12 door_transitioning gate open; ");
  EXPECT_TRUE(stands_at(arena, {45, 0, 50}, 0, 1e-12));
  EXPECT_EQ(arena.agents()[0].hit, "gate");
  EXPECT_EQ(run_for(arena, 1), "15 door_open gate; ");
  EXPECT_TRUE(stands_at(arena, {46, 0, 50}));
  EXPECT_EQ(arena.agents()[0].hit, "");
  EXPECT_FALSE(arena.world().get(handle).enabled);
}

TEST(Doors, WaitForOrPushAnAgentInTheOpening) {
  const std::string shut = R"(, "timeline": [{"step": 1, "door": "gate", "action": "lock"}])";
  Arena waits = room(split_by_gate(R"("state": "open")"), rat(R"("position": [49, 50], )" + eastward) + shut);
  EXPECT_EQ(run_for(waits, 9), "1 door_waiting gate rat; 7 door_locked gate; ");

  const std::string pushing = split_by_gate(R"("state": "open", "when_occupied": "push")");
  Arena pushes = room(pushing, rat(R"("position": [49, 52])") + shut);
  EXPECT_EQ(run_for(pushes, 2), "1 door_pushed gate rat; 1 door_locked gate; ");
  EXPECT_TRUE(stands_at(pushes, {45, 0, 52}));

  Arena crowded =
      room(pushing, rat(R"("position": [49, 52]}, {"id": "other", "position": [43, 52], "radius": 2.5)") + shut);
  run_for(crowded, 1);
  EXPECT_TRUE(stands_at(crowded, {55, 0, 52}));
}

TEST(Snapshots, ReplaceEveryPieceAndMoveAgentsOut) {
  Arena arena = room(split_by_gate(R"("state": "open")"), rat(R"("position": [21, 30])"));
  const Collider old = arena.collider(0);
  const Arena before = arena;
  LayoutDef next{.use_outer_walls = true, .walls = {{"new", Rect{{10, 0}, {12, 100}}}}};
  next.doors = {{"bad", "nowhere", {}, 1}};
  EXPECT_TRUE(test::refuses([&] { arena.apply(next); }, {"bad"}));
  EXPECT_TRUE(arena.world().contains(old));
  EXPECT_EQ(io::store_arena(arena), io::store_arena(before));

  next.doors.clear();
  arena.apply(next);
  EXPECT_FALSE(arena.world().contains(old));
  EXPECT_EQ(arena.world().size(), 10U);
  EXPECT_TRUE(before.world().contains(old));
  EXPECT_EQ(run_for(arena, 1), "1 snapshot arena; 1 relocated rat new; ");
  EXPECT_TRUE(stands_at(arena, {25, 0, 30}));

  // The nearer side of this wall is outside the room; then the room shrinks away from the agent.
  arena.place(0, {96, 50});
  arena.apply({.use_outer_walls = true, .walls = {{"east", Rect{{80, 0}, {20, 100}}}}});
  EXPECT_TRUE(stands_at(arena, {77, 0, 50}));
  arena.apply({.size = {40, 40}, .use_outer_walls = true});
  EXPECT_TRUE(stands_at(arena, {37, 0, 37}, 0, 1e-4));
}

TEST(Agents, BlockEachOtherUnlessTheirFiltersSayOtherwise) {
  const auto meet = [](const std::string& filter) {
    Arena arena = room("", rat(R"("position": [20, 50], )" + eastward + filter +
                               R"(}, {"id": "b", "position": [40, 50], "radius": 3)"));
    run_for(arena, 40);
    EXPECT_TRUE(stands_at(arena, {40, 0, 50}, 1));
    return arena;
  };
  EXPECT_TRUE(stands_at(meet(""), {34, 0, 50}));
  EXPECT_EQ(meet("").agents()[0].hit, "b");
  EXPECT_TRUE(stands_at(meet(R"(, "filter": {"mask": ["solid"]})"), {60, 0, 50}));
}

TEST(Agents, InACrowdNeverOverlap) {
  ArenaDef def{.layout = {.size = {40, 40}, .use_outer_walls = true}};
  for (int i = 0; i < 49; ++i) {
    const int column = i % 7, row = i / 7;
    def.agents.push_back({.id = std::to_string(i),
                          .position = {5.0 + 5 * column, 5.0 + 5 * row},
                          .radius = 2,
                          .moves = Forage{10.0 + i}});
  }
  Arena arena(def);
  for (int step = 0; step < 300; ++step) {
    arena.step();
    for (std::size_t a = 0; a < 49; ++a) {
      for (std::size_t b = 0; b < a; ++b)
        ASSERT_GT(length(arena.agents()[a].position - arena.agents()[b].position), 4 - 1e-6);
    }
  }
  for (const Agent& agent : arena.agents()) EXPECT_GT(agent.distance, 20);
}

TEST(Agents, WalkOverAndUnderASolidBridgeAndThroughScenery) {
  for (const bool solid : {true, false}) {
    Arena arena = room(R"("structures": [{"id": "bridge", "type": "bridge", "rect": [40, 40, 20, 20], "height": 10,
                           "ramp_length": 20, "collision": )" +
                           std::string(solid ? "true" : "false") + "}]",
                       rat(R"("position": [10, 50], )" + eastward));
    run_for(arena, 40);
    EXPECT_TRUE(stands_at(arena, {50, solid ? 10.0 : 0.0, 50}));
    run_for(arena, 40);
    EXPECT_TRUE(stands_at(arena, {90, 0, 50}));
    arena.place(0, {50, 10});
    arena.steer(0, {0, 10});
    run_for(arena, 40);
    EXPECT_TRUE(stands_at(arena, {50, 0, 50}));
    arena.place(0, {50, 50}, 10);
    run_for(arena, 30);
    EXPECT_TRUE(stands_at(arena, {50, 0, 80}));
  }
}

TEST(Agents, FollowWaypointsAndTracks) {
  Arena route = room(
      "", rat(R"("position": [10, 10], "moves": {"type": "waypoints", "points": [[20, 10], [20, 30]], "speed": 30})"));
  run_for(route, 4);
  EXPECT_TRUE(stands_at(route, {20, 0, 12}));
  EXPECT_NEAR(route.agents()[0].heading, 90, 1e-9);
  run_for(route, 40);
  EXPECT_TRUE(stands_at(route, {20, 0, 30}));

  Arena track = room(split_by_gate(R"("state": "closed")"),
                     rat(R"("moves": {"type": "track", "samples": [[0, 10, 10], [1, 20, 30], [2, 90, 20]]})"));
  run_for(track, 5);
  EXPECT_TRUE(stands_at(track, {15, 0, 20}));
  run_for(track, 25);
  EXPECT_TRUE(stands_at(track, {45, 0, 20}));
}

TEST(Agents, ForageSmoothlyAllOverTheirRoom) {
  for (const bool walls : {true, false}) {
    Arena arena({.layout = {.use_outer_walls = walls},
                 .agents = {{.id = "rat", .position = {50, 50}, .radius = 3, .moves = Forage{20}}}});
    std::array<int, 25> visits{};
    for (int step = 0; step < 20'000; ++step) {
      const double heading = arena.agents()[0].heading;
      arena.step();
      const Vec3 feet = arena.agents()[0].position;
      ASSERT_LT(std::abs(std::remainder(arena.agents()[0].heading - heading, 360)), 50);
      ASSERT_LE(max_component(abs(feet - Vec3{50, 0, 50})), 50);
      ++visits.at(5 * static_cast<int>(feet.x / 20.001) + static_cast<int>(feet.z / 20.001));
    }
    EXPECT_GT(*std::ranges::min_element(visits), 400);
    EXPECT_LT(*std::ranges::max_element(visits), 1600);
  }
}

TEST(Senses, RaysSightAndCamera) {
  Arena arena = room(
      split_by_gate(R"("state": "closed")") +
          R"(, "structures": [{"id": "up", "type": "ramp", "rect": [10, 70, 20, 8], "height": 50}])",
      rat(R"("position": [20, 50], "sensors": {"rays": 3, "range": 60}}, {"id": "b", "position": [20, 20], "radius": 3},
                            {"id": "c", "position": [70, 50], "radius": 3}, {"id": "d", "position": [20, 60], "radius": 0.9)") +
          R"(, "camera": {"follow": "rat", "offset": [0, 0, 40], "radius": 1, "margin": 0.5})");
  const std::vector<double> ranges = arena.sense(0);
  ASSERT_EQ(ranges.size(), 3U);
  EXPECT_LT(length(Vec3{ranges[0], ranges[1], ranges[2]} - Vec3{27, 28, 50}), 1e-9);
  EXPECT_FALSE(arena.sees(0, 2));
  arena.act(arena.door_index("gate"), DoorAction::open);
  EXPECT_NEAR(arena.sense(0)[1], 47, 1e-9);
  EXPECT_TRUE(arena.sees(0, 2));
  EXPECT_FALSE(arena.line_of_sight({20, 3, 50}, {20, 3, 90}));
  EXPECT_LT(length(arena.camera()->position - Vec3{20, 3, 68.5}), 1e-6);
  EXPECT_EQ(arena.layout().pieces[*arena.camera()->blocked_by].id, "up");
}

TEST(Triggers, FireOnRegionsAndTheSummaryCountsThem) {
  Arena arena = room(split_by_gate(R"("state": "open")") + R"(, "regions": [
    {"id": "west", "rect": [0, 0, 50, 100]}, {"id": "goal", "circle": {"center": [70, 50], "radius": 5}},
    {"id": "never", "polygon": [[0, 0], [9, 0], [0, 9]]}])",
                     rat(R"("position": [40, 50], )" + eastward) + R"(, "triggers": [
    {"on": "leave", "region": "west", "once": true, "delay_steps": 8, "do": [{"door": "gate", "action": "close"}]},
    {"on": "leave", "region": "goal", "do": [{"end": "done"}]}])");
  Arena copy = arena;
  EXPECT_EQ(
      run_for(copy, 36),
      "0 enter rat west; 10 leave rat west; 18 door_closed gate; 25 enter rat goal; 36 leave rat goal; 36 end done; ");
  Summary summary;
  for (summary.add(arena); !arena.finished(); summary.add(arena)) arena.step();
  EXPECT_EQ(summary.steps, 36U);
  EXPECT_EQ(summary.end_reason, "done");
  const std::vector<RegionVisits>& visits = summary.agents[0].regions;
  ASSERT_EQ(visits.size(), 3U);
  EXPECT_EQ(std::tuple(visits[0].time, visits[0].entries, visits[0].first_entry), std::tuple(0.9, 1U, 0.0));
  EXPECT_EQ(std::tuple(visits[1].time, visits[1].entries, visits[1].first_entry), std::tuple(1.1, 1U, 2.5));
  EXPECT_FALSE(visits[2].first_entry);
  EXPECT_NEAR(summary.agents[0].distance, 36, 1e-9);
}

}  // namespace
}  // namespace tamis::arena
