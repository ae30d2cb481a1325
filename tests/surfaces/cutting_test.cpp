// Cutting a flat or convex surface into pieces changes no distance, normal or sweep: each answer is held against that
// for the uncut convex shape, which the convex routines give.

#include "surfaces/cuts.hpp"
#include "tamis/geometry/impact.hpp"
#include "tamis/geometry/sweep.hpp"

namespace tamis::test {
namespace {

enum class Cut : std::uint8_t { sheet, shell, solid_mesh, tiles };

template <int D>
struct CutScene {
  Random random;
  Cut cut;
  Shape<D> whole, pieces, prop;
  Pose<D> pose, prop_pose;
  Separation<D> expected;
  double error = 1e-8;

  explicit CutScene(std::uint32_t seed) : random(seed, D), cut(static_cast<Cut>(seed % 4)), prop(any_prop<D>(random)) {
    make_pieces(1 + static_cast<int>(random.below(120)));
    if (prop.type() == ShapeType::cylinder || prop.type() == ShapeType::cone) error = 1e-5;
    const bool is_aligned = random.chance(0.3);
    if (random.chance(0.7)) pose = {random.point<D>(-50, 50), random.rotation<D>()};
    prop_pose = pose * Pose<D>{random.direction<D>() * 3, is_aligned ? Rotation<D>{} : random.rotation<D>()};
    // A shell is left outward only while that is the shorter way.
    const std::array<double, 6> gaps{0.3, 0.01, -0.002, -0.02, -0.08, cut == Cut::shell ? -0.05 : -0.4};
    const Separation<D> apart = distance(whole, pose, prop, prop_pose);
    prop_pose.position += apart.normal * (gaps[random.below(6)] - apart.distance);
    expected = distance(whole, pose, prop, prop_pose);
  }

