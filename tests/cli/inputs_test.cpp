// Every kind of FILE, through the commands that take it.

#include <gtest/gtest.h>

#include "cli/support.hpp"

namespace tamis::test {
namespace {

/// These files are never edited: they stand for what users saved with version 1.
std::string fixture(std::string_view name) { return fmt::format("tests/fixtures/version-1/{}", name); }

TEST(VersionOne, ScenesKeepTheirMeaning) {
  EXPECT_EQ(pairs_of(run_tamis({"contacts", fixture("scene-3d.json"), "--json"})),
            "ground-hero ground-zone hero-sword");
  EXPECT_EQ(pairs_of(run_tamis({"contacts", fixture("scene-2d.json"), "--json"})), "ground-cart hero-coin");
}

TEST(VersionOne, ASoftSceneKeepsItsMeaning) {
  const std::string path = fixture("soft.json");
  // The balls piston and cargo, then actin, skin, and the boundaries floor, room, cell and tube.
  EXPECT_TRUE(rows_of(run_tamis({"matrix", path, "--json"})).starts_with("iibb"));
  EXPECT_EQ(run_tamis({"explain", path, "piston", "room", "--json"}).json()["response"].text(), "ignore");
  EXPECT_EQ(run_tamis({"explain", path, "cargo", "room", "--json"}).json()["response"].text(), "block");
  EXPECT_EQ(run_tamis({"explain", path, "cargo", "piston", "--json"}).json()["rule"].text(), "exclude");
  EXPECT_EQ(pairs_of(run_tamis({"contacts", path, "--json"})), "piston-actin cargo-actin");
}

TEST(VersionOne, AnArenaKeepsItsMeaning) {
  const auto hit = [](const std::string& from, const std::string& direction) {
    const Outcome outcome =
        run_tamis({"cast", fixture("arena.json"), "--from", from, "--direction", direction, "--json"});
    return fmt::format("{} {}", outcome.json()["hit"]["id"].text(), outcome.json()["hit"]["t"].number());
  };
  EXPECT_EQ(hit("30,5,40", "1,0,0"), "gate 18");
  EXPECT_EQ(hit("30,5,65", "1,0,0"), "outer/east 70") << "through the open door";
  EXPECT_EQ(hit("20,9,14", "0,-1,0"), "floor 9") << "through the ramp, which is scenery";
  EXPECT_EQ(hit("20,9,50", "0,-1,0"), "rat 3");
}

TEST(Inputs, EveryListingOfAnArenaSaysWhatIsNotSolid) {
  const std::string path = fixture("arena.json");
  for (std::vector<std::string> words : {std::vector<std::string>{"contacts", path},
                                         {"matrix", path},
                                         {"explain", path, "rat", "up"},
                                         {"distance", path, "rat", "up"},
                                         {"cast", path, "--collider", "rat", "--direction=1,0,0"}}) {
    EXPECT_NE(run_tamis(words).out.find("Not solid: flap, up."), std::string::npos) << words[0];
    words.emplace_back("--json");
    EXPECT_NE(run_tamis(words).out.find(R"("not_solid": ["flap", "up"])"), std::string::npos) << words[0];
  }
}

TEST(Inputs, AnEnginesProjectGivesFiltersAlone) {
  const Scratch scratch;
  const std::string path = scratch.write("legs.xml", R"(<mujoco><worldbody>
      <body><freejoint/><geom name="left" size="1" contype="2" conaffinity="4"/></body>
      <body><freejoint/><geom name="right" size="1" contype="4" conaffinity="2"/></body></worldbody></mujoco>)");
  EXPECT_EQ(rows_of(run_tamis({"matrix", path, "--json"})), "ib bi");
  EXPECT_TRUE(run_tamis({"distance", path, "left", "right"}).refused({"legs.xml", "only the filters"}));
}

TEST(Inputs, AMisspeltKindIsRecognised) {
  EXPECT_TRUE(run_on("matrix", R"({"arenna": {}})").refused({"did you mean 'arena'"}));
  EXPECT_TRUE(run_on("matrix", R"({"filament": []})").refused({"did you mean 'filaments'"}));
  EXPECT_TRUE(run_on("matrix", R"({"coliders": []})").refused({"did you mean 'colliders'"}));
}

}  // namespace
}  // namespace tamis::test
