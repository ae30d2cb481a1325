// `contacts`, `distance` and `cast`.

#include <gtest/gtest.h>

#include <set>

#include "cli/support.hpp"
#include "tamis/io/scene_query.hpp"

namespace tamis::test {
namespace {

std::string ball_at(std::string_view id, const Vec3& at, double radius = 1, std::string_view more = "") {
  return fmt::format(R"({{"id": "{}", "shape": {{"type": "sphere", "radius": {}}}, "position": [{}, {}, {}], {}}},)",
                     id, radius, at.x, at.y, at.z, more);
}

std::string box_at(std::string_view id, const Vec3& at, std::string_view more = "") {
  return fmt::format(
      R"({{"id": "{}", "shape": {{"type": "box", "half_extents": [1, 1, 1]}}, "position": [{}, {}, {}], {}}},)", id,
      at.x, at.y, at.z, more);
}

void expect_one_contact(const Outcome& outcome, double distance, const Vec3& normal) {
  const io::Json contact = outcome.json()["contacts"].tuple(1)[0];
  EXPECT_NEAR(contact["distance"].number(), distance, 1e-12) << outcome.out;
  EXPECT_NEAR(length(contact["normal"].vec<3>() - normal), 0, 1e-12) << outcome.out;
}

TEST(Contacts, TwoSpheres) {
  const std::string scene = scene_of(ball_at("a", {}) + ball_at("b", {1.5, 0, 0}) + ball_at("c", {9, 0, 0}));
  EXPECT_EQ(run_on("contacts", scene).out, R"({
  "contacts": [
    {"a": "a", "b": "b", "response": "block", "distance": -0.5, "normal": [1, 0, 0], "point_a": [1, 0, 0], "point_b": [0.5, 0, 0]}
  ]
}
)");
  EXPECT_EQ(run_on("contacts", scene, {}).out,
            "a  b  response  distance  normal     point on a  point on b\n"
            "a  b  block     -0.5      (1, 0, 0)  (1, 0, 0)   (0.5, 0, 0)\n"
            "1 contact among 3 colliders.\n");
}

TEST(Contacts, DistancesAndNormals) {
  EXPECT_EQ(pairs_of(run_on("contacts", scene_of(""))), "");
  EXPECT_EQ(pairs_of(run_on("contacts", scene_of(ball_at("a", {}) + ball_at("b", {1.5, 1.5, 0})))), "");
  expect_one_contact(run_on("contacts", scene_of(box_at("a", {}) + box_at("b", {2, 0, 0}))), 0, {1, 0, 0});
  expect_one_contact(
      run_on("contacts", scene_of(ball_at("a", {}) + ball_at("b", {0, 2.25, 0})), {"--margin", "0.5", "--json"}), 0.25,
      {0, 1, 0});
  expect_one_contact(run_on("contacts", scene_of(R"(
      {"id": "a", "shape": {"type": "capsule", "from": [-1, 0, 0], "to": [1, 0, 0], "radius": 0.5}},
      {"id": "b", "shape": {"type": "capsule", "from": [0, 0.75, -1], "to": [0, 0.75, 1], "radius": 0.5}})")),
                     -0.25, {0, 1, 0});
  expect_one_contact(
      run_on("contacts",
             scene_of(R"({"id": "ground", "shape": {"type": "halfspace", "normal": [0, 1, 0]}},)" +
                      box_at("crate", {0, 1, 0}, R"("rotation": [0, 0, 0.3826834323650898, 0.9238795325112867])"))),
      1 - std::sqrt(2.0), {0, 1, 0});
  expect_one_contact(
      run_on("contacts", scene_of(ball_at("a", {1e9, 0, 0}, 0.125) + ball_at("b", {1e9 + 0.1875, 0, 0}, 0.125) +
                                  ball_at("c", {1e9 + 1, 0, 0}, 0.125))),
      -0.0625, {1, 0, 0});
}

TEST(Contacts, FollowThePairRules) {
  const std::string_view grouped = R"("filter": {"layers": 0, "mask": 0, "group": 2})";
  const std::string groups =
      ball_at("a", {}, 1, grouped) + ball_at("b", {1, 0, 0}, 1, grouped) + ball_at("c", {0, 1, 0});
  EXPECT_EQ(pairs_of(run_on("contacts", scene_of(groups, R"("dialect": "box2d",)"))), "a-b");

  const std::string envs = box_at("floor", {0, -1, 0}, R"("static": true)") +
                           ball_at("a", {0, 0.5, 0}, 1, R"("env": 0)") + ball_at("b", {0, 0.5, 0}, 1, R"("env": 1)");
  EXPECT_EQ(pairs_of(run_on("contacts", scene_of(envs))), "floor-a floor-b");

  const std::string blind = ball_at("coin", {}, 1, R"("filter": {"mask": 0})") + ball_at("hero", {1, 0, 0});
  const Outcome one_way = run_on("contacts", scene_of(blind, R"("dialect": "godot4",)"));
  EXPECT_EQ(one_way.json()["contacts"].tuple(1)[0]["response"].text(), "block");
  EXPECT_EQ(one_way.json()["contacts"].tuple(1)[0]["one_way"].text(), "hero");
}

TEST(Contacts, AColliderWithoutAShapeIsNoted) {
  const Outcome outcome = run_on("contacts", scene_of(R"({"id": "idea"},)" + ball_at("a", {}) + ball_at("b", {})));
  EXPECT_EQ(pairs_of(outcome), "a-b");
  EXPECT_NE(outcome.err.find("idea"), std::string::npos);
}

TEST(Contacts, TooManyPairsAreRefusedAndNoneIsDropped) {
  std::string heap;
  for (int i = 0; i < 100; ++i) heap += ball_at(std::to_string(i), {});
  EXPECT_TRUE(run_on("contacts", scene_of(heap), {"--limit", "pairs=4949"}).refused({"input.json", "--limit pairs=N"}));
  const Outcome alone = run_on("contacts", scene_of(heap), {"--limit", "pairs=4950", "--threads", "1", "--json"});
  EXPECT_EQ(alone.json()["contacts"].size(), 4950);
  EXPECT_EQ(run_on("contacts", scene_of(heap), {"--threads", "2", "--json"}).out, alone.out);
}

TEST(Distance, IgnoresFiltersAndNamesParts) {
  const std::string scene = scene_of(ball_at("a", {0, 5, 0}, 1, R"("enabled": false)") + R"({"id": "idea"},
      {"id": "pair", "shape": {"type": "compound", "children": [{"shape": {"type": "sphere", "radius": 1}},
          {"shape": {"type": "sphere", "radius": 1}, "position": [0, 2, 0]}]}},
      {"id": "up", "shape": {"type": "halfspace", "normal": [0, 1, 0]}},
      {"id": "east", "shape": {"type": "halfspace", "normal": [1, 0, 0]}})");
  const Outcome outcome = run_on("distance", scene, {"a", "pair", "--json"});
  EXPECT_EQ(outcome.json()["distance"].number(), 1);
  EXPECT_EQ(outcome.json()["normal"].vec<3>(), Vec3(0, -1, 0));
  EXPECT_EQ(outcome.json()["point_b"].vec<3>(), Vec3(0, 3, 0));
  EXPECT_EQ(outcome.json()["part"].whole(), 1);
  EXPECT_TRUE(run_on("distance", scene, {"a", "pair"}).out.starts_with("distance       1 (apart)\n"));
  EXPECT_NE(run_on("distance", scene, {"up", "east", "--json"}).out.find(R"("distance": null)"), std::string::npos);
  EXPECT_TRUE(run_on("distance", scene, {"a", "idea"}).refused({"idea", "no 'shape'"}));
  EXPECT_TRUE(run_on("distance", scene, {"a", "par"}).refused({"did you mean 'pair'"}));
}

/// "id t", or "none".
std::string cast_along_x(std::vector<std::string> options) {
  const std::string scene = scene_of(
      ball_at("me", {}, 1, R"("filter": {"mask": 2})") + ball_at("off", {3, 0, 0}, 1, R"("enabled": false)") +
          box_at("zone", {5, 0, 0}, R"("sensor": true)") + box_at("fog", {9, 0, 0}) +
          box_at("wall", {13, 0, 0}, R"("filter": {"layers": 2})") + R"({"id": "probe", "filter": {"layers": 4}})",
      R"("dialect": "box2d",)");
  options.insert(options.end(), {"--direction=2,0,0", "--json"});
  const Outcome outcome = run_on("cast", scene, options);
  const io::Json hit = outcome.json()["hit"];
  return hit ? fmt::format("{} {}", hit["id"].text(), hit["t"].number()) : "none";
}

TEST(Cast, MeetsWhatItIsAskedTo) {
  EXPECT_EQ(cast_along_x({"--from=0,0,0"}), "me 0");
  EXPECT_EQ(cast_along_x({"--from", "-3,0,0"}), "me 1");
  EXPECT_EQ(cast_along_x({"--from=2,0,0"}), "fog 3");
  EXPECT_EQ(cast_along_x({"--from=2,0,0", "--max", "2.9"}), "none");
  EXPECT_EQ(cast_along_x({"--from=0,0,0", "--as", "me"}), "wall 6");
  EXPECT_EQ(cast_along_x({"--from=0,0,0", "--as", "probe"}), "zone 2");
  EXPECT_EQ(cast_along_x({"--collider", "me"}), "wall 5.5");
  EXPECT_EQ(cast_along_x({"--collider", "fog"}), "wall 1");
  EXPECT_EQ(cast_along_x({"--collider", "me", "--as", "fog"}), "zone 1.5");
}

TEST(Cast, RefusesAMeaninglessQuery) {
  const auto cast = [](const std::vector<std::string>& options) { return run_on("cast", scene_of(""), options); };
  EXPECT_TRUE(cast({"--direction=1,0,0"}).refused({"--from", "--collider"}));
  EXPECT_TRUE(cast({"--from=0,0,0"}).refused({"--direction is required"}));
  EXPECT_TRUE(cast({"--from=0,0", "--direction=1,0,0"}).refused({"--from", "3D"}));
  EXPECT_TRUE(cast({"--from=0,nan,0", "--direction=1,0,0"}).refused({"--from", "not a number"}));
  EXPECT_TRUE(cast({"--from=0,0,0", "--direction=0,0,0"}).refused({"--direction", "zero"}));
  EXPECT_TRUE(cast({"--from=0,0,0", "--direction=1,0,0", "--max=-1"}).refused({"--max"}));
}

TEST(Examples, TheirContactsAreAsTheirCommentsSay) {
  const auto contacts = [](const std::string& path) { return pairs_of(run_tamis({"contacts", path, "--json"})); };
  EXPECT_EQ(contacts("examples/trigger.json"), "floor-hero zone-hero hero-ghost");
  EXPECT_EQ(contacts("examples/medyan.json"), "actin-sieve vesicle-net");
  EXPECT_EQ(contacts("examples/dragengine.json"), "ground-guard ground-spy alarm-guard");
}

TEST(Examples, InTheBox2DHeapAllKindsOverlapAndOnlySomeMeet) {
  const std::string path = "examples/box2d-filtering.json";
  const auto kinds = [](std::string_view a, std::string_view b) { return std::string{a.front(), b.front()}; };
  std::set<std::string> overlapping, meeting;
  const auto scene = std::get<io::Scene2>(io::read_scene(io::Source::from_file(path)));
  for (std::size_t i = 1; i < scene.colliders.size(); ++i) {
    for (std::size_t j = i + 1; j < scene.colliders.size(); ++j) {
      const std::string &a = scene.colliders[i].id, &b = scene.colliders[j].id;
      if (io::distance(scene, a, b).distance < 0) overlapping.insert(kinds(a, b));
    }
  }
  const Outcome outcome = run_tamis({"contacts", path, "--json"});
  for (const io::Json contact : outcome.json()["contacts"].items()) {
    meeting.insert(kinds(contact["a"].text(), contact["b"].text()));
  }
  EXPECT_EQ(overlapping.size(), 10);
  EXPECT_EQ(meeting, (std::set<std::string>{"gr", "gc", "gp", "rr", "rc", "rt", "cc", "cp", "tt", "pp"}));
}

}  // namespace
}  // namespace tamis::test
