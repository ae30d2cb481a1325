#include <fmt/core.h>
#include <gtest/gtest.h>

#include "geometry/reference.hpp"
#include "tamis/geometry/distance.hpp"

namespace tamis::test {
namespace {

template <int D>
Separation<D> between(const Specimen<D>& a, const Specimen<D>& b) {
  return distance(a.shape, a.pose, b.shape, b.pose);
}

template <int D>
std::string agrees_with_the_slow_method(const Couple<D>& couple, Random&) {
  const auto& [a, b, size] = couple;
  const Separation<D> found = between(a, b);
  const std::pair<const char*, double> errors[] = {
      {"the normal's length", std::abs(length(found.normal) - 1) * size * 1e4},
      {"the gap along the normal", std::abs(gap_along(a, b, found.normal) - found.distance)},
      {"the greatest gap", greatest_gap(a, b) - found.distance},
      {"point_b - point_a", max_component(abs(found.point_b - found.point_a - found.normal * found.distance))},
      {"point_a", std::abs(height_above(a, found.point_a))},
      {"point_b", std::abs(height_above(b, found.point_b))}};
  for (const auto& [name, error] : errors) {
    if (std::isnan(error) || error > couple.tolerance())
      return fmt::format("{} is off by {} at distance {}", name, error, found.distance);
  }
  return found.converged ? "" : "not converged";
}

TEST(DistanceProperty, AgreesWithTheSlowMethod) {
  for_couples<2>(3000, agrees_with_the_slow_method);
  for_couples<3>(5000, agrees_with_the_slow_method);
}

template <int D>
std::string mirrors(const Couple<D>& couple, Random&) {
  const Separation<D> forth = between(couple.a, couple.b), back = between(couple.b, couple.a);
  if (forth.distance != back.distance) return "the distances differ";
  // A shape in the very place of its twin has nothing to tell the two apart.
  if (couple.a.pose == couple.b.pose && couple.a.shape.bounds() == couple.b.shape.bounds()) return "";
  return forth.normal == -back.normal && forth.point_a == back.point_b && forth.point_b == back.point_a ? ""
                                                                                                        : "no mirror";
}

TEST(DistanceProperty, SwappingMirrorsToTheBit) {
  for_couples<2>(3000, mirrors);
  for_couples<3>(3000, mirrors);
}

template <int D>
std::string ignores_a_common_motion(const Couple<D>& couple, Random& random) {
  const Pose<D> motion{random.point<D>(-10, 10) * couple.size, random.rotation<D>()};
  Couple<D> moved = couple;
  moved.a.pose = motion * couple.a.pose;
  moved.b.pose = motion * couple.b.pose;
  const Separation<D> before = between(couple.a, couple.b), after = between(moved.a, moved.b);
  const double tolerance = couple.tolerance() + moved.tolerance();
  if (std::abs(before.distance - after.distance) > tolerance)
    return fmt::format("{} became {}", before.distance, after.distance);
  const bool has_one_normal = before.distance > 0.01 * couple.size;
  return has_one_normal && length(motion.rotation * before.normal - after.normal) * before.distance > 10 * tolerance
             ? "the normal turned"
             : "";
}

TEST(DistanceProperty, ACommonMotionChangesNothing) {
  for_couples<2>(2000, ignores_a_common_motion);
  for_couples<3>(2000, ignores_a_common_motion);
}

template <int D>
std::string separates_along_the_normal(const Couple<D>& couple, Random&) {
  const Separation<D> found = between(couple.a, couple.b);
  for (const double gap : {0.0, 1e-12, 1e-10, 1e-8, 1e-5, 0.25}) {
    const Specimen<D> moved = couple.b.moved(found.normal * (gap * couple.size - found.distance));
    const Separation<D> after = between(couple.a, moved);
    if (std::abs(after.distance - gap * couple.size) > couple.tolerance())
      return fmt::format("{} for {}", after.distance, gap);
    const double shown = gap_along(couple.a, moved, after.normal);
    if (std::abs(shown - after.distance) > couple.tolerance())
      return fmt::format("at {} the normal shows {}", gap, shown);
  }
  return "";
}

TEST(DistanceProperty, MovingAlongTheNormalSeparates) {
  for_couples<2>(2000, separates_along_the_normal);
  for_couples<3>(2000, separates_along_the_normal);
}

template <int D>
std::string queries_agree(const Couple<D>& couple, Random& random) {
  const auto& [a, b, size] = couple;
  const Separation<D> found = between(a, b);
  if (overlaps(a.shape, a.pose, b.shape, b.pose) != (found.distance <= 0))
    return fmt::format("overlaps at {}", found.distance);
  // GJK cannot tell a gap of 1e-11 between corners from touching.
  if (found.distance <= 0 && !overlaps(inflated(a.shape.bounds(a.pose), 1e-10 * size), b.shape.bounds(b.pose)))
    return "the bounds miss";
  for (const double margin : {0.0, found.distance, random.uniform(-1, 1) * size}) {
    const std::optional<Separation<D>> near = contact(a.shape, a.pose, b.shape, b.pose, margin);
    if (near.has_value() != (found.distance <= margin)) return fmt::format("margin {} at {}", margin, found.distance);
    if (near && (near->distance != found.distance || near->normal != found.normal)) return "contact differs";
  }
  return "";
}

TEST(DistanceProperty, ContactOverlapsAndBoundsAgreeWithDistance) {
  for_couples<2>(3000, queries_agree);
  for_couples<3>(3000, queries_agree);
}

template <int D>
void expect_exact_touching() {
  Random random = seeded(9);
  int touching = 0;
  for (int i = 0; i < 20000; ++i) {
    const Couple<D> couple = draw_couple<D>(random, Layout::lattice);
    const double found = between(couple.a, couple.b).distance;
    if (std::abs(found) > 1e-7) continue;  // the lattice has no gaps that small
    ++touching;
    ASSERT_LE(found, 0) << couple.describe();
    ASSERT_TRUE(overlaps(couple.a.shape.bounds(couple.a.pose), couple.b.shape.bounds(couple.b.pose)))
        << couple.describe();
  }
  EXPECT_GT(touching, 1000);
}

TEST(DistanceProperty, TouchingIsNeverAGap) {
  expect_exact_touching<2>();
  expect_exact_touching<3>();
}

template <int D>
std::string has_tight_bounds(const Couple<D>& couple, Random&) {
  if (couple.a.def.type == ShapeType::halfspace) return "";
  const Aabb<D> box = couple.a.shape.bounds(couple.a.pose);
  for (int axis = 0; axis < D; ++axis) {
    Vec<D> unit;
    unit[axis] = 1;
    for (const double spare : {gap_along(couple.a, Specimen<D>({}, {box.hi}), unit),
                               gap_along(couple.a, Specimen<D>({}, {box.lo}), -unit)}) {
      if (spare < 0 || spare > couple.tolerance()) return fmt::format("{} to spare", spare);
    }
  }
  return "";
}

TEST(DistanceProperty, BoundsHoldTheShapeTightly) {
  for_couples<2>(1000, has_tight_bounds);
  for_couples<3>(1000, has_tight_bounds);
}

}  // namespace
}  // namespace tamis::test
