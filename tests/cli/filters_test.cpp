// `matrix` and `explain`.

#include <gtest/gtest.h>

#include "cli/support.hpp"

namespace tamis::test {
namespace {

std::string matrix_of(std::string_view top, const std::vector<std::string_view>& filters) {
  std::string colliders;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    colliders += fmt::format(R"({{"id": "c{}", "filter": {}}},)", i, filters[i]);
  }
  return rows_of(run_on("matrix", scene_of(colliders, top)));
}

TEST(Matrix, NamedLayers) {
  EXPECT_EQ(matrix_of("", {"null", "null"}), "bb bb");
  EXPECT_EQ(matrix_of(R"("rules": [{"between": ["ghost", "*"], "response": "ignore"},
                                   {"between": ["ghost", "floor"], "response": "block"},
                                   {"between": ["coin", "hero"], "response": "overlap"}],)",
                      {R"({"layers": ["hero"]})", R"({"layers": ["hero", "ghost"]})", R"({"layers": ["coin"]})",
                       R"({"layers": ["floor"]})"}),
            "biob iiib oibb bbbb");
}

TEST(Matrix, Medyan) {
  const std::string_view top = R"("dialect": "medyan", "layers": ["filament", "ball", "membrane"],)";
  const std::string_view opts_out = R"({"collision_layers": 2, "no_collide_mask": 2})";
  EXPECT_EQ(matrix_of(top, {"null", opts_out, opts_out}), "bbb bii bii");
  EXPECT_EQ(matrix_of(top, {"null", opts_out, "null"}), "bbb bib bbb");
  EXPECT_EQ(matrix_of(top, {R"({"collision_layers": ["filament"]})", R"({"collision_layers": ["ball"]})",
                            R"({"collision_layers": ["membrane"], "no_collide_mask": ["ball", "membrane"]})",
                            R"({"collision_layers": ["membrane"], "no_collide_mask": ["filament", "membrane"]})"}),
            "bbbi bbib biii ibii");
  EXPECT_EQ(matrix_of(top, {R"({"layers": 3})", R"({"layers": 1, "mask": 1})", R"({"layers": 0})"}), "bib iib bbb");
}

TEST(Matrix, Dragengine) {
  const std::string_view top = R"("dialect": "dragengine",)";
  EXPECT_EQ(matrix_of(top, {R"({"category": {"bits": [6]}, "filter": {"bits": [2, 4, 5]}})",
                            R"({"category": {"bits": [4]}, "filter": {"bits": [3, 4, 6]}})",
                            R"({"category": {"bits": [4]}, "filter": {"bits": [0, 3, 4, 5]}})"}),
            "ibi bbb ibb");
  EXPECT_EQ(matrix_of(top, {R"({"category": 0, "filter": 0})", "null",
                            R"({"category": {"bits": [63]}, "filter": "0x8000000000000000"})",
                            R"({"category": 9223372036854775808, "filter": 18446744073709551615})"}),
            "iiii iiii iibb iibb");
}

TEST(Matrix, Box2D) {
  const std::string_view top = R"("dialect": "box2d2",)";
  EXPECT_EQ(matrix_of(top, {R"({"categoryBits": "0x0001", "maskBits": "0x0006"})", R"({"layers": 2, "mask": 7})",
                            R"({"layers": 3, "mask": 4})", R"({"layers": 4, "mask": 6})"}),
            "ibii bbib iiib ibbb");
  EXPECT_EQ(matrix_of(top, {R"({"layers": 1, "mask": 7})", R"({"layers": 2, "mask": 11})",
                            R"({"layers": 4, "mask": 5})", R"({"layers": 8, "mask": 10})"}),
            "bbbi bbib bibi ibib");
  EXPECT_EQ(
      matrix_of(top, {R"({"groupIndex": -1})", R"({"groupIndex": -2})", R"({"maskBits": 0, "group": 1})", "null"}),
      "ibib biib iibi bbib");
}

TEST(Matrix, OtherEngines) {
  const std::string_view player = R"({"collision_layer": 1, "collision_mask": 2})";
  const std::string_view coin = R"({"collision_layer": 2, "collision_mask": 0})";
  EXPECT_EQ(matrix_of(R"("dialect": "godot3",)", {player, coin}), "ib bi");
  EXPECT_EQ(matrix_of(R"("dialect": "godot4",)", {player, coin, R"({"layers": 0, "mask": 0})"}), "ibi iii iii");
  EXPECT_EQ(matrix_of(R"("dialect": "chipmunk",)", {R"({"categories": 1, "group": 5})", R"({"group": 6})"}), "ib bi");
  EXPECT_EQ(matrix_of(R"("dialect": "mujoco",)", {R"({"contype": 2, "conaffinity": 4})", R"({"layers": 4, "mask": 2})",
                                                  "null", R"({"contype": 0, "conaffinity": 0})"}),
            "ibii biii iibi iiii");
}

