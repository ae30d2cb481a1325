#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "composite/field/field.hpp"
#include "fields/models.hpp"
#include "support/refusal.hpp"
#include "tamis/geometry/distance.hpp"
#include "tamis/geometry/ray.hpp"
#include "tamis/geometry/sweep.hpp"
#include "tamis/world/world.hpp"

namespace tamis::test {
namespace {

Heights level(std::size_t rows, std::size_t columns, double height = 0) {
  Heights heights(rows, std::vector<double>(columns, height));
  return heights;
}

/// The bytes of the nodes that are not yet in `seen`.
std::size_t new_bytes(const field::Node* node, std::set<const field::Node*>& seen) {
  if (node == nullptr || !seen.insert(node).second) return 0;
  constexpr std::size_t heap_overhead = 48;
  std::size_t bytes = sizeof(*node) + heap_overhead + node->samples.capacity() * sizeof(double) +
                      node->children.capacity() * sizeof(decltype(node->children)::value_type);
  for (const auto& child : node->children) bytes += new_bytes(child.get(), seen);
  return bytes;
}

TEST(Heightfield, NamesBadInput) {
  const auto refused = [](const Heights& heights, const Vec2& spacing, std::string_view words) {
    return refuses([&] { Shape3::heightfield(heights, spacing); }, {words});
  };
  EXPECT_TRUE(refused({{0, 0}, {0, 0}, {0}}, {1, 1}, "heights[2] has a length of 1, but heights[0] has 2"));
  EXPECT_TRUE(refused({}, {1, 1}, "heights must have at least 2 rows and 2 columns, but has 0 by 0"));
  EXPECT_TRUE(refused({{0, 0, 0}}, {1, 1}, "but has 1 by 3"));
  EXPECT_TRUE(refused({{0, 0}, {-infinity, 0}}, {1, 1}, "heights[1][0] must be a hole or within 1e30 of 0"));
  EXPECT_TRUE(refused({{NAN, 0}, {0, 0}}, {1, 1}, "heights must give at least one triangle"));
  EXPECT_TRUE(refused(level(2, 2), {1, 0}, "spacing must be above 0, but is 0 along z"));
  EXPECT_TRUE(refused(level(2, 2), {-1, 1}, "spacing must be above 0, but is -1 along x"));
  EXPECT_TRUE(refused(level(2, 2), {infinity, 1}, "spacing must keep the heightfield within 1e30"));
  EXPECT_EQ(check(ShapeDef<2>{.type = ShapeType::heightfield}), "there is no heightfield in 2D");

  const Shape3 field = Shape3::heightfield(level(3, 4), {1, 1});
  EXPECT_TRUE(refuses([&] { return field.with_heights(2, 1, level(2, 2)); },
                      {"2 by 2 at row 2, column 1 does not fit", "3 rows and 4 columns"}));
  EXPECT_TRUE(refuses([&] { return field.with_heights(0, 0, {{1}, {1, 2}}); }, {"patch[1] has a length of 2"}));
  EXPECT_TRUE(refuses([&] { return field.with_heights(0, 0, {}); }, {"patch must hold at least one sample"}));
  EXPECT_TRUE(refuses([&] { return field.with_heights(1, 0, level(1, 4, NAN)); }, {"patch must leave at least one"}));
  EXPECT_TRUE(refuses([&] { return field.height(3, 0); }, {"row 3, column 0 is outside"}));
  EXPECT_TRUE(refuses([] { return Shape3::sphere(1).with_heights(0, 0, {{1}}); }, {"must be a heightfield"}));
}

TEST(Heightfield, IsHitOnEachSampleAndPart) {
  Random random(1);
  const Heights heights = random_heights(random, 35, 70, 0);
  const Shape3 field = Shape3::heightfield(heights, {0.1, 0.3});
  ASSERT_EQ(field.heights(), heights);
  for (int row = 0; row < 35; ++row) {
    for (int column = 0; column < 70; ++column) {
      ASSERT_NEAR(cast_ray(field, {}, {{column * 0.1, 5, row * 0.3}, {0, -1, 0}}).value().point.y, heights[row][column],
                  1e-12);
    }
  }
  const ShapeDef<3> top = triangulate(field);
  ASSERT_EQ(top.triangles.size(), 2 * 34 * 69);
  for (std::uint32_t part = 0; part < top.triangles.size(); part += 7) {
    const auto [a, b, c] = top.triangles[part];
    const Vec3 middle = (top.points[a] + top.points[b] + top.points[c]) / 3;
    ASSERT_GT(cross(top.points[b] - top.points[a], top.points[c] - top.points[a]).y, 0);
    for (const double above : {3, -3})
      ASSERT_EQ(cast_ray(field, {}, {middle + Vec3{0, above, 0}, {0, -1, 0}}).value().part, part);
  }
}

TEST(Heightfield, IsSolidWithoutEndButUnderHoles) {
  Heights heights = level(9, 9);
  heights[4][4] = NAN;
  const Shape3 field = Shape3::heightfield(heights, {1, 1}), ball = Shape3::sphere(0.25);
  EXPECT_TRUE(contains(field, {}, {1, -1e9, 1}));
  EXPECT_FALSE(contains(field, {}, {4, -1e9, 4}));
  EXPECT_FALSE(sweep(ball, {{4, 3, 4}}, {0, -1, 0}, infinity, field, {}));
  EXPECT_NEAR(distance(field, {}, ball, {{-2, -500, 3}}).distance, 1.75, 1e-9);
  EXPECT_NEAR(sweep(ball, {{-2, 0, 3}}, {1, -100, 0}, infinity, field, {}).value().t, 1.75, 1e-9);
  const Rotation3 z_up = Rotation3::degrees({1, 0, 0}, 90);
  EXPECT_FALSE(cast_ray(field, {{}, z_up}, {z_up * Vec3{4, 3, 4}, {0, 0, -1}}));
  const Aabb3 box = field.bounds({{}, z_up});
  EXPECT_EQ(box.lo.z, -infinity);
  EXPECT_TRUE(is_finite(box.hi) && std::isfinite(box.lo.x + box.lo.y));
}

TEST(Heightfield, MeetsHalfspacesAndOtherFields) {
  const Shape3 field = Shape3::heightfield(level(9, 9), {1, 1}), small = Shape3::heightfield(level(2, 2), {1, 1});
  EXPECT_TRUE(overlaps(field, {}, Shape3::halfspace({0, 1, 0}), {{0, -1000, 0}}));
  EXPECT_NEAR(distance(field, {}, Shape3::halfspace({0, -1, 0}), {{0, 2, 0}}).distance, 2, 1e-12);
  EXPECT_NEAR(distance(field, {}, Shape3::halfspace({1, 0, 0}), {{-3, 0, 0}}).distance, 3, 1e-12);
  for (const double y : {-100, 100}) {
    EXPECT_TRUE(overlaps(field, {}, small, {{3.2, y, 3.3}}));
    EXPECT_TRUE(overlaps(small, {{3.2, y, 3.3}}, field, {}));
    EXPECT_NEAR(distance(field, {}, small, {{10, y, 3}}).distance, 2, 1e-9);
  }
  EXPECT_NEAR(distance(field, {}, small, {{3, 4, 3}, Rotation3::degrees({1, 0, 0}, 180)}).distance, 4, 1e-9);
}

TEST(Heightfield, IsOnlyTouchedByAConeWithItsTipOnASample) {
  const Shape3 roof = Shape3::heightfield(
      {{0, .5, .5, 0, 0}, {0, 0, NAN, 0, 0}, {.5, .5, 0, .5, .5}, {0, .5, 0, .5, NAN}, {.5, .5, .5, 0, 0}}, {.5, .5});
  const Pose3 above{{1.5, 1.5, 2}, {1, 0, 0, 0}};
  const Shape3 cone = Shape3::cone({0, -.5, 0}, {0, .5, 0}, .5);
  ASSERT_FALSE(overlaps(roof, above, cone, {{1.4999, 1, .4999}}));
  EXPECT_NEAR(distance(roof, above, cone, {{1.5, 1, .5}}).distance, 0, 1e-6);
}

TEST(Heightfield, GivesADeepBoxOneDepthAtAnyMargin) {
  const Shape3 ground = Shape3::heightfield(
      {{0, .5, 0, 0, .5}, {.5, .5, .5, .5, .5}, {0, 0, 0, .5, NAN}, {0, 0, .5, NAN, NAN}, {.5, .5, 0, .5, .5}},
      {.5, .5});
  const Pose3 pose{{2.65473, 1.16245, 2.4537}, {0.25579, -0.929761, 0.261821, 0.0395716}},
      at{{2.36317, 0.548585, 1.54824}};
  const Shape3 box = Shape3::box({.5, 1, .5});
  for (const double margin : {0.0, 0.02, 0.1, 0.3}) {
    EXPECT_EQ(contact(ground, pose, box, at, margin).value().distance, distance(ground, pose, box, at).distance);
  }
}

TEST(Heightfield, AnswersAfterPatchesAsIfMadeAnew) {
  Random random(2);
  Heights heights = random_heights(random, 66, 49, 0);
  const Heights original = heights;
  const Shape3 first = Shape3::heightfield(heights, {1, 1}), ball = Shape3::sphere(0.3);
  Shape3 patched = first;
  for (int round = 0; round < 60; ++round) {
    // Patches end on and next to the borders of tiles.
    const std::uint32_t row = 16 * random.below(4) + 12 + random.below(4),
                        column = 16 * random.below(2) + 13 + random.below(6);
    Heights patch =
        random_heights(random, 1 + static_cast<int>(random.below(3)), 1 + static_cast<int>(random.below(3)), 0.4);
    for (std::size_t i = 0; i < patch.size(); ++i) {
      for (std::size_t j = 0; j < patch[i].size(); ++j) heights[row + i][column + j] = patch[i][j] *= 4;
    }
    patched = patched.with_heights(row, column, patch);
    const Shape3 anew = Shape3::heightfield(heights, {1, 1});
    for (int i = 0; i < 40; ++i) {
      const Pose3 at{Vec3(column + 1, 0, row + 1) + random.point<3>(-3, 3)};
      ASSERT_EQ(overlaps(patched, {}, ball, at), overlaps(anew, {}, ball, at));
      const Ray3 ray{at.position, random.direction<3>(), infinity, false};
      ASSERT_EQ(cast_ray(patched, {}, ray).value_or(RayHit<3>{}).t, cast_ray(anew, {}, ray).value_or(RayHit<3>{}).t);
    }
    ASSERT_EQ(patched.bounds(), anew.bounds());
  }
  EXPECT_EQ(first.heights(), original);
}

TEST(Heightfield, IsSmallAndSharesWhatAPatchLeaves) {
  for (const auto& [rows, columns] : {std::pair(513, 513), {130, 1000}, {8, 5000}}) {
    const Shape3 field = Shape3::heightfield(level(rows, columns), {1, 1}),
                 patched = field.with_heights(3, 62, level(4, 4, 1));
    std::set<const field::Node*> seen;
    EXPECT_LE(new_bytes(field::as_field(field.data()).root.get(), seen), 12 * rows * columns);
    EXPECT_LE(new_bytes(field::as_field(patched.data()).root.get(), seen), 10'000);
  }
}

TEST(Heightfield, WorksInAWorld) {
  World3 world;
  const Shape3 tile = Shape3::heightfield(level(5, 5), {1, 1});
  std::vector<Collider> tiles;
  for (const double x : {0, 4, 8})
    tiles.push_back(world.add({.shape = tile, .position = {x, 0, 0}, .is_static = true}));
  world.add({.shape = Shape3::sphere(0.5), .position = {6, 0.4, 2}});
  world.add({.shape = Shape3::sphere(0.5), .position = {6, 0.6, 0.7}});
  world.update();
  EXPECT_EQ(world.contacts().size(), 1);
  const std::vector<Ray3> rays(100, {{10, 3, 2}, {0, -1, 0}});
  std::vector<std::optional<Found<RayHit<3>>>> hits(rays.size());
  world.cast_rays(rays, hits);
  EXPECT_EQ(hits.back().value().collider, tiles[2]);
  EXPECT_EQ(world.cast_ray({{4, -9, -3}, {0, 0, 1}}).value().t, 3);  // in the seam of two tiles
}

}  // namespace
}  // namespace tamis::test