  void make_pieces(int cuts) {
    const Vec<D> half = random.point<D>(1, 2);
    if (cut == Cut::sheet) {
      whole = Shape<D>::box(place<D>(2.5, 0, 2.5));
      pieces = shattered(flat_floor<D>(1, 5), random, cuts);
    } else if (cut == Cut::shell) {
      ShapeDef<D> def{.type = ShapeType::hull};
      for (int corner = 0; corner < 24; ++corner) def.points.push_back(random.direction<D>() * 2);
      whole = Shape<D>(def);
      pieces = shattered(whole, random, cuts);
    } else {
      whole = Shape<D>::box(half);
      pieces = Shape<D>::compound(tiles_of(half, random, cuts));
      if constexpr (D == 3) pieces = cut == Cut::tiles ? pieces : box_mesh(half, 1 + random.below(8));
    }
  }
};

template <int D>
void check_cut_contact(std::uint32_t seed) {
  SCOPED_TRACE(testing::Message() << D << "D, seed " << seed);
  const CutScene<D> s(seed);
  const Separation<D> found = distance(s.pieces, s.pose, s.prop, s.prop_pose);
  const double turn = 100 * std::sqrt(s.error) * (s.error > 1e-8 ? 0.1 : 0.01);
  EXPECT_NEAR(found.distance, s.expected.distance, s.error);
  EXPECT_TRUE(is_near(found.normal, s.expected.normal, turn));
  EXPECT_TRUE(is_near(found.point_b, found.point_a + found.normal * found.distance));
  EXPECT_NEAR(distance(s.whole, s.pose, found.point_a).distance, 0, 1e-6);

  const std::vector<Manifold<D>> patches = manifolds_of(s.pieces, s.pose, s.prop, s.prop_pose, 0.02);
  EXPECT_EQ(patches.empty(), s.expected.distance > 0.02);
  double deepest = infinity;
  for (const Manifold<D>& patch : patches) {
    EXPECT_TRUE(is_near(patch.normal, s.expected.normal, turn));
    deepest = std::min(deepest, patch.points[0].distance);
  }
  if (patches.empty()) return;
  EXPECT_NEAR(deepest, s.expected.distance, s.error);
  EXPECT_TRUE(s.pieces.type() == ShapeType::compound || patches.size() == 1) << patches.size() << " manifolds";
}

TEST(Cutting, ChangesNoDistanceOrNormal) {
  for (std::uint32_t seed = 0; seed < 600; ++seed) {
    check_cut_contact<2>(seed);
    check_cut_contact<3>(seed);
  }
}

template <int D>
void check_cut_sweep(std::uint32_t seed) {
  SCOPED_TRACE(testing::Message() << D << "D, seed " << seed);
  CutScene<D> s(seed);
  Vec<D> direction = s.random.template direction<D>() - s.expected.normal;
  const bool slides = seed % 3 == 0 && s.error < 1e-6;
  if (slides) {
    s.prop_pose.position -= s.expected.normal * s.expected.distance;
    direction -= s.expected.normal * (dot(direction, s.expected.normal) - 1e-9);
  }
  const auto expected = sweep(s.prop, s.prop_pose, direction, 3, s.whole, s.pose);
  const auto found = sweep(s.prop, s.prop_pose, direction, 3, s.pieces, s.pose);
  const auto impact = time_of_impact(s.pieces, {s.pose}, s.prop, {s.prop_pose, direction * 3});
  ASSERT_EQ(found.has_value(), expected.has_value());
  ASSERT_EQ(impact.has_value(), expected.has_value());
  if (!expected) return;
  EXPECT_NEAR(found->t, expected->t, 100 * s.error);
  EXPECT_NEAR(3 * impact->t, expected->t, 100 * s.error);
  EXPECT_NEAR(found->depth, expected->depth, s.error);
  EXPECT_NEAR(impact->depth, expected->depth, s.error);
  if (expected->depth > 0 && expected->depth < 1e-6) return;
  EXPECT_TRUE(is_near(found->normal, expected->normal, s.error > 1e-8 ? 0.03 : 1e-4));
  EXPECT_TRUE(is_near(impact->normal, expected->normal, s.error > 1e-8 ? 0.03 : 1e-4));
}

TEST(Cutting, ChangesNoSweep) {
  for (std::uint32_t seed = 0; seed < 600; ++seed) {
    check_cut_sweep<2>(seed);
    check_cut_sweep<3>(seed);
  }
}

// Moving the post by 0.03 puts it on the bend, where no one part overlaps it. But it is free only past an end.
TEST(Cutting, ASurfaceThatCrossesAnotherIsNotFreeAtABend) {
  const Shape2 roof = Shape2::chain({{-2, 0}, {0.03, 1}, {1.5, 0}}), post = Shape2::chain({{0, -9}, {0, 9}});
  EXPECT_NEAR(distance(roof, {}, post, {}).distance, -1.5, 1e-9);
  EXPECT_NEAR(distance(Shape2::compound({{post, {}}, {post, {{40, 0}}}, {post, {{80, 0}}}}), {}, roof, {}).distance,
              -1.5, 1e-9);
  const Shape3 tent = Shape3::mesh({{-2, 0, -9}, {-2, 0, 9}, {0.03, 1, -9}, {0.03, 1, 9}, {1.5, 0, -9}, {1.5, 0, 9}},
                                   {{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {3, 5, 4}});
  const Shape3 sheet = Shape3::mesh({{0, -9, -5}, {0, -9, 5}, {0, 9, 0}}, {{0, 1, 2}});
  EXPECT_NEAR(distance(tent, {}, sheet, {}).distance, -1.5, 1e-9);
}

TEST(Cutting, TwoConvexMeshesAreAsDeepAsTheirHulls) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool is_aligned = seed % 3 == 0;
    const Vec3 half_a = is_aligned ? Vec3::all(1) : random.point<3>(0.8, 1.2);
    const Vec3 half_b = is_aligned ? half_a : random.point<3>(0.2, 1.2);
    const Pose3 pose = is_aligned ? Pose3{{random.uniform(0.5, 2.1), 0, 0}}
                                  : Pose3{random.direction<3>() * random.uniform(0, 2.5), random.rotation<3>()};
    const Separation<3> expected = distance(Shape3::box(half_a), {}, Shape3::box(half_b), pose);
    const Shape3 a = box_mesh(half_a, 1 + random.below(4)), b = box_mesh(half_b, 1 + random.below(3));
    const Separation<3> found = distance(a, {}, b, pose);
    EXPECT_NEAR(found.distance, expected.distance, 1e-8);
    EXPECT_TRUE(is_near(found.normal, expected.normal));
    const Manifold<3> patch = manifold(a, {}, b, pose, 1.0).value_or(Manifold<3>{});
    if (expected.distance > 1) continue;
    EXPECT_NEAR(patch.points[0].distance, expected.distance, 1e-8);
    EXPECT_TRUE(is_near(patch.normal, expected.normal));
  }
}

}  // namespace
}  // namespace tamis::test
