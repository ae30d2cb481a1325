#include "projects/fixtures.hpp"
#include "support/program.hpp"
#include "tamis/io/load.hpp"

namespace tamis::test {
namespace {

constexpr std::string_view shapes_scene = R"({"dialect": "box2d2", "dimensions": 2,
  "expect": {"rectangle": ["rectangle", "circle", "triangle"], "circle": ["circle", "rectangle", "pentagon"],
             "triangle": ["triangle", "rectangle"], "pentagon": ["pentagon", "circle"]},
  "colliders": [
    {"id": "rectangle", "filter": {"categoryBits": 1, "maskBits": 6}},
    {"id": "circle", "filter": {"categoryBits": 2, "maskBits": 7}, "shape": {"type": "circle", "radius": 2}, "position": [3, 4]},
    {"id": "triangle", "filter": {"categoryBits": 3, "maskBits": 4}},
    {"id": "pentagon", "filter": {"categoryBits": 4, "maskBits": 6}}]})";

TEST(LintCommand, GivesPlacesAndFailsUntilFindingsAreSilenced) {
  const Scratch folder;
  const std::string scene = folder.write("shapes.json", shapes_scene);
  const Outcome text = run_tamis({"lint", scene});
  EXPECT_EQ(text.status, 1);
  EXPECT_TRUE(mentions(
      text.out, {"shapes.json:7: warning: ", "[overlapping-layers]", "triangle categoryBits 0x4, maskBits 0x5"}));
  const Outcome json = run_tamis({"lint", scene, "--json", "--ignore", "expectation"});
  EXPECT_TRUE(mentions(json.out, {R"("severity": "warning")", R"("objects": ["triangle"])", R"("line": 7)"}));
  EXPECT_EQ(
      run_tamis({"lint", scene, "--ignore", "expectation,meets-nothing", "--ignore", "overlapping-layers"}).status, 0);
  EXPECT_TRUE(run_tamis({"lint", scene, "--ignore", "everything"}).refused({"everything"}));
  EXPECT_EQ(run_tamis({"lint", fixture("godot4")}).status, 1);
  EXPECT_EQ(run_tamis({"lint", fixture("godot4"), "--space", "3d"}).status, 0);
}

TEST(ConvertCommand, MendsASceneFromExpectAndKeepsItsGeometry) {
  const Scratch folder;
  const std::string scene = folder.write("shapes.json", shapes_scene), mended = folder.path("mended.json");
  EXPECT_TRUE(run_tamis({"convert", scene, "--to", "box2d2", "--from-expect", "-o", mended, "--json"})
                  .json()["exact"]
                  .boolean());
  const io::Input input = io::load(mended);
  EXPECT_EQ(matrix_text(io::to_setup(input)), "bbb. bb.b b.b. .b.b");
  const auto& circle = std::get<io::Scene2>(input.content).colliders.at(1);
  EXPECT_TRUE(circle.shape && circle.position == (Vec2{3, 4}));
  EXPECT_EQ(run_tamis({"lint", mended}).status, 0);
  EXPECT_TRUE(run_tamis({"convert", scene, "--to", "ode", "-o", scene}).refused({"--overwrite-input"}));
  EXPECT_TRUE(
      mentions(run_tamis({"convert", scene, "--to", "godot4", "--emit", "gdscript"}).out, {"const CIRCLE_MASK"}));
}

TEST(ConvertCommand, WritesAProjectAsASceneWithTheSameMatrix) {
  const Scratch folder;
  const std::string out = folder.path("out.json");
  for (const auto& [project, dialect] : {std::pair{"godot3", "box2d"},
                                         {"godot4", "godot4"},
                                         {"unity", "medyan"},
                                         {"unreal", "named"},
                                         {"mjcf/arm.xml", "rapier"},
                                         {"arm.srdf", "mujoco"}}) {
    for (const bool keep_pairs : {false, true}) {
      Texts words{"convert", fixture(project), "--to", dialect, "-o", out};
      if (keep_pairs) words.emplace_back("--keep-pairs");
      ASSERT_EQ(run_tamis(words).status, 0) << project;
      const audit::Setup before = io::read_project(fixture(project)), after = io::to_setup(io::load(out));
      EXPECT_EQ(names_of(after), names_of(before));
      EXPECT_EQ(matrix_text(after), matrix_text(before)) << project;
      EXPECT_EQ(after.sieve().has_listed_pairs(), keep_pairs && before.sieve().has_listed_pairs());
    }
  }
}

TEST(ConvertCommand, LeavesASoftSceneSoft) {
  const Scratch folder;
  const std::string scene = folder.write("soft.json", R"({"balls": [
    {"id": "a", "position": [0, 0, 0], "radius": 1, "stiffness": 2},
    {"id": "b", "position": [1, 0, 0], "radius": 1, "stiffness": 2, "filter": {"layers": 2}},
    {"id": "c", "position": [0, 1, 0], "radius": 1, "stiffness": 2, "filter": {"mask": 2}}]})");
  ASSERT_EQ(run_tamis({"convert", scene, "--to", "box2d", "-o", folder.path("out.json")}).status, 0);
  const io::Input input = io::load(folder.path("out.json"));
  EXPECT_EQ(matrix_text(io::to_setup(input)), "bbb bb. b.b");
  EXPECT_EQ(std::get<soft::BallDef>(std::get<io::SoftScene>(input.content).def.objects.at(2)).stiffness, 2);
}

TEST(ConvertCommand, WritesNothingWhereNoFormIsExact) {
  const Scratch folder;
  const Outcome outcome =
      run_tamis({"convert", fixture("unreal"), "--to", "box2d", "-o", folder.path("out.json"), "--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_FALSE(outcome.json()["exact"].boolean());
  EXPECT_TRUE(mentions(outcome.out, {R"("a": "BlockAll", "b": "OverlapAll")"}));
  EXPECT_TRUE(std::filesystem::is_empty(io::to_path(folder.path())));
}

}  // namespace
}  // namespace tamis::test
