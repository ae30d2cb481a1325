// Each example's outcome, and a control in which the masks are cleared.

#include <gtest/gtest.h>

#include "tamis/filter/engines.hpp"
#include "tamis/io/soft_file.hpp"
#include "tamis/soft/dynamics.hpp"

namespace tamis::soft {
namespace {

enum class Masks : std::uint8_t { as_given, cleared };

System example(const std::string& name, Masks masks) {
  System system(io::read_soft_scene(io::Source::from_file("examples/" + name + ".json")).def);
  if (masks == Masks::as_given) return system;
  for (const Object object : system.objects()) {
    system.set_filter(object, MedyanFilter{static_cast<std::uint32_t>(system.material(object).filter.layers()), 0});
  }
  return system;
}

/// Of the objects whose ids start so.
std::vector<Vec3> points_of(const System& system, std::string_view prefix) {
  std::vector<Vec3> points;
  for (const Object object : system.objects()) {
    if (!id_of(system.get(object)).starts_with(prefix)) continue;
    const Rows rows = system.rows(object);
    for (const Vec3& point : system.positions().subspan(rows.first, rows.count)) points.push_back(point);
  }
  EXPECT_FALSE(points.empty()) << prefix;
  return points;
}

Aabb3 extent_of(const System& system, std::string_view prefix) {
  Aabb3 extent;
  for (const Vec3& point : points_of(system, prefix)) extent = merged(extent, point);
  return extent;
}

Aabb3 cell_of(const System& system) {
  const auto box = std::get<BoxWall>(std::get<BoundaryDef>(system.get(*system.find("cell"))).shape);
  return {box.min, box.max};
}

double mean_height(const System& system, std::string_view prefix) {
  const std::vector<Vec3> points = points_of(system, prefix);
  double sum = 0;
  for (const Vec3& point : points) sum += point.z;
  return sum / static_cast<double>(points.size());
}

TEST(Examples, ThePistonPassesTheWallAndCompressesTheActin) {
  System system = example("piston", Masks::as_given);
  const double height_before = mean_height(system, "actin");
  EXPECT_GT(mean_height(system, "piston") - 7, 10);  // wholly outside
  EXPECT_TRUE(relax(system).converged);
  EXPECT_GT(mean_height(system, "piston"), 7);   // the actin holds it short of its anchor, at 6,
  EXPECT_LT(mean_height(system, "piston"), 10);  // with its centre past the wall
  EXPECT_LT(mean_height(system, "actin"), 0.3 * height_before);
  EXPECT_TRUE(contains(cell_of(system), extent_of(system, "actin")));
}

TEST(Examples, WithoutMasksTheWallDragsThePistonIn) {
  System system = example("piston", Masks::cleared);
  EXPECT_EQ(example("piston", Masks::as_given).energy(), 0);
  EXPECT_GT(system.energy(), 1e4);
  relax(system, {.max_steps = 300});
  EXPECT_LT(mean_height(system, "piston"), 7);  // where the actin would have stopped it
}

struct Wandering {
  double least_gap = infinity;  // between two proteins' centres
  Aabb3 visited;
};

Wandering wander(Masks masks) {
  System system = example("diffusion", masks);
  Wandering seen;
  for (int round = 0; round < 400; ++round) {
    diffuse(system, {.steps = 20, .dt = 0.001});
    const std::vector<Vec3> points = points_of(system, "protein");
    for (std::size_t i = 0; i < points.size(); ++i) {
      seen.visited = merged(seen.visited, points[i]);
      for (std::size_t j = 0; j < i; ++j) seen.least_gap = std::min(seen.least_gap, length(points[i] - points[j]));
    }
  }
  EXPECT_TRUE(contains(cell_of(system), seen.visited));
  EXPECT_LT(seen.visited.lo.x, -3.5);  // they do reach the wall,
  EXPECT_GT(seen.visited.hi.x, -0.7);  // and the fence at x = 0,
  EXPECT_LT(seen.visited.hi.x, 0);     // which none passes
  return seen;
}

TEST(Examples, DiffusingBallsPassThroughEachOtherAlone) { EXPECT_LT(wander(Masks::as_given).least_gap, 0.2); }

TEST(Examples, WithoutMasksDiffusingBallsKeepApart) { EXPECT_GT(wander(Masks::cleared).least_gap, 0.5); }

bool membranes_meet(System& system) {
  const std::pair both{*system.find("dome"), *system.find("bowl")};
  return std::ranges::any_of(system.near_pairs(),
                             [&](const NearPair& pair) { return std::pair(pair.a.object, pair.b.object) == both; });
}

/// The dome's height over a point; the bowl is its mirror image.
double dome_at(const Vec3& point) { return 2 - 0.12 * (point.x * point.x + point.y * point.y); }

TEST(Examples, EachMembraneStopsOneKindAndPassesTheOther) {
  System system = example("membranes", Masks::as_given);
  EXPECT_TRUE(relax(system).converged);
  // The actin fell through the dome into the bowl, and the proteins rose through the bowl into the dome.
  for (const Vec3& point : points_of(system, "actin")) EXPECT_NEAR(point.z + dome_at(point), 0.7, 0.5);
  for (const Vec3& point : points_of(system, "protein")) EXPECT_NEAR(dome_at(point) - point.z, 0.7, 0.3);
  EXPECT_FALSE(membranes_meet(system));
}

TEST(Examples, WithoutMasksBothMembranesStopEverything) {
  System system = example("membranes", Masks::cleared);
  relax(system, {.max_steps = 500});
  for (const Vec3& point : points_of(system, "actin")) EXPECT_GT(point.z, std::abs(dome_at(point)));
  for (const Vec3& point : points_of(system, "protein")) EXPECT_LT(point.z, -std::abs(dome_at(point)));
  EXPECT_TRUE(membranes_meet(system));
}

}  // namespace
}  // namespace tamis::soft
