// The kernels on SIMD lanes, against single queries and against the general code.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <vector>

#include "convex/lanes/kernel.hpp"
#include "geometry/reference.hpp"
#include "support/machines.hpp"

namespace tamis::test {
namespace {

template <int D>
std::vector<double> numbers_of(const std::optional<Separation<D>>& found) {
  if (!found) return {};
  std::vector<double> numbers{found->distance, 1.0 * found->part_a, 1.0 * found->part_b, found->converged ? 1.0 : 0.0};
  for (int axis = 0; axis < D; ++axis)
    numbers.insert(numbers.end(), {found->normal[axis], found->point_a[axis], found->point_b[axis]});
  return numbers;
}

template <int D>
std::vector<double> numbers_of(const Manifold<D>& found) {
  std::vector<double> numbers;
  for (const ManifoldPoint<D>& point : found) {
    const std::vector<double> own = numbers_of<D>(Separation<D>{
        point.distance, found.normal, point.point_a, point.point_b, found.part_a, found.part_b, found.converged});
    numbers.insert(numbers.end(), own.begin(), own.end());
    numbers.insert(numbers.end(), {1.0 * point.feature_a, 1.0 * point.feature_b});
  }
  return numbers;
}

template <int D>
ShapePair<D> pair_of(const Couple<D>& couple) {
  return {&couple.a.shape.data(), &couple.a.pose, &couple.b.shape.data(), &couple.b.pose, nullptr};
}

template <int D>
void expect_batch_as_singles(Random& random, std::size_t count, double margin) {
  std::vector<Couple<D>> couples;
  while (couples.size() < count) {
    Couple<D> couple = draw_couple<D>(random, static_cast<Layout>(random.below(5)));
    if (couple.a.is_curved() || couple.b.is_curved()) continue;  // they have no kernel, and are slow
    for (Specimen<D>* specimen : {&couple.a, &couple.b}) specimen->pose.rotation = normalized(specimen->pose.rotation);
    couples.push_back(couple);
  }
  std::vector<ShapePair<D>> pairs;
  std::vector<std::vector<double>> contacts_alone, manifolds_alone;
  for (const Couple<D>& couple : couples) {
    const auto& [a, b, size] = couple;
    pairs.push_back(pair_of(couple));
    contacts_alone.push_back(numbers_of(contact(a.shape, a.pose, b.shape, b.pose, margin)));
    manifolds_alone.push_back(numbers_of(manifold(a.shape, a.pose, b.shape, b.pose, margin).value_or(Manifold<D>{})));
  }
  for_each_simd_target([&] {
    std::vector<std::optional<Separation<D>>> contacts(count, Separation<D>{.part_a = 7, .converged = false});
    std::vector<Manifold<D>> patches(count, Manifold<D>{.count = 1, .part_b = 7, .converged = false});
    convex_contacts<D>(pairs, margin, contacts.data());
    convex_manifolds<D>(pairs, margin, patches.data());
    for (std::size_t i = 0; i < count; ++i) {
      ASSERT_EQ(numbers_of(contacts[i]), contacts_alone[i]) << "margin " << margin << couples[i].describe();
      ASSERT_EQ(numbers_of(patches[i]), manifolds_alone[i]) << "margin " << margin << couples[i].describe();
    }
  });
}

TEST(Lanes, AMixedBatchHasTheBitsOfSingleQueries) {
  Random random = seeded(91);
  for (const double margin : {0.0, 0.02, 0.5, -0.25, infinity}) {
    for (const std::size_t count : {0, 1, 7, 100, 255, 256, 256, 256, 256, 256}) {
      expect_batch_as_singles<2>(random, count, margin);
      expect_batch_as_singles<3>(random, count, margin);
    }
  }
}

/// The general code clips the two patches in its own way. Each end that it finds well apart from the deepest point, and
/// well within the margin, the kernel must have too. Steep edges are left out, as two may tie.
std::string has_the_general_ends(const Couple<2>& drawn, Random&) {
  Couple<2> couple = drawn;
  for (Specimen<2>* specimen : {&couple.a, &couple.b}) specimen->pose.rotation = normalized(specimen->pose.rotation);
  const double margin = 0.05 * couple.size, tolerance = 100 * couple.tolerance();
  Manifold<2> general;
  convex::general_manifold(pair_of(couple), margin, general);
  const auto ours = manifold(couple.a.shape, couple.a.pose, couple.b.shape, couple.b.pose, margin);
  if (ours.has_value() != (general.count > 0)) return "the verdicts differ";
  if (general.count < 2) return "";
  const Vec2 run = general.points[1].point_a - general.points[0].point_a;
  const double rise = general.points[1].distance - general.points[0].distance;
  if (length(run) < 1000 * tolerance || rise > 0.03 * length(run) || general.points[1].distance > 0.9 * margin)
    return "";
  for (const ManifoldPoint<2>& end : general) {
    const auto matches = [&](const ManifoldPoint<2>& point) {
      return length(point.point_a - end.point_a) + std::abs(point.distance - end.distance) <= tolerance;
    };
    if (std::none_of(ours->begin(), ours->end(), matches))
      return fmt::format("no point at {}, {}", end.point_a.x, end.point_a.y);
  }
  return "";
}

TEST(Lanes, FlatManifoldsHaveTheEndsThatTheGeneralClipFinds) { for_couples<2>(6000, has_the_general_ends); }

/// As a player does who stands in a sensor or has sunk into a wall. The general code finds the depth in its own way.
TEST(Lanes, ACapsuleThatPiercesABoxIsAsDeepAsTheGeneralCodeFinds) {
  Random random = seeded(92);
  const Shape3 player = Shape3::capsule({0, -0.5, 0}, {0, 0.5, 0}, 0.4);
  for (int i = 0; i < 3000; ++i) {
    const Shape3 zone = Shape3::box(random.point<3>(0.1, 3));
    const auto turn = [&] {
      return i % 2 == 0 ? random.rotation<3>() : Rotation3::degrees({0, 1, 0}, random.uniform(0, 360));
    };
    const Pose3 of_zone{random.point<3>(-9, 9), turn()};
    const Pose3 of_player{of_zone * per_axis(random.point<3>(-1, 1), zone.half_extents(), std::multiplies()), turn()};
    const Separation<3> general =
        convex::general_contact(player.data(), of_player, zone.data(), of_zone, 0, convex::Want::contact).value();
    const Manifold<3> ours = manifold(player, of_player, zone, of_zone).value();
    ASSERT_NEAR(ours.points[0].distance, general.distance, 1e-12) << i;
    // Moved out by that depth, the two just touch, at the deepest point.
    const Vec3 out = ours.normal * ours.points[0].distance;
    const Pose3 freed{of_player.position + out, of_player.rotation};
    ASSERT_NEAR(distance(player, freed, zone, of_zone).distance, 0, 1e-12) << i;
    const Shape3 dot = Shape3::sphere(0.01);
    ASSERT_NEAR(distance(dot, {ours.points[0].point_b}, zone, of_zone).distance, -0.01, 1e-9) << i;
    ASSERT_NEAR(distance(dot, {ours.points[0].point_a}, player, of_player).distance, -0.01, 1e-9) << i;
  }
}

}  // namespace
}  // namespace tamis::test