TEST(Matrix, FoldsIdenticalRowsForPeople) {
  const std::string scene = scene_of(R"({"id": "wall", "static": true}, {"id": "球"}, {"id": "door", "static": true},
                                        {"id": "zone", "sensor": true})");
  EXPECT_EQ(run_on("matrix", scene, {}).out,
            "         wall  球  zone\n"
            "wall +1   ·    ■    ○\n"
            "球        ■    ■    ○\n"
            "zone      ○    ○    ○\n"
            "\n"
            "■ block  ○ overlap  · ignore   A cell is what its row does on meeting its column.\n"
            "wall also stands for door\n");
  EXPECT_NE(run_on("matrix", scene, {"--no-fold"}).out.find("\ndoor "), std::string::npos);
  EXPECT_NE(run_on("matrix", scene, {"--color", "always"}).out.find("\x1b[32m■\x1b[0m"), std::string::npos);
  EXPECT_TRUE(run_on("matrix", scene, {"--json", "--limit", "matrix_names=3"}).refused({"matrix_names"}));
}

TEST(Matrix, NumbersTheColumnsOfAWideGrid) {
  std::string colliders;
  for (int i = 0; i < 12; ++i) colliders += fmt::format(R"({{"id": "long-name-{0:02}", "env": {0}}},)", i);
  EXPECT_TRUE(run_on("matrix", scene_of(colliders), {})
                  .out.starts_with("                                  1 1 1\n"
                                   "                1 2 3 4 5 6 7 8 9 0 1 2\n"
                                   " 1 long-name-00 ■ · · · · · · · · · · ·\n"));
}

const std::string ladder_scene = scene_of(
    R"({"id": "a", "body": "rig", "env": 1, "filter": {"group": 3}}, {"id": "twin", "body": "rig", "filter": {"group": 3}},
       {"id": "far", "env": 2, "filter": {"group": 3}}, {"id": "off", "enabled": false}, {"id": "cape", "body": "cloth"},
       {"id": "sword", "body": "cloth", "filter": {"mask": 0}}, {"id": "friend", "filter": {"mask": 0, "group": 3}},
       {"id": "wall", "static": true}, {"id": "floor", "static": true}, {"id": "room/zone", "sensor": true})",
    R"("dialect": "box2d", "layers": ["solid"], "exclude": [["rig", "cloth"]], "include": [["a", "sword"]],)");

TEST(Explain, NamesTheFirstRuleThatApplies) {
  const std::vector<std::array<std::string, 4>> cases{
      {"a", "off", "ignore", "disabled"}, {"a", "far", "ignore", "env"},          {"a", "sword", "block", "include"},
      {"a", "cape", "ignore", "exclude"}, {"a", "twin", "ignore", "body"},        {"wall", "floor", "ignore", "static"},
      {"a", "friend", "block", "group"},  {"wall", "friend", "ignore", "layers"}, {"a", "zone", "overlap", "layers"}};
  for (const auto& [a, b, response, rule] : cases) {
    const Outcome outcome = run_on("explain", ladder_scene, {a, b, "--json"});
    EXPECT_EQ(outcome.json()["response"].text(), response) << a << " " << b;
    EXPECT_EQ(outcome.json()["rule"].text(), rule) << a << " " << b;
    EXPECT_EQ(outcome.json()["causes"].size() > 0, response == "ignore") << a << " " << b;
  }
}

TEST(Explain, GivesEveryCauseWithTheLayersByName) {
  const Outcome outcome = run_on("explain", ladder_scene, {"twin", "sword", "--json"});
  const std::vector<io::Json> causes = outcome.json()["causes"].tuple(2);
  EXPECT_EQ(causes[0].text(), "exclude");
  EXPECT_EQ(causes[1].text(), "layers");
  const std::string text = run_on("explain", ladder_scene, {"twin", "sword"}).out;
  EXPECT_TRUE(text.starts_with("twin meeting sword: ignore\n  exclude ")) << text;
  EXPECT_NE(text.find("0x1 (solid)", text.find("also layers")), std::string::npos) << text;
  EXPECT_TRUE(run_on("explain", ladder_scene, {"twin", "swrd"}).refused({"did you mean 'sword'"}));
}

TEST(Explain, ShowsBothDirectionsWhereTheyDiffer) {
  const std::string scene = scene_of(R"({"id": "a"}, {"id": "b", "filter": {"mask": 0}})", R"("dialect": "godot4",)");
  EXPECT_EQ(run_on("explain", scene, {"a", "b", "--json"}).json()["reverse"].text(), "ignore");
  EXPECT_NE(run_on("explain", scene, {"a", "b"}).out.find("b meeting a: ignore"), std::string::npos);
}

}  // namespace
}  // namespace tamis::test
