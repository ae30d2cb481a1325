#include <gtest/gtest.h>

#include "soft/scenes.hpp"
#include "support/refusal.hpp"

namespace tamis::soft::test {
namespace {

using tamis::test::refuses;

TEST(Edits, ForcesOverwriteOrAdd) {
  System system = system_of({ball_at({}), ball_at({9, 0, 0})});
  const std::vector<Vec3> positions{{0, 0, 0}, {0.5, 0, 0}};
  std::vector<Vec3> forces(2, Vec3{1, 1, 1});
  system.forces(positions, forces, {.add = true});
  EXPECT_EQ(forces, (std::vector<Vec3>{{-1.5, 1, 1}, {3.5, 1, 1}}));
  system.forces(positions, forces);
  EXPECT_EQ(forces, (std::vector<Vec3>{{-2.5, 0, 0}, {2.5, 0, 0}}));
  EXPECT_EQ(std::get<BallDef>(system.get(Object{1})).position, positions[1]);
}

TEST(Edits, TypesAreSharedAndOverridden) {
  System system;
  system.set_type("actin", {.radius = 0.5, .stiffness = 10, .bend = 3});
  const Object a = system.add(FilamentDef{.points = {{-1, 0, 0}, {1, 0, 0}}, .type = "actin"});
  const Object b = system.add(FilamentDef{.points = {{0, 0.5, -1}, {0, 0.5, 1}}, .type = "actin", .bend = 7});
  EXPECT_NEAR(system.energy(), 0.625, 1e-12);
  system.set_type("actin", {.radius = 0.5, .stiffness = 20, .filter = MedyanFilter{2, 2}});
  EXPECT_EQ(system.energy(), 0);
  system.set_filter(a, MedyanFilter{});
  EXPECT_NEAR(system.energy(), 1.25, 1e-12);
  EXPECT_EQ(system.material(a).bend, 0);
  EXPECT_EQ(system.material(b).bend, 7);

  system.set_link_type("linker", {.no_collide = true, .stiffness = 4});
  const Bond bond = system.add_bond({.a = {a, 0}, .b = {b, 0}, .type = "linker"});
  EXPECT_EQ(system.link(bond).length, 0.5);
  EXPECT_EQ(system.energy(Terms::all), 0);
  system.set_link_type("linker", {});
  EXPECT_NEAR(system.energy(), 1.25, 1e-12);

  auto thinner = std::get<FilamentDef>(system.get(b));
  thinner.radius = 0;
  thinner.id = "thin";
  system.set(b, thinner);
  EXPECT_EQ(system.energy(), 0);
  EXPECT_EQ(system.find("thin"), b);
}

TEST(Edits, SayHowRowsMovedAndKeepBondsOnTheirSegments) {
  System system = system_of({filament_through({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}),
                             filament_through({{0, 5, 0}, {1, 5, 0}}), ball_at({9, 9, 9})});
  const Object first{0}, second{1}, ball{2};
  const Bond low = system.add_bond({.a = {first, 0}, .b = {ball}}),
             high = system.add_bond({.a = {ball}, .b = {first, 1}});

  const std::vector<Growth> growths{{second, End::minus, {-1, 5, 0}},
                                    {first, End::plus, {4, 0, 0}},
                                    {first, End::minus, {-3, 0, 0}},
                                    {first, End::minus, {-4, 0, 0}, 7}};
  EXPECT_EQ(system.grow(growths).sources(), (std::vector<std::int64_t>{-1, -1, 0, 1, 2, -1, -1, 3, 4, 5}));
  const auto grown = std::get<FilamentDef>(system.get(first));
  EXPECT_EQ(grown.points, (std::vector<Vec3>{{-4, 0, 0}, {-3, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {4, 0, 0}}));
  EXPECT_EQ(grown.rest_lengths, (std::vector<double>{7, 3, 1, 1, 2}));
  EXPECT_EQ(system.rows(second), (Rows{6, 3}));
  EXPECT_EQ(system.get(low).a.segment, 2);

  const std::vector<Tip> tips{{first, End::plus}, {first, End::minus}, {first, End::plus}};
  EXPECT_EQ(system.shrink(tips).sources(), (std::vector<std::int64_t>{1, 2, 3, 6, 7, 8, 9}));
  EXPECT_EQ(system.get(low).a.segment, 1);
  EXPECT_FALSE(system.contains(high));

  EXPECT_EQ(system.remove(first).splices, (std::vector<Splice>{{0, 3, 0}}));
  EXPECT_TRUE(system.bonds().empty());
  const Object added = system.add(ball_at({}));
  EXPECT_EQ(added, (Object{0, 1}));
  EXPECT_EQ(system.rows(added), (Rows{4, 1}));
  EXPECT_TRUE(refuses([&] { system.rows(first); }, {"removed"}));
}

TEST(Edits, BadInputNamesTheObjectAndChangesNothing) {
  const double nan = std::nan("");
  FilamentDef actin = filament_through({{0, 0, 0}, {2, 0, 0}});
  actin.id = "actin";
  System system = system_of({ball_at({1, 0.5, 0}), BoundaryDef{"wall", PlaneWall{}, 1}, actin});
  const Object ball{0}, wall{1}, filament{2};
  const SceneDef before = system.scene();
  const Result result = evaluate(system);
  const auto refuses_def = [&](const ObjectDef& def, std::initializer_list<std::string_view> words) {
    EXPECT_TRUE(system.check(def));
    EXPECT_TRUE(refuses([&] { system.add(def); }, words));
  };
  refuses_def(BallDef{.id = "b", .radius = -1}, {"ball 'b'", "radius", "negative"});
  refuses_def(BallDef{.stiffness = -2}, {"ball 3", "stiffness", "-2"});
  refuses_def(BallDef{.id = "b", .position = {nan, 0, 0}}, {"ball 'b'", "position"});
  refuses_def(BallDef{.id = "actin"}, {"actin", "same id"});
  refuses_def(BallDef{.id = "b", .filter = Box2DFilter{}}, {"ball 'b'", "box2d"});
  refuses_def(FilamentDef{.id = "f", .points = {{}}, .radius = 1, .stiffness = 1}, {"filament 'f'", "2 points"});
  refuses_def(FilamentDef{.id = "f", .points = {{}, {}}, .type = "tubulin"}, {"filament 'f'", "tubulin"});
  refuses_def(FilamentDef{.id = "f", .points = {{}, {}}, .radius = 1}, {"filament 'f'", "stiffness"});
  refuses_def(MembraneDef{.id = "m", .vertices = {{}, {}, {}}, .triangles = {{0, 1, 3}}, .radius = 1, .stiffness = 1},
              {"membrane 'm'", "triangle 0", "index 3"});
  refuses_def(BoundaryDef{"p", PlaneWall{{}, {}}, 1}, {"boundary 'p'", "normal"});
  refuses_def(BoundaryDef{"p", BoxWall{{1, 0, 0}, {}}, 1}, {"boundary 'p'", "min"});

  EXPECT_TRUE(refuses([&] { system.add_bond({.a = {filament}, .b = {Object{7}}}); }, {"actin", "nothing"}));
  EXPECT_TRUE(refuses([&] { system.add_bond({.a = {filament, 1}, .b = {ball}}); }, {"actin", "segment 1"}));
  EXPECT_TRUE(refuses([&] { system.add_bond({.a = {wall}, .b = {ball}, .stiffness = 1}); }, {"wall", "spring"}));
  EXPECT_TRUE(refuses([&] { system.set_type("t", {.radius = -1}); }, {"type 't'", "radius"}));
  EXPECT_TRUE(refuses([&] { system.set(ball, filament_through({{}, {}})); }, {"ball 0", "kind"}));
  EXPECT_TRUE(refuses([&] { system.shrink({filament}); }, {"actin", "last segment"}));
  EXPECT_TRUE(refuses([&] { system.grow(std::vector<Growth>{{filament}, {ball}}); }, {"ball 0", "filament"}));
  EXPECT_TRUE(refuses([&] { system.remove(std::vector<Object>{ball, Object{9}}); }, {"object 9"}));
  std::vector<Vec3> positions = positions_of(system), forces(3), too_few(2);
  EXPECT_TRUE(refuses([&] { system.forces(positions, too_few); }, {"3 rows", "2"}));
  EXPECT_TRUE(refuses([&] { system.forces(too_few, forces); }, {"3 rows", "2"}));
  positions[1].y = nan;
  EXPECT_TRUE(refuses([&] { system.forces(positions, forces); }, {"filament 'actin'", "row 1", "nan"}));

  EXPECT_TRUE(system.scene().objects == before.objects);
  EXPECT_TRUE(system.bonds().empty());
  EXPECT_EQ(evaluate(system), result);
  EXPECT_TRUE(refuses([] { const System one_way(Dialect::godot4); }, {"godot4", "one-way", "equal and opposite"}));
}

}  // namespace
}  // namespace tamis::soft::test
